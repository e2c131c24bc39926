//! Life, death and seki at the end of a game.
//!
//! A group is dead if it dies though its owner moves first. A network or playouts give a first
//! opinion of that, and then [`RULES`] correct it where they are known to go wrong.

use std::time::Duration;

use super::abandoned::abandoned;
use super::fate::Fate;
use super::fight::{Fight, groups};
use super::ownership::Ownership;
use super::reader::Effort;
use super::scout::{Impression, Scout};
use super::walled_in::WalledIn;
use crate::board::{Bitboard, Color, Size};
use crate::network::service::Knowledge;
use crate::rules::{Game, Position, Rules, Status};
use crate::search::{Task, Thinking};
use crate::tactics::{out_of_reach, seki, unconditional_area};

/// From the dead stones so far to the dead stones.
type Rule = fn(&Position, &Ownership, Bitboard) -> Bitboard;

/// Each is surer than those before it, and overrules them.
const RULES: [Rule; 3] = [
    a_chain_that_cannot_be_approached_lives,
    a_walled_in_group_that_can_be_captured_is_dead,
    proven_life_holds,
];

/// Only a large network or a slow machine reaches this.
pub const JUDGING_TIME: Duration = Duration::from_secs(15);
/// A reading looks at one position for this many of [`judging_playouts`].
const PLAYOUTS_PER_EVALUATION: u64 = 25;
const MOST_READINGS: usize = 8;

// How surely a chain's opponent gets it, from -1 to 1.
/// From here on it is dead.
const DEAD_FROM: f32 = 0.2;
/// Within this of zero, its fate is in doubt.
const CLEAR_FROM: f32 = 0.45;
/// Playouts break some sekis, but hardly this often.
const BEYOND_SEKI: f32 = 0.85;

/// A network is seldom this sure and wrong, so the group is not read out.
const BEYOND_DOUBT: f32 = 0.9;

/// For each side's first move.
pub fn judging_playouts(size: Size) -> u64 {
    1_500_000 / size.area().max(81) as u64
}

/// The status of each stone in the game of `thinking`.
pub fn judge(thinking: &mut Thinking, playouts: u64) -> Status {
    let position = &thinking.task.game.position().without_ko();
    let searched = match thinking.task.network {
        Some(network) => {
            let service = &thinking.service().clone();
            let scout = Scout { service, network, tuning: thinking.task.tuning };
            Some(by_reading(thinking, &scout, position, playouts / PLAYOUTS_PER_EVALUATION))
        }
        None => by_playouts(thinking, position, playouts),
    };
    let (ownership, dead) =
        searched.unwrap_or_else(|| (Ownership::unknown(position.size()), Bitboard::none()));
    let dead = RULES.iter().fold(dead, |dead, rule| rule(position, &ownership, dead));
    Status { dead, seki: seki(&position.without(dead)) }
}

fn a_chain_that_cannot_be_approached_lives(
    position: &Position,
    ownership: &Ownership,
    dead: Bitboard,
) -> Bitboard {
    dead - out_of_reach(position.without(ownership.lost_stones(position, BEYOND_SEKI)), dead)
}

fn a_walled_in_group_that_can_be_captured_is_dead(
    position: &Position,
    ownership: &Ownership,
    mut dead: Bitboard,
) -> Bitboard {
    let weak = ownership.lost_stones(position, -CLEAR_FROM);
    for group in Color::BOTH.into_iter().flat_map(|color| WalledIn::all(position, color)) {
        if !(group.walls & (weak | dead)).any() && group.is_dead(position) {
            dead = (dead - group.space) | group.stones;
        }
    }
    dead
}

fn proven_life_holds(position: &Position, _: &Ownership, dead: Bitboard) -> Bitboard {
    Color::BOTH.into_iter().fold(dead, |dead, color| {
        let proven = unconditional_area(position, color);
        (dead - proven) | (proven & position.stones(!color))
    })
}

/// Who gets each point, and the dead stones. The largest groups in doubt are read out.
fn by_reading(
    thinking: &mut Thinking,
    scout: &Scout,
    position: &Position,
    evaluations: u64,
) -> (Ownership, Bitboard) {
    let impression =
        scout.look(position, if Knowledge::of(scout.network).steady_ownership { 1 } else { 4 });
    let at =
        |point| impression.range(Color::Black, Bitboard::single(point)).iter().sum::<f32>() / 2.0;
    let (ownership, mut dead) = (Ownership::from_fn(position.size(), at), Bitboard::none());
    for (color, chain) in position.chains() {
        if impression.share(color, chain, color) < -DEAD_FROM {
            dead |= chain;
        }
    }
    for (owner, group) in doubtful_groups(position, &impression) {
        let effort = Effort { evaluations: Some(evaluations), time: thinking.time_for_one() };
        if thinking.watcher().should_stop() || effort.time.is_some_and(|time| time.is_zero()) {
            break;
        }
        let fight = Fight::of_group(position, group, &impression);
        let fate = scout.read(&fight, owner, effort, thinking.watcher()).fate;
        dead = if fate == Fate::Dies { dead | group } else { dead - group };
    }
    (ownership, dead)
}

/// With their owners. There are none while the board is so open that most stones are in doubt.
fn doubtful_groups(position: &Position, impression: &Impression) -> Vec<(Color, Bitboard)> {
    let of_color =
        |color| groups(position, color, impression).into_iter().map(move |it| (color, it));
    let mut found: Vec<_> = Color::BOTH.into_iter().flat_map(of_color).collect();
    found.retain(|&(color, group)| {
        let [second, first] = impression.range(color, group);
        first.min(second) < BEYOND_DOUBT && first.max(second) > -BEYOND_DOUBT
    });
    found.sort_by_key(|(_, group)| std::cmp::Reverse(group.count()));
    let is_opening = position.occupied().count() * 8 < position.size().area()
        && found.iter().all(|&(color, group)| impression.share(color, group, color) > 0.0);
    found.truncate(if is_opening { 0 } else { MOST_READINGS });
    found
}

/// The same from a search with each side first. There is nothing if it is stopped.
fn by_playouts(
    thinking: &mut Thinking,
    position: &Position,
    playouts: u64,
) -> Option<(Ownership, Bitboard)> {
    let [black, white] = Color::BOTH.map(|color| {
        // With a hopeless komi only points count, so both sides fight for every group.
        let mut game = Game::new(position.size(), 1000.0, Rules::SIMPLE);
        game.set_up(*position, color);
        thinking.briefly(Task { game: &game, color, ..thinking.task }, playouts)
    });
    let ownership = Ownership::new(position.size(), &[&black?, &white?]);
    let mut dead = ownership.lost_stones(position, DEAD_FROM);
    while let Some(stones) = abandoned(&position.without(dead), &ownership) {
        dead |= stones;
    }
    Some((ownership, dead))
}
