//! Which stones are dead when a game ends.
//!
//! A network takes a first look. The exact solver then settles every group that it can, whatever
//! the network says, and the reader takes the largest of those that are still in doubt.

use super::effort::{Budget, Effort};
use super::enclosure::Room;
use super::exact::{self, Contest};
use super::facts::{SOLVER_BYTES, ShutIn, settled_stones};
use super::fate::Fate;
use super::fight::{Fight, groups};
use super::reader::Reader;
use super::scout::{Impression, Scout};
use crate::board::{Bitboard, Color};
use crate::rules::Position;
use crate::search::Watcher;
use crate::tactics::unconditional_area;

// How surely a chain's owner keeps it, from -1 to 1.
/// Below this with its owner first, it is dead.
const DEAD_BELOW: f32 = -0.2;
/// A network is seldom this sure and wrong, but for the groups that the exact solver settles.
const BEYOND_DOUBT: f32 = 0.75;

const POSITIONS_PER_PROOF: u64 = 8000;
/// What all the proofs may take, in evaluations' worth.
const FOR_PROOFS: u64 = 200;
const MOST_READINGS: usize = 3;
/// More neutral points than a seki or a finished border has.
const WIDE_GAP: usize = 7;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judgement {
    pub dead: Bitboard,
    /// The groups whose life depends on who moves first, with their owners.
    pub unsettled: Vec<(Color, Bitboard)>,
}

struct Judge<'a> {
    position: &'a Position,
    impression: Impression,
    dead: Bitboard,
    unsettled: Bitboard,
    /// The stones whose status is beyond the network's say.
    proved: Bitboard,
}

impl Scout<'_> {
    /// The effort is for the reader.
    pub fn judge(
        &self,
        position: &Position,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Judgement {
        let position = &position.without_ko();
        let mut judge = Judge::new(position, self.look_closely(position));
        judge.prove(&mut Budget::new(Effort::evaluations(FOR_PROOFS), &self.tuning.host, watcher));
        judge.read(self, effort, watcher);
        judge.remove_abandoned_groups();
        for color in Color::BOTH {
            let area = unconditional_area(position, color);
            judge.settle(area & position.stones(!color), area & position.stones(color));
        }
        Judgement { dead: judge.dead, unsettled: judge.unsettled_groups() }
    }
}

impl<'a> Judge<'a> {
    fn new(position: &'a Position, impression: Impression) -> Self {
        let (mut dead, mut unsettled) = (Bitboard::none(), Bitboard::none());
        for (color, chain) in position.chains() {
            let [second, first] = impression.range(color, chain);
            if first < DEAD_BELOW {
                dead |= chain;
            } else if second < DEAD_BELOW {
                unsettled |= chain;
            }
        }
        Self { position, impression, dead, unsettled, proved: Bitboard::none() }
    }

    fn settle(&mut self, dead: Bitboard, alive: Bitboard) {
        self.dead = (self.dead - alive) | dead;
        self.unsettled -= dead | alive;
        self.proved |= dead | alive;
    }

    fn prove(&mut self, budget: &mut Budget) {
        let (position, settled) = (self.position, settled_stones(self.position) - self.dead);
        let mut groups = ShutIn::all(position, settled);
        groups.sort_by_key(|it| std::cmp::Reverse(it.stones.count()));
        let shut_in = groups.iter().fold(Bitboard::none(), |all, it| all | it.stones);
        let trusted = Color::BOTH.map(|color| self.impression.safe_stones(position, color));
        let trusted = (trusted[0] | trusted[1]) - shut_in;
        for group in groups.iter().filter(|it| it.stones.any()) {
            if !(group.stones & self.proved).any() {
                let safe = group.stronger_stones(position, settled) | trusted;
                self.prove_group(group, safe, budget);
            }
        }
    }

    fn prove_group(&mut self, group: &ShutIn, safe: Bitboard, budget: &mut Budget) {
        let (position, owner) = (self.position, group.owner);
        let mut dies = |stones: Bitboard, first: Color, favoured: Color| {
            let room = Room::of(position, owner, stones, safe).filter(|_| !budget.is_spent())?;
            let room = if favoured == owner { room.widened() } else { room };
            let contest = Contest::to_kill_without_threats(first, owner);
            let mut solver = exact::solver(&room.filled_for(favoured), SOLVER_BYTES);
            Some(solver.wins(contest, &[], POSITIONS_PER_PROOF, budget)? != (first == owner))
        };
        let enemy = position.stones(!owner);
        let around = (group.stones.neighbours() & enemy).flood(enemy);
        let is_plain = !(group.stones - self.dead).any() && !(around & self.dead).any();
        // Walls that seem dead themselves are believed only against a group that circles them.
        let has_sound_walls = !(around & safe & self.dead).any() || group.stones.count() >= 12;
        let fate = dies(group.stones, owner, owner);
        log::debug!("{owner} at {:?} dies though first: {fate:?}", group.stones.first());
        if fate == Some(true) {
            if is_plain || has_sound_walls {
                let chains = around.components().filter(|chain| chain.count() > 1);
                let walls = chains.fold(Bitboard::none(), |all, chain| all | chain);
                self.settle(group.stones, walls - self.proved);
            }
            return;
        }
        for chain in (group.stones & (self.dead | self.unsettled)).components() {
            if dies(chain, !owner, !owner) == Some(false) {
                self.settle(Bitboard::none(), chain);
            }
        }
    }

    fn read(&mut self, scout: &Scout, effort: Effort, watcher: &mut dyn Watcher) {
        let doubtful = self.doubtful_groups();
        for &(owner, group) in &doubtful {
            if watcher.should_stop() {
                return;
            }
            let fight = Fight::of_group(self.position, group, &self.impression);
            let effort = effort.shared_by(doubtful.len().max(2) as u32);
            let budget = &mut Budget::new(effort, &scout.tuning.host, watcher);
            let fate = Reader::new(scout, fight, owner).read(None, budget).fate;
            let range = self.impression.range(owner, group);
            log::debug!("{owner} at {:?}, {range:.2?}: {fate:?}", group.first());
            if fate == Fate::Dies {
                (self.dead, self.unsettled) = (self.dead | group, self.unsettled - group);
            } else {
                (self.dead, self.unsettled) =
                    (self.dead - group, self.unsettled | (self.dead & group));
            }
        }
    }

    /// The largest, with their owners. There are none while the board is still open.
    fn doubtful_groups(&self) -> Vec<(Color, Bitboard)> {
        let Self { position, impression, proved, .. } = self;
        let of_color = |color| {
            groups(position, color, impression).into_iter().map(move |it| (color, it - *proved))
        };
        let mut found: Vec<_> = Color::BOTH.into_iter().flat_map(of_color).collect();
        found.retain(|&(color, group)| {
            group.any() && impression.share(color, group, color).abs() < BEYOND_DOUBT
        });
        found.sort_by_key(|(_, group)| std::cmp::Reverse(group.count()));
        let is_opening = position.occupied().count() * 8 < position.size().area()
            && !found.iter().any(|&(_, group)| (group & self.dead).any());
        found.truncate(if is_opening { 0 } else { MOST_READINGS });
        found
    }

    fn unsettled_groups(&self) -> Vec<(Color, Bitboard)> {
        let of_color = |color| {
            let groups = groups(self.position, color, &self.impression).into_iter();
            groups.map(move |it| (color, it & self.unsettled)).filter(|(_, it)| it.any())
        };
        Color::BOTH.into_iter().flat_map(of_color).collect()
    }

    /// Players do not stop with a wide gap between living groups. So if such a gap lies around an
    /// unsettled group on a board that is otherwise closed, they took that group for dead.
    fn remove_abandoned_groups(&mut self) {
        for (color, group) in self.unsettled_groups() {
            let cleared = self.position.without(self.dead);
            let (gap, rest) = {
                let gaps = [cleared, cleared.without(group)].map(|it| it.neutral_points().count());
                (gaps[0].saturating_sub(gaps[1]), gaps[1])
            };
            let eyes = group.flood(cleared.territory(color)) - group;
            if gap >= WIDE_GAP.max(eyes.count()) && rest * 10 <= cleared.size().area() {
                self.dead |= group;
            }
        }
    }
}
