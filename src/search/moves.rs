//! The moves that a node may get, with their priors, and those that it leaves out.

use rand::Rng as _;
use rand::distr::Open01;

use crate::board::{Bitboard, Color, Move, to_location};
use crate::playout::Rng;
use crate::rules::Position;

/// A move that a node may get.
#[derive(Clone, Copy)]
pub struct Proposal {
    pub location: u16,
    /// The logarithm of its prior.
    pub logit: f32,
    /// Unknown until [`normalise`] has run.
    pub prior: f32,
}

impl Proposal {
    #[inline(always)]
    pub fn new<const N: usize>(mv: Move, logit: f32) -> Self {
        Self { location: to_location::<N>(mv), logit, prior: 0.0 }
    }
}

/// Makes the priors add up to one.
#[inline(always)]
pub fn normalise(moves: &mut [Proposal]) {
    let top = moves.iter().fold(f32::MIN, |top, it| top.max(it.logit));
    let mut total = 0.0;
    for it in moves.iter_mut() {
        it.prior = (it.logit - top).exp();
        total += it.prior;
    }
    let normaliser = top + total.ln();
    for it in moves {
        (it.prior, it.logit) = (it.prior / total, it.logit - normaliser);
    }
}

/// Adds Gumbel noise to the stones' logits. At a scale of one, the top move is then a draw from the
/// priors.
pub fn add_noise<const N: usize>(moves: &mut [Proposal], scale: f32, rng: &mut Rng) {
    for it in
        moves.iter_mut().filter(|it| scale > 0.0 && it.location != to_location::<N>(Move::Pass))
    {
        it.logit -= scale * (-rng.sample::<f32, _>(Open01).ln()).ln();
    }
}

/// The captures that would bring back one of the `earlier` positions. Every cycle has one.
#[inline(always)]
pub fn repeating_captures<const N: usize>(
    position: &Position<N>,
    to_move: Color,
    earlier: &[Position<N>],
) -> Bitboard<N> {
    let (own, enemy) = (position.stones(to_move), position.stones(!to_move));
    let mut barred = Bitboard::none();
    for seen in earlier {
        let added = seen.stones(to_move) ^ own;
        if added.count() == 1 && (enemy - seen.stones(!to_move)).any() {
            let next = added.first().map(|point| position.after(to_move, point.into(), false));
            if matches!(next, Some(Ok(next)) if next.same_stones(seen)) {
                barred |= added;
            }
        }
    }
    barred
}
