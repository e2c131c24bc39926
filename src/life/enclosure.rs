//! A fight cut off from the rest of the board, so that it can be read out exactly.
//!
//! The stones around it can never be captured. Where it has no such stones for a border, the gaps
//! are filled for one side. That can only help this side, so what the other still achieves is true
//! of the open position too.

use crate::board::{Bitboard, ByColor, Color};
use crate::rules::Position;

/// No proof is found in time with more empty points than this.
const LARGEST_SPACE: usize = 30;
/// How far from the group a point may be, unless walls close it in.
const REACH: usize = 4;
/// A wall can be attacked if it has no more liberties than this, or fewer outside the room.
const FEW_LIBERTIES: usize = 2;
/// Whoever captures a chain this large has room to live.
const SMALLEST_PREY: usize = 8;

/// The points that bear on a group's life.
#[derive(Clone, Copy)]
pub struct Room {
    position: Position,
    pub owner: Color,
    group: Bitboard,
    /// Where the players may move.
    pub inside: Bitboard,
    /// Stones of either side that live whatever happens here.
    safe: Bitboard,
}

/// A room with all its gaps filled.
#[derive(Clone, Copy)]
pub struct Enclosure {
    pub position: Position,
    pub owner: Color,
    pub inside: Bitboard,
    /// The points beside the inside, and whose stones they have.
    pub rim: ByColor<Bitboard>,
    /// The group is captured once fewer than `fewest` of these points have its stones.
    pub group: Bitboard,
    pub fewest: usize,
    /// An enemy chain whose capture saves the group, if there is one.
    pub prey: Bitboard,
}

impl Room {
    /// There is none that is too large to read.
    pub fn of(position: &Position, owner: Color, group: Bitboard, safe: Bitboard) -> Option<Self> {
        let (safe, enemy) = (safe - group, position.stones(!owner));
        let is_small = |inside: &Bitboard| (*inside & position.empty()).count() <= LARGEST_SPACE;
        let closed_in = Some(group.flood(position.whole() - safe)).filter(is_small);
        let mut inside = closed_in.unwrap_or_else(|| near(position, owner, group, safe));
        for chain in (enemy & safe).components_at(inside.neighbours()) {
            let liberties = position.liberties(chain);
            let eyes = liberties - (position.whole() - enemy).neighbours();
            let is_weak =
                liberties.count() <= FEW_LIBERTIES || (liberties - inside).count() < FEW_LIBERTIES;
            if is_weak && eyes.count() < 2 {
                inside |= chain | liberties;
            }
        }
        // An empty pocket is in play, however deep.
        let pockets = (position.empty() - inside).components_at(inside.neighbours());
        for pocket in pockets.collect::<Vec<_>>() {
            if !(pocket.neighbours() & (position.occupied() - inside)).any() {
                inside |= pocket;
            }
        }
        is_small(&inside).then_some(Self { position: *position, owner, group, inside, safe })
    }

    fn border(&self) -> Bitboard {
        (self.inside.neighbours() & self.position.whole()) - self.inside
    }

    pub fn is_closed(&self) -> bool {
        !(self.border() - self.safe).any()
    }

    pub fn space(&self) -> usize {
        (self.inside & self.position.empty()).count()
    }

    /// With one more line of its gaps in play, where an escape can still be stopped.
    pub fn widened(mut self) -> Self {
        self.inside |= self.border() - self.safe;
        self.inside = self.inside.flood(self.position.occupied() - self.safe);
        self
    }

    pub fn filled_for(&self, favoured: Color) -> Enclosure {
        let Self { position, owner, group, inside, safe } = *self;
        let rim = ByColor::from_fn(|color| {
            let gaps = if color == favoured { self.border() - safe } else { Bitboard::none() };
            (self.border() & safe & position.stones(color)) | gaps
        });
        let loose = (position.stones(!owner) & inside).components();
        let prey = loose.filter(|chain| chain.count() >= SMALLEST_PREY).max_by_key(|it| it.count());
        let (fewest, prey) = (group.count().div_ceil(4), prey.unwrap_or_default());
        Enclosure { position, owner, inside, rim, group, fewest, prey }
    }
}

/// The points that are at most one step further from the group than from the walls.
fn near(position: &Position, owner: Color, group: Bitboard, safe: Bitboard) -> Bitboard {
    let passable = position.whole() - safe;
    let (mut inside, mut near_walls) = (group, safe & position.stones(!owner));
    for step in 1..=REACH {
        if step > 2 {
            near_walls |= position.liberties(near_walls) - group.neighbours();
        }
        inside |= (inside.neighbours() & passable) - near_walls;
        inside = inside.flood(passable & position.occupied());
    }
    inside
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::diagram::{diagram, points};

    #[test]
    fn a_wall_whose_liberties_are_nearly_all_inside_can_be_captured() {
        let game = diagram(
            ". . . . . . . . .
             . . . . . . . . .
             . . . . . . . . .
             . . . . . . . . .
             . . . . . . . . .
             X X X X X . . . .
             O O O O X . . . .
             . O . O . X O . .
             . . . . . X O . .",
        );
        let (group, wall) = (points("A3 B3 C3 D3 B2 D2"), points("F1 F2"));
        let is_in_play = |position: &Position| {
            let room = Room::of(position, Color::White, group, position.occupied()).unwrap();
            (room.inside & wall).any()
        };
        assert!(is_in_play(game.position()));
        assert!(!is_in_play(&game.position().without(points("G1 G2"))));
    }
}
