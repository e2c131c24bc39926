//! `kosumi solve`: answer life-and-death problems.

use std::path::PathBuf;
use std::time::Duration;

use kosumi::board::Color;
use kosumi::engine::Settings;
use kosumi::network::Network;

use super::{flags, tuning};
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
    /// A network to use in place of the built-in one: kosumi's or KataGo's
    #[arg(long, value_name = "FILE", value_parser = flags::network_file())]
    network: Option<Network>,
    /// Write the solution as SGF. For several files, this is a folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Let --output replace any file, not only an unedited solution of the same problems
    #[arg(long, requires = "output")]
    overwrite: bool,
    /// Print a line of JSON for each problem
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Exit {
    let Arguments { problems, to_play, move_time, playouts, network, output, overwrite, json } =
        arguments;
    let tuning = tuning::from_environment();
    let settings = Settings { move_time, playouts, network, tuning, ..Settings::default() };
    let outputs = output.map(|path| (Format::Sgf, path)).into_iter().collect();
    Solver { settings, to_play, prints_json: json }.run(&Paths {
        inputs: problems,
        outputs,
        overwrite,
    })
}
