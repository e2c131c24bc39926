//! What each client sends, with the checks that its reader needs.

use crate::common::Gtp;
use crate::{QUICK, is_point, report_and_move, values};

/// Plays a whole game on a small board, with `turn` asking for each colour's move.
fn play_out(mut turn: impl FnMut(&str) -> String) {
    let mut passes = 0;
    for color in ["black", "white"].repeat(200) {
        let mv = turn(color);
        assert!(is_point(&mv) || mv == "pass", "{mv}");
        passes = if mv == "pass" { passes + 1 } else { 0 };
        if passes == 2 {
            return;
        }
    }
    panic!("the game does not end");
}

#[test]
fn sabaki_syncs_in_bursts_and_stops_analysis_with_protocol_version() {
    let mut gtp = Gtp::start(QUICK);
    gtp.send("komi 0\nboardsize 13\nclear_board\nset_free_handicap D4 K10\nplay W pass\nundo");
    assert_eq!([(); 6].map(|()| gtp.reply()), ["= "; 6]);
    gtp.send("kata-analyze W 5");
    assert_eq!(gtp.line(), "=");
    for candidate in gtp.line().split("info ").skip(1) {
        let (pairs, variation) = candidate.trim_end().split_once(" pv ").unwrap();
        assert_eq!(pairs.split(' ').count() % 2, 0, "{candidate}");
        assert!(variation.split(' ').all(|mv| is_point(mv) || mv == "pass"), "{candidate}");
        assert!(values(pairs, "winrate")[0].contains('.'), "{candidate}");
    }
    gtp.ask("protocol_version");
    assert_eq!(gtp.reply(), "= 2");
}

#[test]
fn lizzie_gets_its_ids_back_and_whole_numbers_between_single_spaces() {
    let mut gtp = Gtp::start(QUICK);
    gtp.send("1 boardsize 19\n2 komi 7.5\n3 lz-analyze 10\n4 play B Q16\n5 time_settings 0 2 1");
    for id in 1..=5 {
        assert_eq!(gtp.reply().split([' ', '\n']).next().unwrap(), format!("={id}"));
    }
    for (options, moves) in
        [("", None), (" avoid b D4,D16 30 avoid w D4,D16 30", None), (" allow w C3 1", Some("C3"))]
    {
        gtp.send(&format!("6 lz-analyze 10{options}"));
        assert_eq!(gtp.line(), "=6");
        let report = gtp.line();
        assert!(report.split(' ').all(|word| !word.is_empty()), "{report}");
        for key in ["visits", "winrate", "prior", "lcb", "order"] {
            assert!(values(&report, key).iter().all(|it| it.parse::<u32>().is_ok()), "{report}");
        }
        assert!(moves.is_none_or(|only| values(&report, "move") == [only]), "{report}");
        gtp.ask("7 name");
        assert_eq!(gtp.reply(), "=7 kosumi");
    }
    assert_eq!(gtp.ask("8 clear_board"), "=8 ");
    assert_eq!(gtp.ask("9 fixed_handicap 2"), "=9 D4 Q16");
    assert!(is_point(gtp.ask("10 genmove W").strip_prefix("=10 ").unwrap()));
}

#[test]
fn gtp2ogs_repeats_the_clock_before_every_move_and_ends_lines_with_crlf() {
    for (settings, left) in [
        ("kgs-time_settings byoyomi 60 10 3", "10 3"),
        ("kgs-time_settings canadian 60 30 5", "12 2"),
        ("kata-time_settings fischer-capped 30 5 60 -1", "28 0"),
        ("time_settings 0 5 1", "5 1"),
    ] {
        let mut gtp = Gtp::start(&format!("{QUICK} --rules japanese"));
        gtp.script("boardsize 5\r;clear_board\r;komi 0.5\r;play black b2\r;play black d4\r");
        play_out(|color| {
            gtp.script(&format!("{settings}\r;time_left black {left}\r;time_left white {left}\r"));
            gtp.ok(&format!("genmove {color}\r"))
        });
    }
}

#[test]
fn cgos_gets_a_report_that_ends_in_the_ownership_with_every_move() {
    let mut gtp = Gtp::start(QUICK);
    gtp.script("boardsize 5;komi 7.0;time_settings 300 0 0;clear_board");
    play_out(|color| {
        let color = &color[..1];
        gtp.ok(&format!("time_left {color} 299 0"));
        let (report, mv) =
            report_and_move(&mut gtp, &format!("kata-genmove_analyze {color} ownership true"));
        let (moves, owners) = report.split_once(" ownership ").unwrap();
        assert_eq!(values(moves, "pv"), values(moves, "move"));
        assert!(
            owners.split(' ').map(|owner| owner.parse::<f64>().is_ok()).eq([true; 25]),
            "{report}"
        );
        mv
    });
}

#[test]
fn kgs_goes_into_overtime_scores_and_resumes_after_game_over() {
    let mut gtp = Gtp::start(QUICK);
    gtp.script("kgs-rules chinese;boardsize 5;clear_board;komi 0.5");
    gtp.script("kgs-time_settings byoyomi 60 10 5;place_free_handicap 2;genmove w");
    let board = gtp.script("time_left b 0 0;genmove b").ok("showboard");
    assert_eq!(gtp.script("kgs-game_over").ok("showboard"), board);
    play_out(|color| {
        gtp.script(&format!("time_left {color} 10 5")).ok(&format!("genmove {color}"))
    });
    gtp.ok("final_status_list dead");
    play_out(|color| gtp.ok(&format!("kgs-genmove_cleanup {color}")));
    assert_eq!(gtp.ok("final_status_list dead"), "");
}
