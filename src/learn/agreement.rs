//! How often a network's first choice is the move that was played.

use std::fmt;

use super::ranked_games::{RankedGame, of_size};
use kosumi::board::{Move, Size, Symmetry};
use kosumi::network::service::{GameState, Service};
use kosumi::network::{Backend, Network};
use kosumi::sgf::Step;

pub struct Agreement {
    found: usize,
    asked: usize,
}

impl fmt::Display for Agreement {
    /// With its 95% interval.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { found, asked } = *self;
        let share = found as f64 / asked.max(1) as f64;
        let error = 1.96 * (share * (1.0 - share) / asked.max(1) as f64).sqrt();
        write!(f, "{found} of {asked} moves: {:.1}% ± {:.1}", 100.0 * share, 100.0 * error)
    }
}

/// Asks for one move in `every` of each game of this size.
pub fn agreement(games: &[RankedGame], size: Size, every: usize, network: &Network) -> Agreement {
    let mut worker = Service::default().worker(network, size, Backend::fastest());
    let (mut found, mut asked) = (0, 0);
    for (number, RankedGame { line, .. }) in of_size(games, size).iter().enumerate() {
        let mut game = line.start.clone();
        for step in &line.steps {
            if let Step::Move(played) = step
                && (played.number + number) % every == 0
                && played.mv != Move::Pass
            {
                let state: GameState = GameState::of(&game, played.color);
                let moves = worker.evaluate(&state, Symmetry::IDENTITY).moves;
                let first = moves.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
                found += usize::from(first.is_some_and(|(mv, _)| mv == played.mv));
                asked += 1;
            }
            if step.apply(&mut game).is_err() {
                break;
            }
        }
    }
    Agreement { found, asked }
}
