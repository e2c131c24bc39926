use std::cell::Cell;
use std::time::Duration;

use super::*;
use kosumi::engine::{Level, Settings};
use kosumi::host::Host;
use kosumi::rules::Game;
use kosumi::search::Tuning;

thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });

/// The seconds that Max takes over a move after `commands`, if each look at the time takes a tick.
fn seconds_for_a_move<const TICK_MICROSECONDS: u64>(commands: &str) -> f64 {
    let time = || NOW.replace(NOW.get() + Duration::from_micros(TICK_MICROSECONDS));
    let tuning = Tuning { host: Host { now: time, ..Host::default() }, ..Tuning::default() };
    let settings = Settings {
        level: Level::Max,
        threads: Some(1),
        seed: Some(1),
        tuning,
        ..Settings::default()
    };
    let input = format!("{commands};boardsize 9;play b C4;genmove w\n").replace(';', "\n");
    let (began, mut output) = (NOW.get(), Vec::new());
    serve(
        Engine::new(Game::default(), settings),
        Options::default(),
        io::Cursor::new(input),
        &mut output,
    )
    .unwrap();
    assert!(!output.contains(&b'?'), "{commands}");
    (NOW.get() - began).as_secs_f64()
}

#[test]
fn every_time_system_gives_a_move_its_share_and_outlives_a_new_board() {
    for (commands, least, most) in [
        ("time_settings 30 0 0", 0.2, 2.5),
        ("time_settings 0 20 20", 0.3, 2.5),
        ("time_settings 0 1 1", 0.3, 0.92),
        ("kgs-time_settings absolute 30", 0.2, 2.5),
        ("kgs-time_settings byoyomi 0 1 3", 0.3, 0.92),
        ("kgs-time_settings canadian 0 20 20", 0.3, 2.5),
        ("kata-time_settings fischer 5 0.5", 0.2, 1.7),
        ("kata-time_settings fischer-capped 1000000 10 -1 0.5", 0.15, 0.5),
    ] {
        let seconds = seconds_for_a_move::<1000>(commands);
        assert!((least..most).contains(&seconds), "{seconds} s after {commands}");
    }
}

#[test]
fn a_correspondence_game_takes_a_minute_a_move_unless_more_is_asked_for() {
    let three_days = "kata-time_settings fischer-capped 259200 86400 604800 -1";
    assert!((10.0..=60.0).contains(&seconds_for_a_move::<100_000>(three_days)));
    let seconds =
        seconds_for_a_move::<100_000>(&format!("{three_days};kosumi-params move_time 90"));
    assert!((90.0..106.0).contains(&seconds), "{seconds}");
}

#[test]
fn only_a_person_at_a_terminal_is_shown_the_way() {
    let replies = |is_at_terminal| {
        let (options, mut output) = (Options { is_at_terminal, ..Options::default() }, Vec::new());
        let input = "help\nkosumi game.sgf\nplay\nExit\nname\n".as_bytes();
        serve(Engine::new(Game::default(), Settings::default()), options, input, &mut output)
            .unwrap();
        String::from_utf8(output).unwrap()
    };
    let to_person = replies(true);
    assert_eq!(to_person.matches("kosumi review").count(), 4, "{to_person}");
    assert!(to_person.ends_with("kosumi solve FILE.\n\n"), "{to_person}");
    let to_client = replies(false);
    assert_eq!(to_client.matches("? unknown command\n\n").count(), 3, "{to_client}");
    assert!(to_client.ends_with("= kosumi\n\n"), "{to_client}");
}
