//! A network's answer, in the same form for every family.

use super::game_state::GameState;
use crate::board::Move;

/// The deviation of a logistic distribution, in units of its scale.
pub(super) const LOGISTIC_DEVIATION: f32 = 1.81;

/// It is for the player to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// Every legal move with its policy logit. A pass is last.
    pub moves: Vec<(Move, f32)>,
    /// For each of those, its logit in the policy of games that went better than expected. It is
    /// empty if the network has none.
    pub optimistic: Vec<f32>,
    /// For each point in reading order, from -1 to 1.
    pub ownership: Vec<f32>,
    pub outcome: Outcome,
    pub extras: Extras,
}

/// How the game is expected to end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The mover's area less the opponent's.
    pub margin: f32,
    /// What a point of lead adds to the logit of a win.
    pub(super) sharpness: f32,
    /// That logit with no lead. It is not zero where the outcomes are skewed.
    pub(super) lean: f32,
}

/// What a search can do without. A network that has no such output leaves it zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extras {
    pub no_result: f32,
    /// How much more than its lead the mover would win by if the network played on.
    pub self_play_surplus: f32,
    pub variance_time: f32,
    /// How far the value, from -1 to 1, and the score are expected to move in the next few turns.
    pub value_error: f32,
    pub score_error: f32,
}

impl Outcome {
    /// The chance to win, for the state's [`smooth_komi`](GameState::smooth_komi).
    pub fn win_rate(&self, komi: f32) -> f32 {
        1.0 / (1.0 + (-(self.margin + komi) * self.sharpness - self.lean).exp())
    }

    /// In points, after komi.
    pub fn lead(&self, state: &GameState) -> f32 {
        self.margin - state.to_move.sign() * state.terms.komi_on_area
    }

    /// The standard deviation of the margin, on a board with this many points.
    pub fn deviation(&self, area: usize) -> f32 {
        (LOGISTIC_DEVIATION / self.sharpness).min(area as f32)
    }
}

impl Evaluation {
    /// The mean of some views of one position, which is a little more exact than any one.
    pub fn mean(views: &[Self]) -> Self {
        let mean =
            |of: &dyn Fn(&Self) -> f32| views.iter().map(of).sum::<f32>() / views.len() as f32;
        let (first, moves) = (&views[0], views[0].moves.iter().enumerate());
        Self {
            moves: moves.map(|(i, &(mv, _))| (mv, mean(&|it| it.moves[i].1))).collect(),
            optimistic: (0..first.optimistic.len()).map(|i| mean(&|it| it.optimistic[i])).collect(),
            ownership: (0..first.ownership.len()).map(|i| mean(&|it| it.ownership[i])).collect(),
            outcome: Outcome {
                margin: mean(&|it| it.outcome.margin),
                sharpness: mean(&|it| it.outcome.sharpness),
                lean: mean(&|it| it.outcome.lean),
            },
            extras: first.extras,
        }
    }

    /// Each legal move with its share of the policy.
    pub fn policy(&self) -> Vec<(Move, f32)> {
        let top = self.moves.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
        let total: f32 = self.moves.iter().map(|(_, logit)| (logit - top).exp()).sum();
        self.moves.iter().map(|&(mv, logit)| (mv, (logit - top).exp() / total)).collect()
    }

    /// The weights in a file can be such that a forward pass overflows. Its answer is then no
    /// knowledge at all.
    pub(super) fn made_finite(mut self) -> Self {
        let Outcome { margin, sharpness, lean } = self.outcome;
        let logits = self.moves.iter().map(|(_, logit)| logit);
        let is_sane = |all: bool, number: &f32| all & (number.abs() < 1e15);
        let numbers = logits
            .chain(&self.optimistic)
            .chain(&self.ownership)
            .chain([&margin, &sharpness, &lean]);
        if !numbers.fold(true, is_sane) {
            self.moves.iter_mut().for_each(|(_, logit)| *logit = 0.0);
            self.optimistic.fill(0.0);
            self.ownership.fill(0.0);
            self.outcome = Outcome { margin: 0.0, sharpness: 0.1, lean: 0.0 };
            self.extras = Extras::default();
        }
        self
    }
}
