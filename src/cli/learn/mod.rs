//! `kosumi learn`: makes the weights that are built into the engine.

mod network;
mod positions;
mod questions;

use std::error::Error;
use std::fs::File;
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rand::SeedableRng;

pub use network::games_in;

use super::Outcome;
use crate::files;
use crate::learn::{Balancer, PriorFitter, Record, play_game, split};
use kosumi::board::Size;
use kosumi::engine::{Evaluator, Settings};
use kosumi::playout::Rng;
use kosumi::search::RaveWeights;

const PRIOR_BATCHES: u32 = 4000;
const CHECKPOINTS: u32 = 5;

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
        #[arg(long, value_parser = crate::cli::choices::evaluator(), default_value = "playouts")]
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
        /// Go on from the playout policy in this file
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// Batches of 1,536 playouts
        #[arg(long, value_name = "N", default_value_t = 10_000)]
        batches: u32,
    },
    /// Fill FOLDER with positions that a KataGo network has labelled; run it again to resume
    Label(network::Label),
    /// Count the moves of recorded games that are a network's first choice
    Agreement(network::Agreement),
    /// Serve positions to a teacher in another program
    Positions(positions::Arguments),
    /// Serve positions of all sizes, from records and problems too, to train/distil.py
    Questions(questions::Arguments),
}

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Play { file, games, size, playouts, evaluator, seed } => {
            let mut out =
                File::options().append(true).create(true).open(&file).map_err(at(&file))?;
            let (records, whole_lines) = read_games(&file)?;
            out.set_len(whole_lines).map_err(at(&file))?;
            for number in records.len()..games {
                let seed = u64::from(seed) << 32 | number as u64;
                let record = play_game(size, evaluator, playouts, seed);
                out.write_all((serde_json::to_string(&record)? + "\n").as_bytes())
                    .map_err(at(&file))?;
            }
        }
        Command::Label(arguments) => return network::label(arguments),
        Command::Agreement(arguments) => return network::agreement(arguments),
        Command::Positions(arguments) => return positions::run(arguments),
        Command::Questions(arguments) => return questions::run(arguments),
        Command::Fit { files, output, from, batches } => {
            fit(&files, &output, from.as_deref(), batches)?
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn fit(
    files: &[PathBuf],
    output: &Path,
    from: Option<&Path>,
    batches: u32,
) -> Result<(), Box<dyn Error>> {
    let read_policy = |path| -> Result<_, String> {
        let text = std::fs::read_to_string(path).map_err(at(path))?;
        Ok(RaveWeights::parse(&text).map_err(at(path))?.policy)
    };
    let policy = from.map(read_policy).transpose()?;
    let mut records = Vec::new();
    for file in files {
        records.extend(read_games(file)?.0);
    }
    let [training, held_out] = split(&records)?;
    if held_out.is_empty() {
        return Err("at least ten games are needed".into());
    }
    writeln!(stderr(), "{} games, {} positions to learn from", records.len(), training.len())?;

    let mut rng = Rng::seed_from_u64(0);
    let left = |done: u32, of: u32| 1.0 - done as f32 / of as f32;
    let mut fitter = PriorFitter::new(&training, &held_out);
    let uniform = fitter.loss();
    (0..PRIOR_BATCHES).for_each(|done| fitter.step(left(done, PRIOR_BATCHES), &mut rng));
    writeln!(
        stderr(),
        "priors: held-out cross-entropy {:.4}, uniform {uniform:.4}",
        fitter.loss()
    )?;

    let mut balancer = Balancer::new(policy, &fitter.weights);
    for done in 0..=batches {
        if done == batches || done % batches.div_ceil(CHECKPOINTS) == 0 {
            let (error, steps) = balancer.loss(&held_out);
            writeln!(
                stderr(),
                "playouts: batch {done}, held-out error {error:.5}, {steps:.1} steps"
            )?;
            let weights = RaveWeights::new(fitter.weights.clone(), balancer.weights.clone());
            files::save(output, weights.to_json().as_bytes()).map_err(at(output))?;
        }
        if done < batches {
            balancer.step(&training, left(done, batches), &mut rng);
        }
    }
    Ok(())
}

/// The games in a file and the bytes that they take. A last line that was cut off is left out.
fn read_games(path: &Path) -> Result<(Vec<Record>, u64), String> {
    let text = std::fs::read_to_string(path).map_err(at(path))?;
    let (whole, torn) = text.split_at(text.rfind('\n').map_or(0, |last| last + 1));
    let start = r#"{"size":"#;
    if !torn.starts_with(start) && !start.starts_with(torn) {
        return Err(format!("{}: not a file of games", path.display()));
    }
    let records = serde_json::Deserializer::from_str(whole).into_iter().collect::<Result<_, _>>();
    Ok((records.map_err(at(path))?, whole.len() as u64))
}

fn at<E: Error>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}
