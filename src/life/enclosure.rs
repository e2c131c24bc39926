//! A fight cut down to the points that bear on the group's eyes, with all else the attacker's.
//!
//! That can only help the attacker. So a group that lives here does live, while one that dies here
//! may still have a way out, unless its walls were closed to begin with.

use super::fight::Fight;
use crate::board::{Bitboard, Color, Move};
use crate::playout::Start;
use crate::rules::Position;
use crate::tactics::is_pass_alive;

/// No proof is found in time with more empty points than this.
const LARGEST_SPACE: usize = 22;
/// How far from the group a point may be.
const REACH: usize = 4;
/// A wall with no more liberties than this can be attacked.
const FEW_LIBERTIES: usize = 2;
/// A chain with this many stones is not given up to make an eye under it.
const TOO_LARGE_TO_GIVE: usize = 5;

pub struct Enclosure<const N: usize> {
    pub start: Position<N>,
    pub owner: Color,
    pub is_closed: bool,
    /// Where the players may move.
    inside: Bitboard<N>,
    /// The attacker's stones around that, which can never be captured.
    outside: Bitboard<N>,
    /// With fewer stones left, the group counts as captured.
    fewest_stones: usize,
}

/// What can be said of a position without reading.
pub enum Prospect {
    TwoEyes,
    Dead,
    /// The points that may still become eyes.
    Open(usize),
}

impl<const N: usize> Enclosure<N> {
    /// There is none of a fight that has no frame, or too much room.
    pub fn of(fight: &Fight) -> Option<Self> {
        let (board, arena, owner) = (&fight.frame.position, fight.frame.arena, fight.owner);
        let (group, enemy) = (fight.zone & board.stones(owner), board.stones(!owner));
        let walls = fight.safe_walls & arena;
        let passable = arena - walls;
        // The points that are at most one step further from the group than from the walls.
        let (mut inside, mut near_walls) = (group, walls | (enemy - arena));
        for step in 1..=REACH {
            if step > 2 {
                near_walls |= board.liberties(near_walls) - group.neighbours();
            }
            inside |= (inside.neighbours() & passable) - near_walls;
            inside = inside.flood(passable & board.occupied());
        }
        for chain in enemy.components_at(inside.neighbours() & arena) {
            if board.liberties(chain).count() <= FEW_LIBERTIES {
                inside |= (chain | board.liberties(chain)) & arena;
            }
        }
        // An empty pocket is the group's, however deep.
        let open = (board.empty() - inside)
            .components()
            .filter(|it| (it.neighbours() & (enemy - inside)).any());
        inside |= open.fold((board.empty() - inside) & arena, |pockets, it| pockets - it);
        if arena == board.whole() || (inside & board.empty()).count() > LARGEST_SPACE {
            return None;
        }
        let filled = arena - inside;
        let [own, others] = [board.stones(owner) - filled, enemy | filled];
        let [black, white] = if owner == Color::Black { [own, others] } else { [others, own] };
        Some(Self {
            start: Position::with_stones(board.size(), black, white).convert(),
            owner,
            is_closed: !(inside.neighbours() & (filled - enemy)).any(),
            inside: inside.convert(),
            outside: (others - inside).convert(),
            fewest_stones: group.count().div_ceil(3),
        })
    }

    /// The stones that are worth trying.
    pub fn moves(
        &self,
        position: &Position<N>,
        mover: Color,
    ) -> impl Iterator<Item = Move> + use<N> {
        (Start::new(position, mover).sensible_moves() & self.inside).points().map(Move::Place)
    }

    pub fn prospect(&self, position: &Position<N>) -> Prospect {
        let (own, enemy) =
            (position.stones(self.owner) & self.inside, position.stones(!self.owner));
        if own.count() < self.fewest_stones {
            return Prospect::Dead;
        }
        let walls = self.outside.flood(enemy);
        let mut eyes =
            self.inside - walls - walls.neighbours() - self.false_points(walls, position.whole());
        for chain in own.components_at(eyes) {
            if chain.count() >= TOO_LARGE_TO_GIVE {
                eyes -= chain;
            }
        }
        let count = eyes.count();
        if count < 2 || (count == 2 && (eyes.neighbours() & eyes).any()) {
            return Prospect::Dead;
        }
        let others = position.whole() - position.stones(self.owner);
        let enclosed = (others & self.inside) - walls.flood(others);
        if enclosed.components().nth(1).is_some()
            && is_pass_alive(position, self.owner, self.inside)
        {
            return Prospect::TwoEyes;
        }
        Prospect::Open((eyes - own).count() + count)
    }

    /// The points with too many of `walls` on their diagonals to be a real eye.
    fn false_points(&self, walls: Bitboard<N>, whole: Bitboard<N>) -> Bitboard<N> {
        let (east, west) = (walls.east() & whole, walls.west() & whole);
        let (either, both) = (east | west, east & west);
        let edge = whole - whole.neighbours_by_count()[3];
        ((either.north() | either.south()) & edge)
            | both.north()
            | both.south()
            | (either.north() & either.south())
    }
}
