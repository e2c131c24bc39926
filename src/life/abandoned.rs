//! Large dead groups, which playouts tend to spare.
//!
//! Players do not stop with a wide gap between living groups. So if such a gap lies around a weak
//! group, they took that group for dead.

use super::ownership::Ownership;
use crate::board::{Bitboard, Color};
use crate::rules::Position;

/// A group that its owner keeps this surely is never taken for abandoned.
const SAFE_FROM: f32 = 0.7;
/// More neutral points than a seki or a finished border has.
const WIDE_GAP: usize = 7;

/// A weak group within stronger walls, whose removal leaves a settled board.
pub fn abandoned(position: &Position, ownership: &Ownership) -> Option<Bitboard> {
    let (area, gaps) = (position.size().area(), position.neutral_points());
    let weak = ownership.lost_stones(position, -SAFE_FROM);
    let mut found = Vec::new();
    for color in Color::BOTH {
        let (own, walls) = (position.stones(color), position.stones(!color));
        for region in (position.whole() - walls).components_at(weak & own) {
            let (stones, gap) = (region & own, (region & gaps).count());
            if !(stones - weak).any()
                && region.count() * 2 <= area
                && gap >= WIDE_GAP.max((region & position.territory(color)).count())
                && (gaps.count() - gap) * 10 <= area
                && ownership.of(color, stones) < ownership.of(!color, region.neighbours() & walls)
            {
                found.push((gap, stones));
            }
        }
    }
    found.into_iter().max_by_key(|&(gap, _)| gap).map(|(_, stones)| stones)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::diagram::{diagram, points};

    const WALLED_IN: &str = "
        9 . . . . X . X O .
        8 . O O . X X X O .
        7 . . O . X . X O .
        6 . O O . X X X O .
        5 . . . . X . X O .
        4 X X X X X X X O .
        3 O O O O O O O O .
        2 . . . . . . . . .
        1 . . . . . . . . .";
    const GROUP: &str = "B8 C8 C7 B6 C6";

    /// With White keeping `GROUP` this surely, Black its stones that surely, and the rest safe.
    fn found(text: &str, group: f32, walls: f32) -> Option<Bitboard> {
        let position = *diagram(text).position();
        let owner = |point| match position.color_at(point) {
            _ if (points(GROUP) & Bitboard::single(point)).any() => -group,
            Some(Color::Black) => walls,
            _ => -1.0,
        };
        abandoned(&position, &Ownership::from_fn(position.size(), owner))
    }

    #[test]
    fn a_weak_group_within_stronger_walls_was_given_up() {
        assert_eq!(found(WALLED_IN, 0.4, 0.9), Some(points(GROUP)));
    }

    #[test]
    fn a_safe_group_stays() {
        assert_eq!(found(WALLED_IN, 0.8, 0.9), None);
    }

    #[test]
    fn of_two_weak_groups_the_weaker_was_given_up() {
        let walls = diagram(WALLED_IN).position().stones(Color::Black);
        assert_eq!(found(WALLED_IN, 0.6, 0.5), Some(walls));
    }

    #[test]
    fn nothing_was_given_up_while_the_rest_of_the_board_is_open() {
        let open = WALLED_IN.replace("1 . . . . .", "1 . . . . X");
        assert_eq!(found(&open, 0.4, 0.9), None);
    }
}
