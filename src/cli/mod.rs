//! The command line and its front ends.

mod as_katago;
mod bench;
pub mod choices;
pub mod flags;
pub mod learn;
mod logging;
mod matches;
mod play;
mod regress;
mod review;
mod serve;
mod solve;
pub mod tuning;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::files as inputs;
pub use crate::process::Exit as Outcome;
use crate::report::{diagram, printable};

pub mod interrupt {
    pub use crate::process::watch_interrupts as watch;

    pub fn exit_code() -> std::process::ExitCode {
        crate::process::INTERRUPTED.into()
    }
}

/// A fast Go engine. With no command it speaks the Go Text Protocol on stdin and stdout.
#[derive(Parser)]
#[command(name = "kosumi", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    engine: flags::EngineFlags,
    #[command(flatten)]
    gtp: serve::GtpFlags,
    #[command(flatten)]
    log: logging::LogFlags,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Play two GTP engines against each other
    Match(Box<matches::Arguments>),
    /// Run .tst regression scripts against an engine
    Regress(regress::Arguments),
    /// Judge every move of some games, and show the costliest
    Review(review::Arguments),
    /// Solve life-and-death problems
    Solve(solve::Arguments),
    /// Play a game in the terminal, against the computer or a friend
    Play(play::Arguments),
    /// Answer KataGo's JSON analysis queries, for KaTrain, Ogatak and scripts
    Analysis(as_katago::Analysis),
    /// Speak GTP, for a client that starts KataGo: with its flags, 19x19 and the network
    Gtp(as_katago::Gtp),
    /// Measure the speed of playouts, the network and the search
    Bench(bench::Arguments),
    /// For developers: learn the search's weights from self-play
    #[command(subcommand, hide = true)]
    Learn(learn::Command),
}

/// Runs the `kosumi` program with this process's arguments.
pub fn run() -> ExitCode {
    let words = as_katago::with_usual_dashes(std::env::args_os().collect());
    let has_control = words.iter().any(|word| word.to_string_lossy().contains(char::is_control));
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        // Its message quotes the argument. Without colours it has no escape codes.
        Err(error) if has_control && error.use_stderr() => {
            let _ = write!(std::io::stderr(), "{}", printable::lines(error));
            return ExitCode::from(2);
        }
        Err(error) => error.exit(),
    };
    dispatch(arguments).unwrap_or_else(|error| {
        // There is nowhere left to report a closed stderr.
        let _ = writeln!(std::io::stderr(), "kosumi: {}", printable::line(error));
        ExitCode::from(2)
    })
}

fn dispatch(arguments: Arguments) -> Outcome {
    let _log = arguments.log.start()?;
    match arguments.command {
        Some(Command::Match(arguments)) => matches::run(*arguments),
        Some(Command::Regress(arguments)) => regress::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Learn(command)) => learn::run(command),
        None => serve::run(&arguments.engine, arguments.gtp),
        Some(Command::Gtp(arguments)) => as_katago::gtp(arguments),
        Some(Command::Analysis(arguments)) => as_katago::analysis(arguments),
        Some(Command::Solve(arguments)) => solve::run(&arguments),
        Some(Command::Review(arguments)) => review::run(&arguments),
    }
}
