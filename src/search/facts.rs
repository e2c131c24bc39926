//! What is known for certain of a position, which bounds what a network says of it.

use crate::board::{Bitboard, Color, Move};
use crate::network::service::{OWNED, Prediction};

/// Points that go to `taker`, by what the root's player does first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub points: Bitboard,
    pub taker: Color,
    /// Whether they do after a move elsewhere.
    pub holds: bool,
    /// The first moves after which it is the other way.
    pub exceptions: Bitboard,
}

impl Fact {
    /// The first moves by which `mover` turns it into the better case.
    pub fn urgent_moves(&self, mover: Color) -> Bitboard {
        if self.holds == (self.taker == mover) { Bitboard::none() } else { self.exceptions }
    }

    /// With no move, after the best one.
    fn holds_after(&self, mover: Color, first: Option<Move>) -> bool {
        self.holds
            != match first {
                Some(mv) => mv.point().is_some_and(|point| self.exceptions.contains(point)),
                None => self.urgent_moves(mover).any(),
            }
    }
}

/// A prediction for `to_move`, in a line that `mover` began with `first`, with the points of the
/// facts given to their takers and the margin moved by as much.
pub fn bounded<const N: usize>(
    prediction: &Prediction,
    to_move: Color,
    facts: &[Fact],
    (mover, first): (Color, Option<Move>),
) -> Prediction {
    let mut bounded = prediction.clone();
    for fact in facts.iter().filter(|it| it.holds_after(mover, first)) {
        let known = if fact.taker == to_move { OWNED } else { -OWNED };
        for point in fact.points.points() {
            let share = &mut bounded.ownership[Bitboard::<N>::location(point)];
            bounded.outcome.margin += (f32::from(known) - f32::from(*share)) / f32::from(OWNED);
            *share = known;
        }
    }
    bounded
}
