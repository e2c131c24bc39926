//! What can be said of an enclosed group without reading.

use super::arena::{Arena, Board};
use crate::board::Bitboard;

pub enum Prospect {
    /// It has two eyes, has reached safe stones or has captured its prey.
    Safe,
    /// It is captured, or has no room left for two eyes or a seki.
    Dead,
    /// How hard each looks to show.
    Open { to_kill: f32, to_save: f32 },
}

impl<const N: usize> Arena<N> {
    pub fn prospect(&self, board: &Board<N>) -> Prospect {
        let (own, enemy) = (board.stones[self.owner], board.stones[!self.owner]);
        let is_the_group = |stones: Bitboard<N>| (stones & self.group).count() >= self.fewest;
        if !is_the_group(own) {
            return Prospect::Dead;
        }
        let (walls, havens) = (self.walls(board, !self.owner), self.walls(board, self.owner));
        if (self.prey - enemy).any() || is_the_group(havens) {
            return Prospect::Safe;
        }
        let room = (self.group - walls).flood(self.inside - walls);
        let vital = self.vital_chain(board);
        let eyes = room - walls.neighbours() - self.false_points(walls) - vital;
        let (count, prey) = (eyes.count(), self.prey - walls);
        let may_escape = (room.neighbours() & havens).any();
        let has_one_eye = count < 2 || (count == 2 && (eyes.neighbours() & eyes).any());
        if has_one_eye && !may_escape && !prey.any() {
            return Prospect::Dead;
        }
        if is_the_group(self.pass_alive(board, walls, havens)) {
            return Prospect::Safe;
        }
        // More room makes a kill harder to show, and life easier.
        let space = ((eyes - own).count() + count).max(2) as f32;
        let (mut to_kill, mut to_save) = (space / 2.0, 1.0 + 40.0 / space);
        if prey.any() {
            let liberties = |chain: Bitboard<N>| (chain.neighbours() & self.empty(board)).count();
            to_kill = liberties(own & room).max(1).pow(2) as f32;
            to_save = liberties(prey.flood(enemy)).max(1).pow(2) as f32;
        }
        Prospect::Open { to_kill, to_save }
    }

    /// The points with too many of `walls` on their diagonals to be a real eye.
    fn false_points(&self, walls: Bitboard<N>) -> Bitboard<N> {
        if self.is_a_ring {
            return Bitboard::none();
        }
        let (east, west) = (walls.east() & self.whole, walls.west() & self.whole);
        let (either, both) = (east | west, east & west);
        ((either.north() | either.south()) & self.edge)
            | both.north()
            | both.south()
            | (either.north() & either.south())
    }

    /// By Benson's test: the owner's stones that could not be captured even if it always passed.
    fn pass_alive(&self, board: &Board<N>, walls: Bitboard<N>, havens: Bitboard<N>) -> Bitboard<N> {
        let (own, empty) = (board.stones[self.owner], self.empty(board));
        let others = self.inside - own;
        let mut eyes = others - (walls | (empty - own.neighbours())).flood(others);
        if eyes.components().nth(1).is_none() {
            return Bitboard::none();
        }
        let mut alive = own - havens;
        loop {
            let before = alive;
            for chain in alive.components() {
                let beside = chain.neighbours();
                let is_vital = |eye: &Bitboard<N>| !((*eye & empty) - beside).any();
                if eyes.components_at(beside).filter(is_vital).nth(1).is_none() {
                    alive -= chain;
                    eyes -= (beside & eyes).flood(eyes);
                }
            }
            if alive == before {
                return alive | havens;
            }
        }
    }
}
