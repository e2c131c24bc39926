//! Any bytes as a GTP dialogue. The front end is part of the binary, so its files are included here.

#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../src/gtp"]
mod gtp {
    pub mod analysis;
    pub mod args;
    pub mod commands;
    pub mod dialogue;
    pub mod failure;
    pub mod inbox;
    pub mod line;
    pub mod models;
    pub mod output;
    pub mod parameters;
    pub mod request;
    pub mod session;
    pub mod speed;
}

#[path = "../../src/katago/settings.rs"]
mod katago_settings;

/// In place of the real module, so that no input can touch a file.
mod files {
    use std::io::{self, ErrorKind};
    use std::path::Path;

    use kosumi::sgf::{Collection, Error};

    pub fn read_record(_: &Path) -> Result<Collection, Error> {
        Collection::parse(b"(;SZ[7]HA[2]RE[W+R];B[cc];B[ee]C[a note](;W[ce];B[ec])(;W[ec]))")
    }

    pub fn save(_: &Path, _: String) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }
}

use std::sync::Arc;

use gtp::inbox::Inbox;
use gtp::line::{Line, read_line};
use gtp::request::Request;
use gtp::session::{Options, Session};
use kosumi::engine::{Engine, Level, Settings};
use kosumi::rules::Game;

libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input));

/// Runs `input` as a dialogue, and panics unless every command gets one well-formed reply and
/// every refusal leaves the engine as it was.
fn check(mut input: &[u8]) {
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
        Options { parameters: katago_settings::PARAMETERS, ..Options::default() },
        inbox,
        &mut written,
    );
    let state =
        |engine: &Engine| (engine.game.clone(), engine.settings.clone(), engine.clocks.clone());

    let mut commands = Vec::new();
    while let Some(line) = read_line(&mut input).unwrap() {
        let Some(request) = Request::read(&line) else {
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
