//! Life, death and seki at the end of a game.
//!
//! Searches give a first opinion of which stones are dead, and then [`RULES`] correct it where
//! searches are known to go wrong.

use std::time::Duration;

use super::abandoned::abandoned;
use super::outlook::Ownership;
use crate::board::{Bitboard, Color, Move, Size};
use crate::engine::thinking::Thinking;
use crate::rules::{Game, Position, Rules, Status};
use crate::search::{Report, Restriction, Task};
use crate::tactics::{WalledIn, out_of_reach, seki, unconditional_area};

/// From the dead stones so far to the dead stones.
type Rule = fn(&Position, &Ownership, Bitboard) -> Bitboard;

/// Each is surer than those before it, and overrules them.
const RULES: [Rule; 4] = [
    an_abandoned_group_is_dead,
    a_chain_that_cannot_be_approached_lives,
    a_walled_in_group_that_can_be_captured_is_dead,
    proven_life_holds,
];

/// Only a large network or a slow machine reaches this.
pub const JUDGING_TIME: Duration = Duration::from_secs(15);
/// One of the network's visits stands for this many playouts.
const PLAYOUTS_PER_VISIT: u64 = 25;
/// The playouts' say where they share the opinion with a network.
const PLAYOUTS_SHARE: f32 = 0.6;

// How surely a chain's opponent gets it, from -1 to 1.
/// From here on it is dead.
const DEAD_FROM: f32 = 0.2;
/// Within this of zero, its fate is in doubt.
const CLEAR_FROM: f32 = 0.45;
/// Playouts break some sekis, but hardly this often.
const BEYOND_SEKI: f32 = 0.85;

/// The most moves of a fight, and how many of them share the playouts of one full search.
const FIGHT_MOVES: usize = 12;
const MOVES_PER_SEARCH: u64 = 4;

/// For each side's first move.
pub fn judging_playouts(size: Size) -> u64 {
    1_500_000 / size.area().max(81) as u64
}

/// The status of each stone in the game of `thinking`. With `by_both`, one of our own networks and
/// playouts each cover the other's fault: it cannot count a large group's eyes, and they break sekis.
pub fn judge(thinking: &mut Thinking, playouts: u64, by_both: bool) -> Status {
    let position = &thinking.task.game.position().without_ko();
    let searched = Searcher { thinking, by_both }.first_opinion(position, playouts);
    let (ownership, dead) =
        searched.unwrap_or_else(|| (Ownership::unknown(position.size()), Bitboard::none()));
    let dead = RULES.iter().fold(dead, |dead, rule| rule(position, &ownership, dead));
    Status { dead, seki: seki(&position.without(dead)) }
}

fn an_abandoned_group_is_dead(
    position: &Position,
    ownership: &Ownership,
    mut dead: Bitboard,
) -> Bitboard {
    while let Some(stones) = abandoned(&position.without(dead), ownership) {
        dead |= stones;
    }
    dead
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

/// Its answers are `None` once it has been stopped.
struct Searcher<'a, 'think> {
    thinking: &'a mut Thinking<'think>,
    by_both: bool,
}

impl Searcher<'_, '_> {
    /// Who gets each point, whoever moves first, and the stones that this makes dead.
    fn first_opinion(
        &mut self,
        position: &Position,
        playouts: u64,
    ) -> Option<(Ownership, Bitboard)> {
        let games = [self.set_up(position, Color::Black)?, self.set_up(position, Color::White)?];
        let [black, white] = games.each_ref().map(|game| self.search(game, &[], playouts));
        let ownership = Ownership::new(&[&black?, &white?]);
        let mut dead = ownership.lost_stones(position, DEAD_FROM);
        let doubtful = doubtful_stones(position, &ownership) - dead;
        // With more in doubt the game is far from over, and a few moves would settle nothing.
        if doubtful.any() && doubtful.count() * 2 <= position.occupied().count() {
            let [black, white] =
                games.map(|game| self.fight(game, doubtful, playouts / MOVES_PER_SEARCH));
            dead |= Ownership::new(&[&black?, &white?]).lost_stones(position, DEAD_FROM) & doubtful;
        }
        Some((ownership, dead))
    }

    fn is_katago(&self) -> bool {
        self.thinking.task.network.is_some_and(|network| network.knows_the_rules())
    }

    /// A game in which both sides fight for every group. With a hopeless komi only points count.
    /// KataGo's networks have never seen one, so they get the komi that makes it close.
    fn set_up(&mut self, position: &Position, first: Color) -> Option<Game> {
        let mut game = Game::new(position.size(), 1000.0, Rules::SIMPLE);
        game.set_up(*position, first);
        if self.is_katago() {
            game.set_komi(0.0);
            let lead = self.search(&game, &[], 1)?.score_lead * first.sign();
            game.set_komi(f64::from(lead.floor()) + 0.5);
        }
        Some(game)
    }

    fn search(
        &mut self,
        game: &Game,
        restrictions: &[Restriction],
        playouts: u64,
    ) -> Option<Report> {
        let seed = game.turns().len() as u64;
        let task = Task { game, color: game.to_move(), restrictions, seed, ..self.thinking.task };
        let cost = if task.network.is_some() { PLAYOUTS_PER_VISIT } else { 1 };
        let mut report = self.thinking.briefly(task, playouts / cost)?;
        if self.by_both && !self.is_katago() {
            let by_playouts = self.thinking.briefly(Task { network: None, ..task }, playouts)?;
            for (owner, other) in report.ownership.iter_mut().zip(by_playouts.ownership) {
                *owner += PLAYOUTS_SHARE * (other - *owner);
            }
        }
        Some(report)
    }

    /// Plays on around the `doubtful` stones until their fate is clear, and returns the last search.
    /// A search at every move finds the vital points that playouts miss.
    fn fight(&mut self, mut game: Game, doubtful: Bitboard, playouts: u64) -> Option<Report> {
        let start = *game.position();
        loop {
            let nearby = battlefield(game.position(), doubtful).points().map(Move::Place);
            let moves: Vec<Move> = nearby.chain([Move::Pass]).collect();
            let only_nearby =
                |color| Restriction { color, moves: moves.clone(), allow: true, depth: usize::MAX };
            let report = self.search(&game, &Color::BOTH.map(only_nearby), playouts)?;
            let is_clear = !(doubtful_stones(&start, &Ownership::new(&[&report])) & doubtful).any();
            if (is_clear && game.turns().len() >= 2)
                || game.turns().len() == FIGHT_MOVES
                || game.is_over()
                || game.play(report.color, report.candidates[0].mv).is_err()
            {
                return Some(report);
            }
        }
    }
}

fn doubtful_stones(position: &Position, ownership: &Ownership) -> Bitboard {
    ownership.lost_stones(position, -CLEAR_FROM) - ownership.lost_stones(position, CLEAR_FROM)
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
