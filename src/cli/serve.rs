//! The default front end: GTP on stdin and stdout.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use super::flags::EngineFlags;
use crate::process::Exit;
use crate::{gtp, katago};
use kosumi::engine::{Engine, Settings};
use kosumi::rules::Game;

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

pub fn one_line(text: &str) -> Result<String, &'static str> {
    let is_fit = !text.trim().is_empty() && !text.contains(char::is_control);
    is_fit.then(|| text.trim().to_owned()).ok_or("expected one line of text")
}

pub fn run(flags: &EngineFlags, gtp: GtpFlags) -> Exit {
    let options = gtp::Options { chosen_rules: flags.rules, ..gtp::Options::default() };
    let usual = Game::default();
    answer(options.new_game(usual.size(), usual.komi()), flags.settings(), options, gtp)
}

pub fn answer(game: Game, settings: Settings, options: gtp::Options, flags: GtpFlags) -> Exit {
    let options = gtp::Options {
        name: flags.name.or(options.name),
        is_lenient: flags.lenient || options.is_lenient,
        is_at_terminal: io::stdin().is_terminal(),
        parameters: katago::PARAMETERS,
        ..options
    };
    if options.is_at_terminal {
        // The greeting is not worth failing for.
        let _ = writeln!(io::stderr(), "{}", gtp::GUIDANCE);
    }
    gtp::serve(Engine::new(game, settings), options, io::stdin(), &mut io::stdout().lock())
        .map_err(|error| format!("cannot answer GTP commands: {error}"))?;
    Ok(ExitCode::SUCCESS)
}
