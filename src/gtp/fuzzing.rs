//! The entry point of the `gtp` fuzz target.

use std::sync::Arc;

use super::inbox::Inbox;
use super::line::{Line, read_line};
use super::request::Request;
use super::session::Session;
use kosumi::engine::{Engine, Level, Settings};
use kosumi::rules::Game;

/// Runs `input` as a dialogue, and panics unless every command gets one well-formed reply and
/// every refusal leaves the engine as it was.
pub fn gtp(mut input: &[u8]) {
    let settings = Settings {
        level: Level::Easy,
        playouts: Some(8),
        threads: Some(1),
        seed: Some(1),
        memory_mb: 1,
        ..Settings::default()
    };
    // An interrupt that is never taken out ends every search at its first check.
    let inbox = Arc::new(Inbox::default());
    inbox.push(Line::Interrupt);
    let mut written = Vec::new();
    let mut session = Session::new(
        Engine::new(Game::default(), settings),
        Default::default(),
        inbox,
        &mut written,
    );
    let state =
        |engine: &Engine| (engine.game.clone(), engine.settings.clone(), engine.clocks.clone());

    let mut commands = Vec::new();
    while let Some(line) = read_line(&mut input).unwrap() {
        let Some(request) = Request::read(&line).filter(|request| !names_a_file(request)) else {
            continue;
        };
        let before = state(&session.engine);
        session.answer(&line).unwrap();
        commands.push((request.id.to_owned(), before != state(&session.engine)));
    }
    drop(session);

    let written = String::from_utf8(written).unwrap();
    let replies: Vec<&str> = written.split_terminator("\n\n").collect();
    assert_eq!(replies.len(), commands.len(), "{written}");
    for (reply, (id, changed)) in replies.into_iter().zip(commands) {
        let header = reply.split([' ', '\n']).next().unwrap();
        assert!(header == format!("={id}") || (header == format!("?{id}") && !changed), "{reply}");
        let is_number = |word: &str| !matches!(word, "NaN" | "inf" | "-inf");
        assert!(header.starts_with('?') || reply.split_whitespace().all(is_number), "{reply}");
    }
}

fn names_a_file(request: &Request) -> bool {
    let Ok(mut words) = request.words else { return false };
    matches!(words.word(), Some("loadsgf" | "printsgf")) && !words.is_empty()
}
