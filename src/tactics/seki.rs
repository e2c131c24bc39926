//! Stones that live because they cannot be approached.

use crate::board::{Bitboard, Color, Point};
use crate::rules::Position;

/// The most stones that can be given up inside an eye to kill it.
const LARGEST_SACRIFICE: usize = 6;

/// Those `suspects` that are left when every chain of them that can be approached is taken off.
pub fn out_of_reach(mut position: Position, suspects: Bitboard) -> Bitboard {
    loop {
        let reachable = position.chains().find(|&(color, chain)| {
            (chain & suspects).any() && !is_unapproachable(&position, !color, chain)
        });
        match reachable {
            Some((_, chain)) => position = position.without(chain),
            None => return suspects & position.occupied(),
        }
    }
}

/// Whether `attacker` can play on `point` without being in atari, if need be after connecting
/// elsewhere than on the points of `shared`.
fn can_prepare(mut position: Position, attacker: Color, point: Point, shared: Bitboard) -> bool {
    loop {
        let Ok(next) = position.after(attacker, point.into(), false) else { return false };
        let liberties = next.liberties(Bitboard::single(point).flood(next.stones(attacker)));
        if liberties.count() > 1 {
            return true;
        }
        let connection = (liberties - shared).first();
        match connection.map(|at| position.after(attacker, at.into(), false)) {
            Some(Ok(connected)) => position = connected,
            _ => return false,
        }
    }
}

/// Whether `attacker` can take no liberty of `chain`: not safely, not by throwing a stone in, and
/// not by building a killing shape.
fn is_unapproachable(position: &Position, attacker: Color, chain: Bitboard) -> bool {
    let liberties = position.liberties(chain);
    let stones_risked = |point: Point| {
        let next = position.after(attacker, point.into(), false).ok()?;
        Some(Bitboard::single(point).flood(next.stones(attacker)).count())
    };
    let risks: Vec<_> = liberties.points().map(stones_risked).collect();
    risks.len() > 1
        && !liberties.points().any(|point| can_prepare(*position, attacker, point, liberties))
        && !risks.contains(&Some(1))
        && risks.iter().any(|risk| risk.is_none_or(|stones| stones > LARGEST_SACRIFICE))
}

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
            let eyes = group & position.empty();
            let has_own_life = eyes.components().count() > 1
                && has_two_real_eyes(position, color, eyes)
                || eyes.count() > 6;
            if !has_own_life {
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
