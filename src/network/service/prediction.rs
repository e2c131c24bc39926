//! An evaluation in the two bytes a point that the tree and the cache keep of it.

use std::borrow::Cow;

use crate::board::{Bitboard, Move, location_count, to_location};
use crate::network::evaluation::{Evaluation, Extras, Outcome};
use crate::network::game_state::GameState;
use crate::playout::Start;

/// A predicted ownership goes from minus this to this.
pub const OWNED: i8 = 127;
/// Rounding a logit to this changes a prior by 3% at most.
const STEPS_PER_LOGIT: f32 = 16.0;
const NOT_OFFERED: u8 = u8::MAX;

/// The share of the optimistic policy in the priors, at the root of a search and below it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Optimism {
    pub root: f32,
    pub below: f32,
}

/// It is for the player to move, and goes by location.
#[derive(Clone)]
pub struct Prediction {
    /// The steps by which each logit is below the highest.
    policy: Box<[u8]>,
    pub ownership: Box<[i8]>,
    pub outcome: Outcome,
    /// How far the value, from -1 to 1, and the score are expected to move in the next few turns.
    pub value_error: f32,
    pub score_error: f32,
}

impl Prediction {
    /// It offers a pass, and the legal stones that fill none of the mover's eyes without need. Its
    /// policy is this share of the way to the optimistic one.
    pub fn new<const N: usize>(
        evaluation: &Evaluation,
        state: &GameState<N>,
        optimism: f32,
    ) -> Self {
        let mut moves = Cow::from(&evaluation.moves);
        for (i, optimistic) in evaluation.optimistic.iter().enumerate() {
            let logit = &mut moves.to_mut()[i].1;
            *logit += optimism * (optimistic - *logit);
        }
        let size = state.position.size();
        let sensible = Start::new(&state.position, state.to_move).sensible_moves();
        let is_offered = |(mv, _): &&(Move, f32)| mv.point().is_none_or(|at| sensible.contains(at));
        let offered = || moves.iter().filter(is_offered);
        let top =
            offered().fold(f32::MIN, |top, &(_, logit)| if logit > top { logit } else { top });
        let mut policy = vec![NOT_OFFERED; location_count::<N>(size)];
        for &(mv, logit) in offered() {
            let steps = ((top - logit) * STEPS_PER_LOGIT + 0.5) as u8;
            policy[usize::from(to_location::<N>(mv))] = steps.min(NOT_OFFERED - 1);
        }
        let mut ownership = vec![0; policy.len()];
        let rows = evaluation.ownership.chunks_exact(size.width()).rev();
        for (locations, row) in ownership.chunks_mut(Bitboard::<N>::STRIDE).zip(rows) {
            for (location, share) in locations.iter_mut().zip(row) {
                *location = (share * f32::from(OWNED)) as i8;
            }
        }
        let (outcome, Extras { value_error, score_error, .. }) =
            (evaluation.outcome, evaluation.extras);
        Self {
            policy: policy.into(),
            ownership: ownership.into(),
            outcome,
            value_error,
            score_error,
        }
    }

    /// What one takes on the heap, with the allocator's share.
    pub fn bytes(locations: usize) -> usize {
        size_of::<Self>() + 2 * locations + 64
    }

    /// Each offered move's location, and the steps by which its logit is below the highest.
    pub fn moves(&self) -> impl Iterator<Item = (u16, u8)> {
        (0..).zip(self.policy.iter().copied()).filter(|&(_, steps)| steps != NOT_OFFERED)
    }

    pub fn steps(&self, location: u16) -> u8 {
        self.policy[usize::from(location)]
    }

    pub fn logit(steps: u8) -> f32 {
        -f32::from(steps) / STEPS_PER_LOGIT
    }
}
