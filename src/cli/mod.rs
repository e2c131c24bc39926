//! Flags and the environment, and a few lines for each command.

mod as_katago;
mod bench;
mod choices;
mod flags;
mod learn;
mod logging;
mod matches;
mod networks;
mod play;
mod regress;
mod review;
mod score;
mod serve;
mod signposts;
mod solve;
mod tuning;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::katago;
use crate::process::{self, Exit};

const USAGE: &str = "kosumi <COMMAND> [OPTIONS]
       kosumi [OPTIONS]    Speak GTP on stdin and stdout, for a client such as Sabaki or GoGui";

/// A fast Go engine. Play against it, review your games, or solve life-and-death problems.
#[derive(Parser)]
#[command(name = "kosumi", version, args_conflicts_with_subcommands = true)]
#[command(override_usage = USAGE)]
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
    /// Play a game in the terminal, against the computer or a friend
    Play(play::Arguments),
    /// Judge every move of some games, and show the costliest
    Review(review::Arguments),
    /// Count finished games, and show the dead stones and the sum
    Score(score::Arguments),
    /// Solve life-and-death problems and tesuji, or check a book of them
    Solve(solve::Arguments),
    /// List, download and choose the networks that judge positions
    Networks(networks::Arguments),
    /// Speak GTP, for a client that starts KataGo: with its flags, 19x19 and the network
    Gtp(as_katago::Gtp),
    /// Answer KataGo's JSON analysis queries, for KaTrain, Ogatak and scripts
    Analysis(as_katago::Analysis),
    /// Time the search with several numbers of threads, as KataGo's benchmark does
    Benchmark(as_katago::Benchmark),
    /// Print the release, and that of KataGo whose protocols it speaks
    Version,
    /// Play two GTP engines against each other
    Match(Box<matches::Arguments>),
    /// Run .tst regression scripts against an engine
    Regress(regress::Arguments),
    /// Measure the speed of playouts, the network and the search
    Bench(bench::Arguments),
    /// Fit the search's weights, and make positions to train a network on
    #[command(subcommand)]
    Learn(learn::Command),
}

/// Runs the `kosumi` program with this process's arguments.
pub fn run() -> ExitCode {
    let words = katago::with_usual_dashes(std::env::args_os().collect());
    let mut command = signposts::with_later_commands(Arguments::command());
    let matches = command.try_get_matches_from_mut(&words);
    let arguments = match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => arguments,
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => {
            let has_control =
                words.iter().any(|it| it.to_string_lossy().contains(char::is_control));
            let message = match signposts::advice(&command, &words, &error) {
                Some(advice) => advice,
                // Its message quotes the argument. Without colours it has no escape codes.
                None if has_control => error.to_string(),
                None => error.exit(),
            };
            message.lines().for_each(process::note);
            return process::FAILED.into();
        }
    };
    dispatch(arguments).unwrap_or_else(|error| {
        process::complain(error);
        process::FAILED.into()
    })
}

fn dispatch(arguments: Arguments) -> Exit {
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
        Some(Command::Benchmark(arguments)) => as_katago::benchmark(arguments),
        Some(Command::Version) => as_katago::version(),
        Some(Command::Score(arguments)) => score::run(arguments),
        Some(Command::Solve(arguments)) => solve::run(arguments),
        Some(Command::Networks(arguments)) => networks::run(arguments),
        Some(Command::Review(arguments)) => review::run(arguments),
    }
}
