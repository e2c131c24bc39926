//! Positions that come back.
//!
//! The search leaves out a capture that repeats a position. But under rules that forbid only
//! retaking a ko, and that people play by, a cycle with no pass in it ends the game with no result.

use crate::board::{Bitboard, Move};
use crate::network::service::GameState;
use crate::rules::{Game, KoRule, Position};
use crate::search::moves::repeating_captures;
use crate::search::root::Root;

/// Once a position has stood this often, nobody is going to call the game off.
const MOST_REPETITIONS: usize = 3;

/// The latest positions of the game, then those on the way to a leaf.
pub struct Trail<const N: usize> {
    /// The oldest first.
    positions: Vec<Position<N>>,
    /// How many of the last ones a cycle with no result can come back to.
    unbroken: usize,
    /// The same two at the root.
    at_root: (usize, usize),
    has_no_result: bool,
}

impl<const N: usize> Trail<N> {
    pub fn new(root: &Root<N>) -> Self {
        let (game, mut mover) = (root.task.game, root.task.color);
        let alternating = game.turns().iter().rev().take_while(|turn| {
            mover = !mover;
            turn.color == mover && turn.mv != Move::Pass
        });
        let (positions, unbroken) =
            (root.earlier.iter().rev().copied().collect(), alternating.count());
        let at_root = (root.earlier.len(), unbroken);
        Self { positions, unbroken, at_root, has_no_result: has_no_result(game) }
    }

    pub fn back_to_root(&mut self) {
        self.positions.truncate(self.at_root.0);
        self.unbroken = self.at_root.1;
    }

    pub fn advance(&mut self, state: &mut GameState<N>, mv: Move) {
        self.positions.push(state.position);
        self.unbroken = if mv == Move::Pass { 0 } else { self.unbroken + 1 };
        state.advance(mv);
    }

    /// Every second position, from the one this many turns before the last.
    fn in_a_cycle(&self, turns: usize) -> impl Iterator<Item = &Position<N>> {
        let reach = if self.has_no_result { self.unbroken } else { 0 };
        self.positions.iter().rev().take(reach).skip(turns).step_by(2)
    }

    /// Whether the move to `state` has ended the game with no result.
    pub fn is_void(&self, state: &GameState<N>) -> bool {
        self.in_a_cycle(3).any(|seen| seen.same_stones(&state.position))
    }

    /// The captures that would end it so.
    pub fn voiding_moves(&self, state: &GameState<N>) -> Bitboard<N> {
        let cycle: Vec<_> = self.in_a_cycle(2).copied().collect();
        repeating_captures(&state.position, state.to_move, &cycle)
    }

    /// The other captures that would repeat a position.
    pub fn barred(&self, state: &GameState<N>) -> Bitboard<N> {
        let repeating = repeating_captures(&state.position, state.to_move, &self.positions);
        if repeating.any() { repeating - self.voiding_moves(state) } else { repeating }
    }
}

fn has_no_result(game: &Game) -> bool {
    let repetitions =
        || game.situations().filter(|(it, _)| it.same_stones(game.position())).count();
    game.rules().ko == KoRule::Simple
        && game.rules().removes_dead
        && repetitions() <= MOST_REPETITIONS
}
