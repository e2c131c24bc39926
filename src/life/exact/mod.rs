//! The exact solver: who wins a contest over an enclosed group.
//!
//! `arena` has the moves, `prospect` what can be said without reading, `contest` the rules for ko
//! threats, and `proof` the search.

mod arena;
mod contest;
mod proof;
mod prospect;
#[cfg(test)]
mod tests;

pub use contest::Contest;

use super::effort::Budget;
use super::enclosure::Enclosure;
use crate::board::{Move, with_geometry};
use arena::{Arena, Window};
use proof::Proof;

/// It keeps what it has learned from one question to the next.
pub trait Solver {
    /// Whether the first player wins the contest once the `opening` has been played. There is no
    /// answer if that takes more than the budget, `most_positions` or its memory.
    fn wins(
        &mut self,
        contest: Contest,
        opening: &[Move],
        most_positions: u64,
        budget: &mut Budget,
    ) -> Option<bool>;

    /// Best play after the first move of `hint`, which [`Self::wins`] must have decided. It follows
    /// the hint for as long as the winner's moves in it are right.
    fn line(&mut self, contest: Contest, hint: &[Move], budget: &mut Budget) -> Vec<Move>;
}

pub fn solver(enclosure: &Enclosure, bytes: usize) -> Box<dyn Solver> {
    let window = Window::around(enclosure);
    with_geometry!(window.size, N => Box::new(Proof::new(Arena::<N>::new(enclosure, window), bytes)))
}
