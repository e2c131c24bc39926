//! Reading out one group's life, with a network.
//!
//! The game's search cannot do this: it plays wherever the points are, and to it a ko is won or
//! lost. So this one has an aim and a graph of its own. Where the group has little room, a proof
//! without the network then checks its answer.

use std::time::Duration;

use super::enclosure::Enclosure;
use super::fate::{Fate, Reading};
use super::fight::Fight;
use super::graph::Graph;
use super::proof::{self, Proven};
use super::scout::Scout;
use crate::board::{Color, Move, with_geometry};
use crate::search::{Params, Watcher};

/// A proof looks at about this many positions in the time of one evaluation.
const POSITIONS_PER_EVALUATION: u64 = 1000;

/// It reads until either is spent.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub evaluations: Option<u64>,
    pub time: Option<Duration>,
}

impl Effort {
    /// That of one of several readings.
    pub(super) fn shared_by(self, readings: u32) -> Self {
        Self {
            evaluations: self.evaluations.map(|count| count / u64::from(readings)),
            time: self.time.map(|time| time / readings),
        }
    }
}

impl Scout<'_> {
    pub(super) fn read(
        &self,
        fight: &Fight,
        first: Color,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Reading {
        let stopwatch = self.tuning.host.stopwatch();
        let mut graph = Graph::new(self, fight, first);
        let mut is_spent = |share: f32, evaluations: u64| {
            effort.evaluations.is_some_and(|most| evaluations as f32 >= share * most as f32)
                || effort.time.is_some_and(|most| stopwatch.elapsed() >= most.mul_f32(share))
                || watcher.should_stop()
        };
        let Params { life_proof_from, life_proof_until, .. } = self.tuning.params;
        while graph.visit() && !is_spent(life_proof_from, graph.evaluations()) {}
        let mut for_proof = 0;
        let mut gives_up = |positions: u64| {
            for_proof = positions / POSITIONS_PER_EVALUATION;
            is_spent(life_proof_until, graph.evaluations() + for_proof)
        };
        let proven = prove(fight, first, &graph.ranking(), &mut gives_up);
        if let Some(proven) = proven.as_ref().filter(|proven| !proven.lines.is_empty()) {
            let is_proven = |mv| proven.lines.iter().any(|line| line[0] == mv);
            graph.keep_first_moves(|mv| is_proven(mv) || proven.open.contains(&mv));
        }
        let is_settled = proven.is_some() && !fight.counts_points;
        while !is_settled && graph.visit() && !is_spent(1.0, graph.evaluations() + for_proof) {}
        log::debug!("{first} first: {graph}");
        let mut reading = graph.reading();
        if let Some(proven) = proven {
            reading = proven.correct(reading);
        }
        reading.line.iter_mut().for_each(|mv| *mv = fight.frame.outward(*mv));
        reading
    }
}

/// What a proof shows, if the group has little room and the result can be trusted.
fn prove(
    fight: &Fight,
    first: Color,
    ranking: &[Move],
    gives_up: &mut dyn FnMut(u64) -> bool,
) -> Option<Proven> {
    with_geometry!(fight.frame.position.size(), N => {
        let enclosure = Enclosure::<N>::of(fight)?;
        let mut proven = proof::read(&enclosure, first, (ranking, fight.counts_points), gives_up)?;
        // An open enclosure favours the attacker, so it can only refute an attack or prove a defence.
        if enclosure.is_closed || matches!(proven.fate, Fate::Lives | Fate::Seki) {
            proven.open.clear();
            return Some(proven);
        }
        let is_a_guide = first != fight.owner || proven.fate == Fate::Ko;
        (fight.counts_points && is_a_guide).then_some(proven)
    })
}
