//! Reading out one group's life, with a network.
//!
//! The game's search cannot do this: it plays wherever the points are, and to it a ko is won or
//! lost. So this one has an aim and a graph of its own. Where the group has little room, a proof
//! without the network then checks its answer.

mod enclosure;
mod fight;
mod graph;
mod proof;
mod scout;

pub use fight::{Fight, groups};
pub use scout::{Impression, Scout};

use std::time::Duration;

use super::{Stopwatch, Watcher};
use crate::board::{Color, Move, with_geometry};
use enclosure::Enclosure;
use graph::Graph;

/// Between these, a group's chance of life counts as a ko.
const DEAD_BELOW: f32 = 0.3;
const ALIVE_ABOVE: f32 = 0.7;

/// The shares of the effort after which the proof begins, and is given up.
const PROOF_SHARES: [f32; 2] = [0.2, 0.7];
/// A proof looks at about this many positions in the time of one evaluation.
const POSITIONS_PER_EVALUATION: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Lives,
    Seki,
    Ko,
    Dies,
}

/// What happens to a group with best play.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub fate: Fate,
    /// It starts with the first player's move, or pass, and the players take turns.
    pub line: Vec<Move>,
}

/// It reads until either is spent.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub evaluations: Option<u64>,
    pub time: Option<Duration>,
}

impl Effort {
    /// That of one of several readings.
    pub fn shared_by(self, readings: u32) -> Self {
        Self {
            evaluations: self.evaluations.map(|count| count / u64::from(readings)),
            time: self.time.map(|time| time / readings),
        }
    }
}

impl Scout<'_> {
    pub fn read(
        &self,
        fight: &Fight,
        first: Color,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Reading {
        let stopwatch = Stopwatch::start(self.tuning);
        let mut graph = Graph::new(self, fight, first);
        let mut is_spent = |share: f32, evaluations: u64| {
            effort.evaluations.is_some_and(|most| evaluations as f32 >= share * most as f32)
                || effort.time.is_some_and(|most| stopwatch.elapsed() >= most.mul_f32(share))
                || watcher.should_stop()
        };
        while graph.visit() && !is_spent(PROOF_SHARES[0], graph.evaluations()) {}
        let mut for_proof = 0;
        let proven = with_geometry!(fight.frame.position.size(), N => {
            Enclosure::<N>::of(fight).and_then(|enclosure| {
                let mut gives_up = |positions: u64| {
                    for_proof = positions / POSITIONS_PER_EVALUATION;
                    is_spent(PROOF_SHARES[1], graph.evaluations() + for_proof)
                };
                let proven = proof::read(&enclosure, first, &graph.ranking(), &mut gives_up, &self.tuning.params);
                log::debug!("{} points, closed {}, {for_proof}k: {proven:?}", enclosure.room(), enclosure.is_closed);
                // A problem has a solution, so a kill that is found there is most likely real.
                let is_sure = enclosure.is_closed || (fight.counts_points && first != fight.owner);
                proven.filter(|it| is_sure || matches!(it.fate, Fate::Lives | Fate::Seki) || (it.fate == Fate::Ko && fight.counts_points))
            })
        });
        while proven.is_none() && graph.visit() && !is_spent(1.0, graph.evaluations() + for_proof) {}
        log::debug!("{first} first: {graph}");
        let (life, (line, has_ko)) = (graph.life(), graph.main_line());
        let fate = match life {
            _ if has_ko && (DEAD_BELOW..ALIVE_ABOVE).contains(&life) => Fate::Ko,
            ..0.5 => Fate::Dies,
            _ if graph.ends_in_seki() => Fate::Seki,
            _ => Fate::Lives,
        };
        // The network's line is the more natural one.
        let Reading { fate, line } = proven.filter(|it| (it.fate, it.line[0]) != (fate, line[0])).unwrap_or(Reading { fate, line });
        Reading { fate, line: line.into_iter().map(|mv| fight.frame.outward(mv)).collect() }
    }
}
