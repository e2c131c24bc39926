//! Fits the priors and then the playout policy, and reports how each does on held-out games.

use std::error::Error;
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};

use rand::SeedableRng;

use super::balance::Balancer;
use super::priors::PriorFitter;
use super::self_play::{Example, SearchedGame};
use super::self_play_file::{at, read_games};
use crate::files::{self, Output};
use kosumi::playout::{PolicyWeights, Rng};
use kosumi::search::RaveWeights;

const PRIOR_BATCHES: u32 = 4000;
const CHECKPOINTS: u32 = 5;
/// One game in this many is kept out of the fit, to measure it by.
const HELD_OUT: usize = 10;

/// The playout policy goes on from that in the file `from`, if there is one.
pub fn fit(
    game_files: &[PathBuf],
    from: Option<&Path>,
    batches: u32,
    mut output: Output,
) -> Result<(), Box<dyn Error>> {
    let policy = from.map(read_policy).transpose()?;
    let mut games = Vec::new();
    for file in game_files {
        games.extend(read_games(file)?.0);
    }
    let [training, held_out] = split(&games)?;
    writeln!(stderr(), "{} games, {} positions to learn from", games.len(), training.len())?;

    let mut rng = Rng::seed_from_u64(0);
    let left = |done: u32, of: u32| 1.0 - done as f32 / of as f32;
    let mut fitter = PriorFitter::new(&training, &held_out);
    let uniform = fitter.loss();
    (0..PRIOR_BATCHES).for_each(|done| fitter.step(left(done, PRIOR_BATCHES), &mut rng));
    let loss = fitter.loss();
    writeln!(stderr(), "priors: held-out cross-entropy {loss:.4}, uniform {uniform:.4}")?;

    let mut balancer = Balancer::new(policy, &fitter.weights);
    for done in 0..=batches {
        if done == batches || done % batches.div_ceil(CHECKPOINTS) == 0 {
            let (error, steps) = balancer.loss(&held_out);
            writeln!(
                stderr(),
                "playouts: batch {done}, held-out error {error:.5}, {steps:.1} steps"
            )?;
            let weights = RaveWeights::new(fitter.weights.clone(), balancer.weights.clone());
            output.save(&weights.to_json())?;
        }
        if done < batches {
            balancer.step(&training, left(done, batches), &mut rng);
        }
    }
    Ok(())
}

fn read_policy(path: &Path) -> Result<PolicyWeights, String> {
    let text = files::open_regular(path).and_then(files::read_text).map_err(at(path))?;
    Ok(RaveWeights::parse(&text).map_err(at(path))?.policy)
}

/// The positions to learn from, and those that are held out.
fn split(games: &[SearchedGame]) -> Result<[Vec<Example>; 2], Box<dyn Error>> {
    let [mut training, mut held_out] = [Vec::new(), Vec::new()];
    for (number, game) in games.iter().enumerate() {
        let part = if (number + 1) % HELD_OUT == 0 { &mut held_out } else { &mut training };
        part.extend(game.examples()?);
    }
    if held_out.is_empty() {
        return Err(format!("at least {HELD_OUT} games are needed").into());
    }
    Ok([training, held_out])
}
