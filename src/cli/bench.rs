//! `kosumi bench`: the speed of playouts, of the network and of the search.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::RangedU64ValueParser;

use super::flags::{network_path, up_to};
use crate::bench::{self, NetworkTrial};
use crate::gtp::controller::EngineCommand;
use crate::process::{self, Exit};
use kosumi::board::Size;
use kosumi::engine::{Evaluator, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// The side of the board [default: 9]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// Measure instead what this many threads add to the search
    #[arg(long, value_name = "N", value_parser = up_to(Settings::MAX_THREADS))]
    threads: Option<usize>,
    /// The openings to compare the threads on, at 0.75 s each
    #[arg(long, value_name = "N", default_value_t = 40, requires = "threads",
          value_parser = RangedU64ValueParser::<usize>::new().range(bench::ROUNDS))]
    rounds: usize,
    /// The evaluator to compare the threads with
    #[arg(long, value_parser = super::choices::evaluator(), default_value = "playouts", requires = "threads")]
    evaluator: Evaluator,
    /// Measure instead this network, on 19x19 unless --size says otherwise
    #[arg(long, value_name = "NAME|FILE", value_parser = network_path(), conflicts_with = "threads")]
    network: Option<PathBuf>,
    /// KataGo's GTP command with the same file and one thread, in quotes, to compare with
    #[arg(long, value_name = "COMMAND", requires = "network")]
    peer: Option<EngineCommand>,
    /// SGF files to take positions from [default: games that the built-in network plays]
    #[arg(long, value_name = "FOLDER", requires = "network")]
    records: Option<PathBuf>,
    /// The positions on which raw outputs are compared
    #[arg(long, value_name = "N", default_value_t = 200, requires = "peer", value_parser = up_to(100_000))]
    positions: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Exit {
    let Arguments { size, threads, rounds, evaluator, network, peer, records, positions, json } =
        arguments;
    let tuning = &super::tuning::from_environment();
    let size = size.unwrap_or(if network.is_some() { Size::MAX } else { Size::NINE });
    let figures = match (network, threads) {
        (Some(file), _) => NetworkTrial { file, size, peer, records, positions }.measure(tuning)?,
        (_, Some(threads)) => bench::measure_threads(size, evaluator, tuning, threads, rounds)?,
        _ => bench::measure_built_in(size, tuning),
    };
    let text = if json { serde_json::to_string(&figures)? + "\n" } else { figures.to_string() };
    let _ = process::print(&text)?;
    Ok(ExitCode::SUCCESS)
}
