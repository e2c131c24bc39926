//! What a search is told while it runs, and what it tells.

use std::time::Duration;

use crate::board::{Color, Move};

/// A move that the search looked at. Every figure is from the mover's side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    pub mv: Move,
    pub visits: u64,
    /// From 0 to 1.
    pub win_rate: f32,
    /// The lower end of the win rate's 95% interval, from 0 to 1.
    pub lower_bound: f32,
    /// The share of the prior policy, from 0 to 1.
    pub prior: f32,
    /// In points, after komi.
    pub score_lead: f32,
    pub score_deviation: f32,
    /// The expected line, from `mv` on, with the visits of each of its moves.
    pub variation: Vec<(Move, u64)>,
}

/// The state of a search. Every figure is from the side of `color`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The player to move.
    pub color: Color,
    /// All simulations behind this report, those kept from earlier moves included.
    pub visits: u64,
    /// The simulations of this search alone.
    pub playouts: u64,
    pub elapsed: Duration,
    pub win_rate: f32,
    pub score_lead: f32,
    pub score_deviation: f32,
    /// Every visited move, best first. Never empty.
    pub candidates: Vec<Candidate>,
    /// From -1 (the opponent's) to 1 for each point, in the order of `Size::points`.
    pub ownership: Vec<f32>,
}

/// Lets a caller follow and stop a search. `()` does neither.
pub trait Watcher {
    /// Asked about once a millisecond. The search ends early, with a result, once this is true.
    fn should_stop(&mut self) -> bool {
        false
    }

    /// How often to call [`Self::report`] while the search runs.
    fn interval(&self) -> Option<Duration> {
        None
    }

    fn report(&mut self, _report: &Report) {}
}

impl Watcher for () {}

/// Narrows the moves that one player may try in the first `depth` turns of the search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restriction {
    pub color: Color,
    pub moves: Vec<Move>,
    /// Whether `moves` are the only ones allowed, or the ones to avoid.
    pub allow: bool,
    pub depth: usize,
}

impl Restriction {
    /// Whether it lets `color` play `mv`, `depth` turns below the root.
    pub fn permits(&self, color: Color, mv: Move, depth: usize) -> bool {
        color != self.color || depth >= self.depth || self.moves.contains(&mv) == self.allow
    }
}
