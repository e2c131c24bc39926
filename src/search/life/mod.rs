//! Reading out one group's life, with a network.
//!
//! The game's search cannot do this: it plays wherever the points are, and to it a ko is won or
//! lost. So this one has an aim and a graph of its own.

mod fight;
mod graph;
mod scout;

pub use fight::{Fight, groups};
pub use scout::{Impression, Scout};

use std::time::Duration;

use super::{Stopwatch, Watcher};
use crate::board::{Color, Move};
use graph::Graph;

/// Between these, a group's chance of life counts as a ko.
const DEAD_BELOW: f32 = 0.3;
const ALIVE_ABOVE: f32 = 0.7;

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
        while graph.visit()
            && effort.evaluations.is_none_or(|most| graph.evaluations() < most)
            && effort.time.is_none_or(|most| stopwatch.elapsed() < most)
            && !watcher.should_stop()
        {}
        log::debug!("{first} first: {graph}");
        let (life, (line, has_ko)) = (graph.life(), graph.main_line());
        let fate = match life {
            _ if has_ko && (DEAD_BELOW..ALIVE_ABOVE).contains(&life) => Fate::Ko,
            ..0.5 => Fate::Dies,
            _ if graph.ends_in_seki() => Fate::Seki,
            _ => Fate::Lives,
        };
        Reading { fate, line: line.into_iter().map(|mv| fight.frame.outward(mv)).collect() }
    }
}
