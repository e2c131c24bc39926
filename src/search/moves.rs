//! Moves as the tree numbers them, and which of them it leaves out.

use rand::Rng as _;
use rand::distr::Open01;

use crate::board::{Bitboard, Color, Move, Point, Size, Symmetry};
use crate::playout::Rng;
use crate::rules::{Game, Position};

/// The cells of a node on this size.
pub fn cell_count<const N: usize>(size: Size) -> usize {
    (size.side() - 1) * Bitboard::<N>::STRIDE + size.side()
}

/// A pass has the spare cell after the first row.
#[inline(always)]
pub fn to_cell<const N: usize>(mv: Move) -> u16 {
    mv.point().map_or(Bitboard::<N>::STRIDE - 1, Bitboard::<N>::cell) as u16
}

#[inline(always)]
pub fn to_move<const N: usize>(cell: u16) -> Move {
    if cell == to_cell::<N>(Move::Pass) {
        Move::Pass
    } else {
        Bitboard::<N>::point(cell.into()).into()
    }
}

/// A move that a node may get.
#[derive(Clone, Copy)]
pub struct Proposal {
    pub cell: u16,
    /// The logarithm of its prior.
    pub logit: f32,
    /// Unknown until [`normalise`] has run.
    pub prior: f32,
}

impl Proposal {
    #[inline(always)]
    pub fn new<const N: usize>(mv: Move, logit: f32) -> Self {
        Self { cell: to_cell::<N>(mv), logit, prior: 0.0 }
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
    for it in moves.iter_mut().filter(|it| scale > 0.0 && it.cell != to_cell::<N>(Move::Pass)) {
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

/// The stones that the rules refuse, or that would bring back any position of the game.
pub fn forbidden_in_game(game: &Game, color: Color) -> Bitboard {
    game.position().empty().points().filter(|&at| !game.makes_new_position(color, at)).collect()
}

/// All but one of each set of moves that a symmetry of the position makes equal. The one kept
/// is the first when the board is seen through `view`.
pub fn mirror_images(position: &Position, forbidden: Bitboard, view: Symmetry) -> Bitboard {
    let size = position.size();
    let keeps = |symmetry: &Symmetry| {
        let sets = [position.stones(Color::Black), position.stones(Color::White), forbidden];
        sets.iter().all(|set| set.points().all(|point| set.contains(symmetry.apply(point, size))))
    };
    let symmetries: Vec<Symmetry> = Symmetry::all().skip(1).filter(keeps).collect();
    let has_earlier_twin = |point: &Point| {
        let seen = |point| view.apply(point, size);
        symmetries.iter().any(|symmetry| seen(symmetry.apply(*point, size)) < seen(*point))
    };
    position.empty().points().filter(has_earlier_twin).collect()
}
