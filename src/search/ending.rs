//! What the network is not told: the rules, the komi, and that a pass may end the game.

use super::network_worker::for_player;
use super::prior::Scene;
use super::tally::Estimate;
use crate::board::Move;
use crate::network::{Evaluation, Query};
use crate::rules::{Game, Rules};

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
        query: &Query<N>,
        passes: usize,
        komi: f32,
    ) -> Estimate {
        let scene = &Scene { position: query.position, to_move: query.to_move, recent: [None; 2] };
        let evaluation = &evaluation.outcome;
        let sign = scene.to_move.sign();
        if let Some(count) = self.win_by_passing(scene, passes, komi) {
            return Estimate { margin: sign * evaluation.margin.max(sign * count.margin), ..count };
        }
        Estimate {
            win_rate: for_player(scene.to_move, evaluation.win_rate(query.smooth_komi())),
            margin: sign * evaluation.margin,
            deviation: evaluation.deviation(scene.position.size().area()),
        }
    }
}
