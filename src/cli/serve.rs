//! The default front end: GTP on stdin and stdout.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use super::Outcome;
use super::flags::EngineFlags;
use crate::engine::Engine;
use crate::gtp;
use crate::rules::Game;

/// For a person who started the engine by hand.
const GREETING: &str =
    "kosumi is waiting for GTP commands (try list_commands or quit). For a game, run: kosumi play";

pub fn run(flags: &EngineFlags) -> Outcome {
    if io::stdin().is_terminal() {
        // The greeting is not worth failing for.
        let _ = writeln!(io::stderr(), "{GREETING}");
    }
    let mut game = Game::default();
    if let Some(rules) = flags.rules {
        game.set_rules(rules);
    }
    let engine = Engine::new(game, flags.settings());
    gtp::serve(engine, flags.rules.is_some(), io::stdin(), &mut io::stdout().lock())
        .map_err(|error| format!("cannot answer GTP commands: {error}"))?;
    Ok(ExitCode::SUCCESS)
}
