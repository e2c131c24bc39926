//! A problem: its answer, and what becomes of any other first move.

use super::effort::{Budget, Effort};
use super::fate::{Fate, Reading};
use super::fight::{Aim, Fight};
use super::graph::Graph;
use super::reader::Reader;
use super::scout::Scout;
use super::stake::{Stake, Swing};
use crate::board::{Bitboard, Color, Move};
use crate::rules::Position;

/// One part in this many of the effort is for what happens if the opponent moves first.
const FOR_THE_THREAT: u32 = 10;
/// A move of a survey gets one part in this many.
const FOR_EACH_MOVE: u32 = 3;
/// A settled group is the answer to its problem, unless this many points can be had beside it.
const WORTH_A_MOVE: f32 = 5.0;
/// A move is right if it misses no more than a point and this share of what the best one gains.
const TOLERANCE: f32 = 0.1;

/// The answer to a problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub stake: Stake,
    /// Whose stones it is about, and which. Where only points are at stake, there are none.
    pub owner: Color,
    pub stones: Bitboard,
    /// The fate is that of those stones.
    pub reading: Reading,
    /// The points between this and the opponent's moving first, by area.
    pub gain: f32,
}

/// What becomes of one first move.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    /// Whether it solves the problem as well as any move does.
    pub is_right: bool,
    /// It is proved only if the solution is too.
    pub reading: Reading,
    /// The points by which it falls short of the solution.
    pub loss: f32,
}

pub struct Study<'a> {
    pub solution: Solution,
    scout: Scout<'a>,
    effort: Effort,
    reader: Reader<'a>,
    /// Whether it is the fight's own group that is at stake.
    is_about_the_group: bool,
    /// The first player's points after the solution.
    points: f32,
}

impl<'a> Study<'a> {
    /// Takes the position as a problem about the `marked` stones, if any. An empty board is none.
    pub fn new(
        scout: Scout<'a>,
        (position, first): (&Position, Color),
        marked: Bitboard,
        effort: Effort,
    ) -> Option<Self> {
        let (host, watchers) = (&scout.tuning.host, &mut ((), ()));
        let mut budget = Budget::new(effort, host, &mut watchers.0);
        let fight = Fight::of_problem(&scout, (position, first), marked)?;
        let mut reader = Reader::new(&scout, fight.clone(), first);
        let (missed, points_if_missed) = {
            let fight = Fight { barred: Bitboard::none(), ..fight.clone() };
            let mut threat =
                Graph::new(&scout, fight, !first, scout.memory_mb.saturating_mul(1 << 19));
            threat.search(budget.until(1.0 / FOR_THE_THREAT as f32));
            reader.graph.learn_from(&threat);
            (threat.ending(!first), -threat.points())
        };
        let mut reading = reader.read(None, &mut budget);
        let (solved, points) = (reader.graph.ending(first), reader.graph.points());
        let (swing, gain) =
            (Swing::between(&fight, first, &solved, &missed), points - points_if_missed);

        let (group, fate) = (fight.group(), reading.fate);
        let budget = &mut Budget::new(effort.shared_by(FOR_THE_THREAT), host, &mut watchers.1);
        let needs_no_move = match reader.proofs.as_mut().filter(|_| reading.is_proved) {
            Some(proofs) => proofs.reaches(Move::Pass, fate, budget),
            None => {
                fate.is_a_failure(first, fight.owner)
                    || missed.ownership.of(first, group) > 0.8 && !(swing.stones() & group).any()
            }
        };
        let has_other_stake = (swing.stones() - group).count() > 1 || gain >= WORTH_A_MOVE;
        let is_marked = (marked & position.occupied()).any();
        let is_about_the_group =
            fight.aim != Aim::Points && (is_marked || !needs_no_move || !has_other_stake);
        // What is proved of a few stones says nothing of whether another move wins more.
        let in_play = (fight.frame.position.stones(fight.owner) & fight.field) - fight.safe;
        reading.is_proved &= is_marked || (in_play - group).count() < group.count();
        let (stake, owner, stones) = match swing.stake() {
            _ if is_about_the_group => (
                if swing.is_a_race(&fight) { Stake::Race } else { Stake::Life },
                fight.owner,
                group,
            ),
            stake @ (Stake::Race | Stake::Capture) => (stake, !first, swing.captured),
            stake => (stake, first, swing.saved),
        };
        if !is_about_the_group {
            (reading.fate, reading.is_proved) = (reader.graph.fate_of(stones, owner), false);
        }
        let (stones, reading) = (fight.frame.outward_points(stones), outward(&fight, reading));
        let solution = Solution { stake, owner, stones, reading, gain: gain.max(0.0) };
        Some(Self { solution, scout, effort, reader, is_about_the_group, points })
    }

    /// What becomes of a legal first move.
    pub fn attempt(&mut self, mv: Move) -> Attempt {
        let (reading, points) = self.read(mv, self.effort);
        self.grade(reading, points)
    }

    /// Every right first move that it can find, the `asked` ones, and the wrong ones that are most
    /// tempting. The solution is first, and changes if another move proves better.
    pub fn survey(&mut self, asked: &[Move]) -> Vec<Attempt> {
        let (graph, fate) = (&mut self.reader.graph, self.solution.reading.fate);
        graph.start_with(None);
        let mut moves = graph.rivals();
        if let Some(proofs) = self.reader.proofs.as_mut().filter(|_| self.is_about_the_group) {
            let watcher = &mut ();
            let budget = &mut Budget::new(self.effort, &self.scout.tuning.host, watcher);
            let best = proofs.best(&graph.ranking(), true, budget);
            moves.extend(best.filter(|it| it.fate == fate).into_iter().flat_map(|it| it.winning));
        }
        let moves: Vec<_> = moves.into_iter().map(|mv| graph.fight.frame.outward(mv)).collect();
        let mut readings = vec![(self.solution.reading.clone(), self.points)];
        for (place, &mv) in asked.iter().chain(&moves).enumerate() {
            if readings.iter().all(|(reading, _)| reading.line[0] != mv) {
                let parts = if place < asked.len() { 1 } else { FOR_EACH_MOVE };
                readings.push(self.read(mv, self.effort.shared_by(parts)));
            }
        }
        for place in 1..readings.len() {
            if self.is_better(&readings[place], &readings[0]) {
                readings.swap(0, place);
                readings[0].0.is_proved = false;
                self.solution.gain += (readings[0].1 - self.points).max(0.0);
                (self.solution.reading, self.points) = readings[0].clone();
            }
        }
        readings.into_iter().map(|(reading, points)| self.grade(reading, points)).collect()
    }

    /// With the first player's points after it.
    fn read(&mut self, mv: Move, effort: Effort) -> (Reading, f32) {
        if mv == self.solution.reading.line[0] {
            return (self.solution.reading.clone(), self.points);
        }
        let (fight, watcher) = (self.reader.graph.fight.clone(), &mut ());
        let inward = fight.frame.inward(mv.point().into_iter().collect()).first();
        let budget = &mut Budget::new(effort, &self.scout.tuning.host, watcher);
        let mut reading = self.reader.read(Some(inward.map_or(Move::Pass, Move::Place)), budget);
        if !self.is_about_the_group {
            let stones = fight.frame.inward(self.solution.stones);
            reading.fate = self.reader.graph.fate_of(stones, self.solution.owner);
        }
        let Solution { owner, reading: best, .. } = &self.solution;
        reading.is_proved &= best.is_proved;
        let mut too_good = best.fate.better_ones(self.reader.first, *owner);
        if best.is_proved && too_good.any(|fate| fate == reading.fate) {
            reading.fate = best.fate;
        }
        let mut reading = outward(&fight, reading);
        reading.line[0] = mv;
        (reading, self.reader.graph.points())
    }

    /// Whether the first reading is clearly the better one. A guess never beats a proof.
    fn is_better(
        &self,
        (one, its_points): &(Reading, f32),
        (other, points): &(Reading, f32),
    ) -> bool {
        if !self.is_about_the_group {
            return its_points - points > 1.0 + TOLERANCE * self.solution.gain;
        }
        let mut better = other.fate.better_ones(self.reader.first, self.solution.owner);
        // Only a proof tells one ko from another.
        let are_kos = [one.fate, other.fate] == [Fate::Ko, Fate::ApproachKo];
        better.any(|fate| fate == one.fate) && (one.is_proved || !(other.is_proved || are_kos))
    }

    fn grade(&self, reading: Reading, points: f32) -> Attempt {
        let Solution { owner, reading: best, .. } = &self.solution;
        let fails = self.is_about_the_group && reading.fate.is_a_failure(self.reader.first, *owner);
        let attempt = (reading, points);
        let is_right = !fails && !self.is_better(&(best.clone(), self.points), &attempt);
        Attempt { is_right, reading: attempt.0, loss: (self.points - points).max(0.0) }
    }
}

fn outward(fight: &Fight, mut reading: Reading) -> Reading {
    reading.line.iter_mut().for_each(|mv| *mv = fight.frame.outward(*mv));
    reading
}
