//! Life, death and seki at the end of a game.

use super::abandoned::abandoned;
use super::outlook::Ownership;
use crate::board::{Bitboard, Color, Move, Point, Symmetry};
use crate::rules::{Game, Position, Rules, Status};
use crate::search::{Report, Restriction};
use crate::tactics::unconditional_area;

/// A chain is dead if its opponent gets it this surely, whoever moves first.
const DEAD_FROM: f32 = 0.2;
/// A chain that its owner keeps less surely than this is fought over before it is called alive.
const CLEAR_FROM: f32 = 0.45;
/// Playouts break some sekis, but hardly this often.
const BEYOND_SEKI: f32 = 0.85;
/// The most stones that can be given up inside an eye to kill it.
const LARGEST_SACRIFICE: usize = 6;
/// The most moves of a fight, and how many of them share the playouts of one full search.
const FIGHT_MOVES: usize = 12;
const MOVES_PER_SEARCH: u64 = 4;
/// The playouts' say in a judgement that the network shares.
const PLAYOUTS_SHARE: f32 = 0.6;

/// Searches a game for the player to move, under restrictions, with this many playouts.
pub type Searcher<'a> = dyn FnMut(&Game, &[Restriction], u64) -> Report + 'a;

/// The status of each stone, from searches with each side to move.
pub fn judge(position: &Position, playouts: u64, search: &mut Searcher) -> Status {
    let games = Color::BOTH.map(|first| {
        // With a hopeless komi only points count, so both sides fight for every group.
        let mut game = Game::new(position.size(), 1000.0, Rules::SIMPLE);
        game.set_up(*position, first);
        game
    });
    let reports = games.each_ref().map(|game| search(game, &[], playouts));
    let ownership = Ownership::new(&reports.each_ref());
    let mut dead = ownership.lost_stones(position, DEAD_FROM);

    let doubtful = doubtful_stones(position, &ownership) - dead;
    // With more in doubt the game is far from over, and a few moves would settle nothing.
    if doubtful.any() && doubtful.count() * 2 <= position.occupied().count() {
        let ends = games.map(|game| fight(game, doubtful, playouts / MOVES_PER_SEARCH, search));
        let lost = Ownership::new(&ends.each_ref()).lost_stones(position, DEAD_FROM);
        dead |= lost & doubtful;
    }
    while let Some(stones) = abandoned(&position.without(dead), &ownership) {
        dead |= stones;
    }
    let cleared = position.without(ownership.lost_stones(position, BEYOND_SEKI));
    dead -= out_of_reach(cleared, dead);
    for (inside, around) in bent_fours(position, dead) {
        dead = (dead - inside) | around;
    }
    for color in Color::BOTH {
        let proven = unconditional_area(position, color);
        dead = (dead - proven) | (proven & position.stones(!color));
    }
    Status { dead, seki: seki(&position.without(dead)) }
}

/// The network's report with both searches' ownership. The network cannot count a large group's
/// eyes, and playouts break sekis, so each covers the other's fault.
pub fn blend(mut by_network: Report, by_playouts: &Report) -> Report {
    for (owner, other) in by_network.ownership.iter_mut().zip(&by_playouts.ownership) {
        *owner += PLAYOUTS_SHARE * (other - *owner);
    }
    by_network
}

fn doubtful_stones(position: &Position, ownership: &Ownership) -> Bitboard {
    ownership.lost_stones(position, -CLEAR_FROM) - ownership.lost_stones(position, CLEAR_FROM)
}

/// Plays on around the `doubtful` stones until their fate is clear, and returns the last search.
/// A search at every move finds the vital points that playouts miss.
fn fight(mut game: Game, doubtful: Bitboard, playouts: u64, search: &mut Searcher) -> Report {
    let start = *game.position();
    loop {
        let moves: Vec<Move> = battlefield(game.position(), doubtful)
            .points()
            .map(Move::Place)
            .chain([Move::Pass])
            .collect();
        let nearby = Color::BOTH.map(|color| Restriction {
            color,
            moves: moves.clone(),
            allow: true,
            depth: usize::MAX,
        });
        let report = search(&game, &nearby, playouts);
        let is_clear = !(doubtful_stones(&start, &Ownership::new(&[&report])) & doubtful).any();
        if (is_clear && game.turns().len() >= 2)
            || game.turns().len() == FIGHT_MOVES
            || game.is_over()
            || game.play(report.color, report.candidates[0].mv).is_err()
        {
            return report;
        }
    }
}

/// These points, the chains beside them that are short of liberties, and the empty points near.
fn battlefield(position: &Position, points: Bitboard) -> Bitboard {
    let mut field = points;
    for (_, chain) in position.chains() {
        if (chain & points.neighbours()).any() && position.liberties(chain).count() <= 3 {
            field |= chain;
        }
    }
    for _ in 0..2 {
        field |= position.liberties(field);
    }
    field
}

/// Those `suspects` that are left when every chain of them that can be approached is taken off.
fn out_of_reach(mut position: Position, suspects: Bitboard) -> Bitboard {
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

/// Each three stones that can become a bent four in the corner, with the eyeless stones around
/// them. It looks like a seki, but the attacker alone can start the ko, and first removes every
/// threat.
fn bent_fours(position: &Position, dead: Bitboard) -> Vec<(Bitboard, Bitboard)> {
    let size = position.size();
    let mut found = Vec::new();
    for symmetry in Symmetry::all().filter(|_| size.side() > 3) {
        let bend = [(0, 0), (1, 0), (2, 0), (0, 1)];
        let bend = bend.map(|(column, row)| symmetry.apply(Point::new(column, row), size));
        let Some(attacker) = position.color_at(bend[0]) else { continue };
        let inside = Bitboard::single(bend[0]).flood(position.stones(attacker));
        let around =
            (inside.neighbours() & position.stones(!attacker)).flood(position.stones(!attacker));
        let cleared = position.without(dead - inside - around);
        let liberties = cleared.liberties(inside);
        let missing = bend.into_iter().collect::<Bitboard>() - inside;
        if inside.count() == 3
            && liberties.count() == 2
            && missing.count() == 1
            && liberties & missing == missing
            && cleared.liberties(around) == liberties
        {
            found.push((inside, around));
        }
    }
    found
}

/// The chains that live only because neither side can take the liberties that they share.
fn seki(position: &Position) -> Bitboard {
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
