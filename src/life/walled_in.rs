//! Reading exactly whether a group that is walled in can be captured.
//!
//! Every position that play inside its space can reach is listed, and the attacker's wins are then
//! worked back from the captures. Nobody has a ko threat, as at the end of a game. So this knows
//! every killing shape, and that a bent four in the corner is dead.

use super::table::PositionTable;
use crate::board::{Bitboard, Color, Move, Point, fingerprint};
use crate::rules::Position;

/// The most points that a group may have to play on: its eyes and its outside liberties.
const LARGEST_SPACE: usize = 9;
const MOST_POSITIONS: usize = 40_000;
/// A smaller group may give its stones up and live under them.
const FEWEST_STONES: usize = 6;

/// A group with so little room that it can be read out.
pub struct WalledIn {
    pub color: Color,
    pub stones: Bitboard,
    /// The other points within the walls, with any enemy stones on them.
    pub space: Bitboard,
    /// The enemy chains around it, which are taken to be safe from outside.
    pub walls: Bitboard,
}

impl WalledIn {
    pub fn all(position: &Position, color: Color) -> Vec<Self> {
        let own = position.stones(color);
        let eyes = (position.whole() - own).components().filter(|it| it.count() <= LARGEST_SPACE);
        let within = eyes.fold(own | position.empty(), |all, eye| all | eye);
        let describe = |body: Bitboard| {
            let outside = position.stones(!color) - body;
            let walls = (body.neighbours() & outside).flood(outside);
            Self { color, stones: body & own, space: body - own, walls }
        };
        let is_small =
            |it: &Self| it.space.count() <= LARGEST_SPACE && it.stones.count() >= FEWEST_STONES;
        within.components_at(own).map(describe).filter(is_small).collect()
    }

    /// Whether its largest chain is captured even if its owner moves first.
    pub fn is_dead(&self, position: &Position) -> bool {
        let largest = self.stones.components().max_by_key(|chain| chain.count());
        let replies = largest.and_then(|chain| self.explore(position.without_ko(), chain.first()?));
        let Some(replies) = replies else { return false };
        let mut is_lost = vec![false; replies.len()];
        loop {
            let mut has_changed = false;
            for (number, (mover, next)) in replies.iter().enumerate().rev() {
                let loses = |next: &Next| match *next {
                    Next::Captured => true,
                    Next::BrokeOut => false,
                    Next::Position(number) => is_lost[number],
                };
                let is_forced = if *mover == self.color {
                    next.iter().all(loses)
                } else {
                    next.iter().any(loses)
                };
                has_changed |= is_forced && !is_lost[number];
                is_lost[number] = is_forced;
            }
            if is_lost[0] || !has_changed {
                return is_lost[0];
            }
        }
    }

    /// For each position, its mover and where each move leads. There is no list if it is too long.
    fn explore(&self, start: Position, target: Point) -> Option<Vec<(Color, Vec<Next>)>> {
        let (mut positions, mut replies) = (vec![(start, self.color)], Vec::new());
        let mut numbers = PositionTable::default();
        while let Some(&(position, mover)) = positions.get(replies.len()) {
            let mut points = (self.stones | self.space) & position.empty();
            if mover == self.color {
                let walls = position.stones(!mover).components_at(self.walls);
                for liberties in
                    walls.map(|wall| position.liberties(wall)).filter(|it| it.count() == 1)
                {
                    points |= liberties;
                }
            }
            let moves = points.points().map(Move::Place).chain([Move::Pass]);
            let follow = |next: Position| {
                if next.color_at(target).is_none() {
                    return Next::Captured;
                }
                if (self.walls & next.empty()).any() {
                    return Next::BrokeOut;
                }
                let sets = [next.stones(mover), next.stones(!mover), next.ko(!mover)];
                Next::Position(*numbers.entry(fingerprint(&sets, &[mover as u64])).or_insert_with(
                    || {
                        positions.push((next, !mover));
                        positions.len() - 1
                    },
                ))
            };
            let next = moves.filter_map(|mv| position.after(mover, mv, false).ok()).map(follow);
            replies.push((mover, next.collect()));
            if positions.len() > MOST_POSITIONS {
                return None;
            }
        }
        Some(replies)
    }
}

enum Next {
    Captured,
    /// The group has captured a part of its walls.
    BrokeOut,
    Position(usize),
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::diagram::diagram;

    /// Whether White is dead with these three rows of five points inside a thick group.
    fn is_dead(rows: [&str; 3]) -> bool {
        let inner = rows.map(|row| format!("{row} O X .\n")).concat();
        let walls = ". . . . . . . .\n. . . . . . . .\nX X X X X X X .\nO O O O O O X .\n";
        let game = diagram(&format!("{walls}O O O O O O X .\n{inner}"));
        let [group] = &WalledIn::all(game.position(), Color::White)[..] else { panic!("{rows:?}") };
        group.is_dead(game.position())
    }

    #[test]
    fn killing_shapes_with_their_vital_point_taken_are_dead() {
        for rows in [
            ["O O O O O", "O . X . O", "O O O O O"],
            ["O O O O O", "O . . O O", "O . . O O"],
            ["O . . O O", "O . X . O", "O O O O O"],
            ["O . . O O", "O . X . O", "O O . O O"],
            ["O O O O O", ". O O O O", "X X X . O"],
        ] {
            assert!(is_dead(rows), "{rows:?}");
        }
    }

    #[test]
    fn a_group_that_moves_first_and_lives_or_is_in_seki_is_not_dead() {
        for rows in [
            ["O . . O O", "O . . . O", "O O O O O"],
            ["O O O O O", "O . X . .", "O O O O O"],
            ["O O O O O", ". X X X .", "O O O O O"],
            ["O . . . O", "O . X . O", "O O O O O"],
            ["O O O O O", "O . O . O", "O O O O O"],
        ] {
            assert!(!is_dead(rows), "{rows:?}");
        }
    }
}
