//! `kosumi learn`: makes the weights that are built into the engine.

use std::path::PathBuf;
use std::process::ExitCode;

use super::flags::{network_file, up_to};
use crate::files::Output;
use crate::learn::{self, QuestionMix, SelfPlay, Shard, read_ranked_games};
use crate::process::{self, Exit};
use kosumi::board::Size;
use kosumi::engine::{Evaluator, Settings};
use kosumi::network::Network;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play games against itself until FILE holds enough; run it again to resume
    Play {
        file: PathBuf,
        #[arg(long, value_name = "N")]
        games: usize,
        #[arg(long, value_name = "N", default_value_t = Size::NINE)]
        size: Size,
        #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..=Settings::MAX_PLAYOUTS))]
        playouts: u64,
        /// What judges the positions
        #[arg(long, value_parser = super::choices::evaluator(), default_value = "playouts")]
        evaluator: Evaluator,
        /// Give each file its own
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u32,
    },
    /// Fit the priors and the playout policy to those games
    Fit {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Where the weights go, also at each checkpoint
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
        /// Replace the output if it exists
        #[arg(long)]
        overwrite: bool,
        /// Go on from the playout policy in this file
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// Batches of 1,536 playouts
        #[arg(long, value_name = "N", default_value_t = 10_000)]
        batches: u32,
    },
    /// Count the moves of recorded games that are a network's first choice
    Agreement {
        /// A folder of SGF files
        records: PathBuf,
        /// [default: the built-in one]
        #[arg(long, value_name = "FILE", value_parser = network_file())]
        network: Option<Network>,
        #[arg(long, value_name = "N", default_value_t = Size::MAX)]
        size: Size,
        /// Ask for one move in this many
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = up_to(1000))]
        every: usize,
    },
    /// Serve positions from self-play, records and problems to train/distil.py
    Questions {
        /// Games that go on side by side
        #[arg(long, value_name = "N", default_value_t = 250, value_parser = up_to(65_536))]
        games: usize,
        /// A folder of SGF files to take positions from; may be given again
        #[arg(long, value_name = "FOLDER")]
        records: Vec<PathBuf>,
        /// The same for life-and-death problems
        #[arg(long, value_name = "FOLDER")]
        problems: Vec<PathBuf>,
        /// Play every game on this board [default: a mix, mostly 19]
        #[arg(long, value_name = "N")]
        size: Option<Size>,
        /// Ask only about moves of the 19x19 records, and ignore the answers
        #[arg(long, requires = "records", conflicts_with_all = ["size", "problems"])]
        people: bool,
        /// Read one file in this many, and the seed says which
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to(1000))]
        every: usize,
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
    },
}

pub fn run(command: Command) -> Exit {
    match command {
        Command::Play { file, games, size, playouts, evaluator, seed } => {
            learn::fill_with_games(&file, games, SelfPlay { size, evaluator, playouts }, seed)?;
        }
        Command::Fit { files, output, overwrite, from, batches } => {
            let output = Output::claim(&output, None, overwrite)?;
            learn::fit(&files, from.as_deref(), batches, output)?;
        }
        Command::Agreement { records, network, size, every } => {
            let network = network.as_ref().unwrap_or_else(|| Network::built_in(size));
            let games = read_ranked_games(&[records], Shard::WHOLE)?;
            let _ =
                process::print(&format!("{}\n", learn::agreement(&games, size, every, network)))?;
        }
        Command::Questions { games, records, problems, size, people, every, seed } => {
            let shard = Shard { first: (seed % every as u64) as usize, every };
            let records = &read_ranked_games(&records, shard)?;
            let problems = &read_ranked_games(&problems, shard)?;
            let mix = match people {
                true => QuestionMix::People(records),
                false => QuestionMix::Games { size, records, problems },
            };
            learn::serve_questions(mix, games, seed)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
