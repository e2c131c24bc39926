//! Life, death and seki at the end of a game.

use super::outlook::Ownership;
use crate::board::{Bitboard, Color};
use crate::rules::{Position, Status};
use crate::search::Report;
use crate::tactics::unconditional_area;

/// A chain is dead if its opponent gets it this surely, whoever moves first.
const DEAD_FROM: f32 = 0.2;

/// The status of each stone, from one search with each side to move.
pub fn judge(position: &Position, reports: [&Report; 2]) -> Status {
    let ownership = Ownership::new(&reports);
    let mut dead = ownership.lost_stones(position, DEAD_FROM);
    for color in Color::BOTH {
        let proven = unconditional_area(position, color);
        dead = (dead - proven) | (proven & position.stones(!color));
    }
    Status { dead, seki: seki(&position.without(dead), &ownership) }
}

/// The chains that live only because neither side can take the liberties that they share.
fn seki(position: &Position, ownership: &Ownership) -> Bitboard {
    let shared =
        position.empty() - position.territory(Color::Black) - position.territory(Color::White);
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
            let eyes = group & position.empty();
            let has_own_life = eyes.components().count() > 1
                && has_two_real_eyes(position, color, eyes)
                || eyes.count() > 6;
            if !has_own_life && ownership.of(color, group) > -DEAD_FROM {
                seki |= group & position.stones(color);
            }
        }
    }
    seki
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
