//! What the network is not told: the rules, the komi, and that a pass may end the game.

use super::network_worker::for_player;
use super::prior::Scene;
use super::tally::Estimate;
use crate::board::Move;
use crate::network::{Evaluation, smooth_komi};
use crate::rules::{Counting, Game, Rules};

pub struct Ending {
    pub rules: Rules,
    /// One if the move before the root was a pass.
    pub passes: usize,
}

impl Ending {
    pub fn of(game: &Game) -> Self {
        Self { rules: game.rules(), passes: usize::from(game.last_move() == Some(Move::Pass)) }
    }

    /// The count, if the player to move wins by it with a pass, after `passes` others in a row.
    pub fn win_by_passing<const N: usize>(
        &self,
        scene: &Scene<N>,
        passes: usize,
        komi: f32,
    ) -> Option<Estimate> {
        let count = (passes > 0 && !self.rules.removes_dead)
            .then(|| Estimate::count(&scene.position, komi));
        count.filter(|count| for_player(scene.to_move, count.win_rate) == 1.0)
    }

    /// The network's evaluation of `scene` as a result of this game.
    pub fn estimate<const N: usize>(
        &self,
        evaluation: &Evaluation,
        scene: &Scene<N>,
        passes: usize,
        komi: f32,
    ) -> Estimate {
        let sign = scene.to_move.sign();
        if let Some(count) = self.win_by_passing(scene, passes, komi) {
            return Estimate { margin: sign * evaluation.margin.max(sign * count.margin), ..count };
        }
        let komi = match self.rules.counting {
            Counting::Area => smooth_komi(komi, scene.position.size()),
            Counting::Territory => komi,
        };
        Estimate {
            win_rate: for_player(scene.to_move, evaluation.win_rate(-sign * komi)),
            margin: sign * evaluation.margin,
            deviation: evaluation.deviation(),
        }
    }
}
