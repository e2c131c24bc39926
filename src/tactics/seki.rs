//! Stones that live because they cannot be approached.

use crate::board::{Bitboard, Color};
use crate::rules::Position;

/// The chains that live only because neither side can take the liberties that they share.
pub fn seki(position: &Position) -> Bitboard {
    let shared = position.neutral_points();
    // Each side takes every shared point that it safely can, and a seki's points are left.
    let mut standoff = shared;
    for color in Color::BOTH {
        let filled = fill_safely(*position, color, shared);
        standoff &= filled.empty();
    }
    let mut seki = Bitboard::none();
    for color in Color::BOTH {
        // Chains that share an eye stand or fall together.
        for group in position.area(color).components_at(standoff.neighbours()) {
            if !has_eye_space(position, color, group & position.empty()) {
                seki |= group & position.stones(color);
            }
        }
    }
    seki
}

/// Whether a group that surrounds these points has two eyes, or room to spare for them.
pub fn has_eye_space(position: &Position, color: Color, eyes: Bitboard) -> bool {
    eyes.count() > 6 || has_two_real_eyes(position, color, eyes)
}

/// Plays `color` on `points` for as long as that does not leave the stone in atari.
fn fill_safely(mut position: Position, color: Color, points: Bitboard) -> Position {
    loop {
        let safe = (points & position.empty()).points().find_map(|point| {
            let next = position.after(color, point.into(), false).ok()?;
            let chain = Bitboard::single(point).flood(next.stones(color));
            (next.liberties(chain).count() > 1).then_some(next)
        });
        match safe {
            Some(next) => position = next,
            None => return position,
        }
    }
}

/// Whether two of these spaces are more than a single point that the opponent can falsify.
fn has_two_real_eyes(position: &Position, color: Color, eyes: Bitboard) -> bool {
    let is_real = |eye: &Bitboard| {
        let sideways = eye.east() | eye.west();
        let diagonals = (sideways.north() | sideways.south()) & position.whole();
        let spoiled = (diagonals & position.stones(!color)).count();
        eye.count() > 1 || spoiled == 0 || (spoiled == 1 && diagonals.count() == 4)
    };
    eyes.components().filter(is_real).count() > 1
}
