//! A node's statistics for its moves, which each evaluator keeps in its own way.

use std::num::NonZeroU32;

use super::params::Params;
use super::tally::Estimate;
use crate::board::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub NonZeroU32);

/// One move's statistics. A move goes by its location: see [`crate::board::to_location`].
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub location: u16,
    pub visits: u32,
    /// The mean utility for the mover, from 0 to 1.
    pub value: f32,
    pub prior: f32,
    pub child: Option<NodeId>,
}

impl Edge {
    /// Higher for the move that should rather be played: visits first, then value.
    pub fn merit(&self) -> f64 {
        f64::from(self.visits) + f64::from(self.value) * 0.9
    }
}

/// What is reported of a move.
pub struct Appraisal {
    pub estimate: Estimate,
    /// The mover's win rate and utility, each less what is in doubt about it.
    pub win_rate_bound: f32,
    pub utility_bound: f32,
}

/// What a descent does at a node.
pub enum Selection {
    /// It goes on through this move, which now has a visit in flight.
    Move(Edge),
    /// It ends here, and has the job of evaluating the node's own position: for the first time, or
    /// again because the node has come to matter.
    Leaf { is_revisit: bool },
    /// Another descent has that job, and the node has no moves until it is done.
    Collision,
}

pub trait Edges: Default + Send {
    /// The heap that one node takes, on a board with this many locations.
    fn bytes(locations: usize) -> usize;
    /// Makes it that of a new node.
    fn reset(&mut self, locations: usize);
    fn select(&mut self, params: &Params) -> Selection;
    /// Takes back a selection whose simulation will never finish. `None` is that of a leaf.
    fn cancel(&mut self, played: Option<u16>);
    /// The moves that may be chosen, as far as the node has listed them.
    fn allowed(&self) -> impl Iterator<Item = Edge>;
    /// Each move's visits and the link to its node, whether it is allowed or not.
    fn links(&mut self) -> impl Iterator<Item = (u32, &mut Option<NodeId>)>;
    fn link(&mut self, location: u16) -> Option<&mut Option<NodeId>>;

    /// The allowed moves, with the one to play first.
    fn ranking(&self, _params: &Params) -> Vec<Edge> {
        by_merit(self)
    }

    /// The figures of one of the root's moves. `chosen` is the first of the ranking.
    fn appraise(&self, edge: &Edge, chosen: &Edge, mover: Color, params: &Params) -> Appraisal;
}

pub fn by_merit(edges: &impl Edges) -> Vec<Edge> {
    let mut ranking: Vec<Edge> = edges.allowed().collect();
    ranking.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    ranking
}
