//! Which stones are dead when a game ends.
//!
//! A network takes a first look. The exact solver then settles every group that it can, whatever
//! the network says, and the reader takes the largest of those that are still in doubt.

use super::effort::{Budget, Effort};
use super::enclosure::Room;
use super::exact::{self, Contest};
use super::facts::{LARGE_GROUP, ShutIn, settled_stones};
use super::fate::Fate;
use super::fight::{Fight, SMALLEST_LIFE, groups};
use super::reader::Reader;
use super::scout::{Impression, Scout};
use crate::board::{Bitboard, Color};
use crate::rules::Position;
use crate::search::Watcher;
use crate::tactics::{seki, unconditional_area};

// How surely a chain's owner keeps it, from -1 to 1.
/// Below this with its owner first, it is dead.
const DEAD_BELOW: f32 = -0.2;
/// A network is seldom this sure and wrong, but for the groups that the exact solver settles.
const BEYOND_DOUBT: f32 = 0.75;

/// For a proof about any group that is shut in, and about one with too little room to be sure of.
const POSITIONS_PER_PROOF: [u64; 2] = [5000, 150_000];
/// What all the proofs may take, in evaluations' worth.
const FOR_PROOFS: u64 = 600;
const MOST_READINGS: usize = 3;
/// More neutral points than lie around a connection, and than a seki or a finished border has.
const GAPS: [usize; 2] = [3, 7];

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
        let budget = &mut Budget::new(Effort::evaluations(FOR_PROOFS), &self.tuning.host, watcher);
        judge.prove(self.memory_mb.saturating_mul(1 << 20), budget);
        judge.read(self, effort, watcher);
        judge.remove_abandoned_groups();
        judge.spare_killers();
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

    fn prove(&mut self, bytes: usize, budget: &mut Budget) {
        let (position, settled) = (self.position, settled_stones(self.position) - self.dead);
        let roomy = settled_stones(&position.without(self.dead));
        let mut groups = ShutIn::all(position, settled);
        // The largest come first, since their fate is that of the stones in their eyes.
        groups.sort_by_key(|it| std::cmp::Reverse(it.stones.count()));
        let cramped = groups.iter().fold(Bitboard::none(), |all, it| all | it.stones) - roomy;
        let [black, white] = Color::BOTH.map(|color| self.impression.safe_stones(position, color));
        for group in &groups {
            if !(group.stones & self.proved).any() {
                let safe = group.stronger_stones(position, settled) | ((black | white) - cramped);
                let most = POSITIONS_PER_PROOF[usize::from(!(group.stones & roomy).any())];
                self.prove_group(group, safe - (self.dead & self.proved), (most, bytes), budget);
            }
        }
    }

    fn prove_group(
        &mut self,
        group: &ShutIn,
        safe: Bitboard,
        (most_positions, bytes): (u64, usize),
        budget: &mut Budget,
    ) {
        let (position, owner) = (self.position, group.owner);
        let mut dies = |stones: Bitboard, [first, favoured]: [Color; 2], most: u64| {
            let room = Room::of(position, owner, stones, safe).filter(|_| !budget.is_spent())?;
            let room = if favoured == owner { room.widened() } else { room };
            let contest = Contest::to_kill_without_threats(first, owner);
            let mut solver = exact::solver(&room.filled_for(favoured), bytes);
            Some(solver.wins(contest, &[], most, budget)? != (first == owner))
        };
        let enemy = position.stones(!owner);
        let around = (group.stones.neighbours() & enemy).flood(enemy);
        let is_large = group.stones.count() >= LARGE_GROUP;
        let seems_dead = !(group.stones - self.dead).any();
        // A small group that dead stones can capture is a sacrifice that kills them.
        let may_die = if (around & self.dead).any() {
            is_large || (around & self.dead).count() < group.stones.count()
        } else {
            !seems_dead
        };
        if may_die && dies(group.stones, [owner; 2], most_positions) == Some(true) {
            return self.settle(group.stones, around - self.proved);
        }
        let doomed = group.stones & self.dead;
        let has_shape = doomed.count() >= SMALLEST_LIFE;
        if has_shape && dies(doomed, [owner, !owner], most_positions / 4) == Some(false) {
            (self.dead, self.unsettled) = (self.dead - doomed, self.unsettled | doomed);
        }
        for chain in (group.stones & (self.dead | self.unsettled)).components() {
            if dies(chain, [!owner; 2], 2 * POSITIONS_PER_PROOF[0]) == Some(false) {
                self.settle(Bitboard::none(), chain);
            }
        }
    }

    /// Two chains that touch cannot both be dead, if one has nothing else to die of.
    fn spare_killers(&mut self) {
        let position = self.position;
        for (color, chain) in position.chains() {
            let enemy = position.stones(!color);
            let around = (chain.neighbours() & enemy).flood(enemy);
            let share = |color, stones| self.impression.share(color, stones, color);
            if (chain & (self.dead - self.proved)).any()
                && around.any()
                && !(around - self.dead).any()
                && share(color, chain) > share(!color, around)
            {
                self.dead -= chain;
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
        // A reader that must fight on breaks a seki sooner than it finds a flaw in one.
        let known = *proved | (seki(&position.without(self.dead)) - self.unsettled);
        let of_color = |color| {
            groups(position, color, impression).into_iter().map(move |it| (color, it - known))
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
            let is_abandoned = if group.count() < SMALLEST_LIFE {
                let is_favoured = self.impression.range(color, group).iter().sum::<f32>() > 0.0;
                gap >= GAPS[usize::from(is_favoured)].max(eyes.count())
            } else {
                // Its own eye space is no gap, though it may still be open.
                let beside = cleared.liberties(cleared.stones(!color)) & cleared.neutral_points();
                let faced = beside & cleared.liberties(group).flood(cleared.empty());
                faced.count().min(gap) >= GAPS[1].max(eyes.count())
            };
            if is_abandoned && rest * 10 <= cleared.size().area() {
                self.dead |= group;
            }
        }
    }
}
