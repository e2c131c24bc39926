//! `kosumi solve`: answer problems, or check their solutions.

use std::path::PathBuf;
use std::time::Duration;

use kosumi::board::{Color, Move};
use kosumi::engine::Settings;
use kosumi::solve::Questions;

use super::flags::{self, ReadingFlags};
use crate::batch::solve::Solver;
use crate::batch::{Format, Paths};
use crate::process::Exit;

#[derive(clap::Args)]
pub struct Arguments {
    /// SGF files, or folders of them; - reads standard input
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<PathBuf>,
    /// Who moves first [default: as the file says, or else black]
    #[arg(long, value_name = "black|white")]
    to_play: Option<Color>,
    /// Think this long about each problem [default: 1]
    #[arg(long, value_name = "SECS", value_parser = flags::seconds)]
    move_time: Option<Duration>,
    /// Read this many positions of each. With no --move-time, the answer is repeatable
    #[arg(long, value_name = "N", value_parser = flags::playouts())]
    playouts: Option<u64>,
    /// Say whether this first move is right, and if not, show its refutation
    #[arg(long = "try", value_name = "MOVE")]
    tried: Option<Move>,
    /// Compare each file's own solution with ours. The exit status is 1 if any differs
    #[arg(long)]
    check: bool,
    /// Write the right first moves and the tempting wrong ones as SGF. For several files, this is a folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Let --output replace any file, not only an unedited solution of the same problems
    #[arg(long, requires = "output")]
    overwrite: bool,
    /// Print a line of JSON for each problem
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: ReadingFlags,
}

pub fn run(arguments: Arguments) -> Exit {
    let Arguments {
        problems,
        to_play,
        move_time,
        playouts,
        tried,
        check,
        output,
        overwrite,
        json,
        engine,
    } = arguments;
    let settings = Settings { move_time, playouts, ..engine.settings() };
    let questions = Questions { tried, wants_survey: output.is_some(), wants_check: check };
    let outputs = output.map(|path| (Format::Sgf, path)).into_iter().collect();
    let solver = Solver { settings, to_play, questions, prints_json: json };
    solver.run(&Paths { inputs: problems, outputs, overwrite })
}
