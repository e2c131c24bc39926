//! The default front end: GTP on stdin and stdout.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use super::Outcome;
use super::flags::EngineFlags;
use crate::gtp;
use kosumi::engine::{Engine, Settings};
use kosumi::rules::{Game, Rules};

/// For a person who started the engine by hand.
const GREETING: &str =
    "kosumi is waiting for GTP commands (try list_commands or quit). For a game, run: kosumi play";

#[derive(clap::Args)]
#[command(next_help_heading = "GTP")]
pub struct GtpFlags {
    /// The answer to `name`. Lizzie shows score and ownership if it starts with KataGo
    #[arg(long, value_name = "TEXT", value_parser = one_line)]
    name: Option<String>,
    /// Accept a repetition or a group's suicide in `play`, as a server may have
    #[arg(long)]
    lenient: bool,
}

fn one_line(text: &str) -> Result<String, &'static str> {
    let is_fit = !text.trim().is_empty() && !text.contains(char::is_control);
    is_fit.then(|| text.trim().to_owned()).ok_or("expected one line of text")
}

pub fn run(flags: &EngineFlags, gtp: GtpFlags) -> Outcome {
    let mut game = Game::default();
    if let Some(rules) = flags.rules {
        game.set_rules(rules);
    }
    answer(game, flags.settings(), flags.rules, gtp)
}

pub fn answer(
    game: Game,
    settings: Settings,
    chosen_rules: Option<Rules>,
    flags: GtpFlags,
) -> Outcome {
    if io::stdin().is_terminal() {
        // The greeting is not worth failing for.
        let _ = writeln!(io::stderr(), "{GREETING}");
    }
    let options = gtp::Options { chosen_rules, name: flags.name, is_lenient: flags.lenient };
    gtp::serve(Engine::new(game, settings), options, io::stdin(), &mut io::stdout().lock())
        .map_err(|error| format!("cannot answer GTP commands: {error}"))?;
    Ok(ExitCode::SUCCESS)
}
