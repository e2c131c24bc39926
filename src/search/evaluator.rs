//! What the tree needs from a way of judging positions. `rave` and `puct` are the two ways.

use super::params::Params;
use super::simulation::Leaves;
use super::summary::Ownership;
use super::tally::{Estimate, Tally};
use super::tree::NodeId;
use super::utility::Utility;
use crate::board::{Color, Symmetry};
use crate::playout::Rng;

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

/// A node's statistics for its moves.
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
}

pub fn by_merit(edges: &impl Edges) -> Vec<Edge> {
    let mut ranking: Vec<Edge> = edges.allowed().collect();
    ranking.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    ranking
}

/// What a leaf turned out to be worth.
pub trait Outcome<const N: usize> {
    fn estimate(&self) -> &Estimate;
    fn add_to(&self, ownership: &mut Ownership<N>);
}

/// Each thread has its own. Moves are locations, and a line is the moves from the root.
pub trait Evaluator<const N: usize>: Send + Sized {
    type Edges: Edges;
    type Outcome: Outcome<N>;

    /// One for another thread of the same search.
    fn fork(&self) -> Self;

    /// Takes a first look at the root, and says what the search is to maximise. `expected` is what
    /// a kept tree has found.
    fn choose_utility(&mut self, expected: Tally, rng: &mut Rng) -> Utility;

    /// Gives the root its moves, and returns what the first look found, if that was an evaluation.
    /// Moves that a kept root has already keep their statistics.
    fn open_root(
        &mut self,
        edges: &mut Self::Edges,
        utility: &Utility,
        view: Symmetry,
        rng: &mut Rng,
    ) -> Option<Self::Outcome>;

    /// Whether nothing may follow this line: the game is over, or the line is too long.
    fn is_final(&self, line: &[u16]) -> bool;

    fn deserves_node(&self, edge: &Edge) -> bool;

    /// Sets up the new node at the end of `line`, whose last move is `via`.
    fn expand(&mut self, line: &[u16], via: &Edge, edges: &mut Self::Edges);

    /// Takes batches of leaves and hands back their outcomes, until it is given no more.
    fn evaluate(&mut self, leaves: &mut Leaves<N, Self>, rng: &mut Rng);

    /// Adds an outcome to a node where `mover` has `played`, or to the leaf's own node. It is called
    /// for each node from the leaf up, and may note in `outcome` what the next one needs.
    fn back_up(
        &mut self,
        edges: &mut Self::Edges,
        mover: Color,
        played: Option<u16>,
        outcome: &mut Self::Outcome,
    );
}
