//! One simulation: down the tree to a leaf, and with the leaf's finding back up.
//!
//! A thread holds a node's lock only for a step, never while a leaf is evaluated.

use std::time::Duration;

use super::edges::{Edge, Edges, NodeId, Selection};
use super::run::Run;
use super::supervisor::Supervisor;
use super::totals::Finding;
use super::utility::Utility;
use crate::board::Color;
use crate::host::lock;

/// After this many collisions a batch stays short, or an empty one waits for the other threads.
const MOST_COLLISIONS: usize = 4;
const COLLISION_PAUSE: Duration = Duration::from_micros(50);

/// An evaluator's part in a simulation. Moves are locations, and a line is the moves from the root.
pub trait Simulator<const N: usize> {
    type Edges: Edges;
    type Finding: Finding<N>;

    /// Whether nothing may follow this line: the game is over, or the line is too long.
    fn is_final(&self, line: &[u16]) -> bool;

    fn deserves_node(&self, edge: &Edge) -> bool;

    /// Sets up the new node at the end of `line`, whose last move is one of `parent`.
    fn expand(&mut self, line: &[u16], parent: &Self::Edges, edges: &mut Self::Edges);

    /// Adds a finding to a node where `mover` has `played`, or to the leaf's own node. It is called
    /// for each node from the leaf up, and may note in `finding` what the next one needs.
    fn back_up(
        &mut self,
        edges: &mut Self::Edges,
        mover: Color,
        played: Option<u16>,
        finding: &mut Self::Finding,
    );
}

/// A way from the root to a leaf.
#[derive(Default)]
pub struct Path {
    /// The move taken at each node. The last node has none if it is the leaf's own.
    pub line: Vec<u16>,
    /// Whether the leaf has been evaluated before.
    pub is_revisit: bool,
    nodes: Vec<NodeId>,
    /// The depth of the node that was made on the way, or zero.
    new_depth: usize,
}

/// One thread's supply of leaves.
pub struct Leaves<'a, const N: usize, E: Simulator<N>> {
    run: &'a Run<'a, N, E::Edges>,
    /// Only the first thread has one.
    supervisor: Option<&'a mut dyn Supervisor>,
    collided: Vec<Path>,
    unused: Vec<Path>,
}

impl<'a, const N: usize, E: Simulator<N>> Leaves<'a, N, E> {
    pub fn new(run: &'a Run<'a, N, E::Edges>, supervisor: Option<&'a mut dyn Supervisor>) -> Self {
        Self { run, supervisor, collided: Vec::new(), unused: Vec::new() }
    }

    pub fn utility(&self) -> &'a Utility {
        &self.run.utility
    }

    /// Lets the search weigh its limits and report. Call it about once a millisecond.
    pub fn check_in(&mut self) {
        if self.must_stop() || self.supervisor.as_mut().is_some_and(|it| it.has_enough()) {
            self.run.stop();
        }
    }

    /// Whether even the evaluations under way should be given up.
    pub fn must_stop(&mut self) -> bool {
        if self.run.is_late() || self.supervisor.as_mut().is_some_and(|it| it.is_interrupted()) {
            self.run.stop();
        }
        self.run.is_stopped()
    }

    /// Adds up to `most` leaves to `batch`. If it adds none, the evaluator should finish those that
    /// it has, and return.
    #[inline(always)]
    pub fn take(&mut self, evaluator: &mut E, most: usize, batch: &mut Vec<Path>) {
        let claimed = self.run.claim(most);
        let mut missing = claimed;
        while missing > 0 {
            let mut path = self.unused.pop().unwrap_or_default();
            if self.descend(evaluator, &mut path) {
                batch.push(path);
                missing -= 1;
                continue;
            }
            // It stays in flight, so that its virtual loss turns the next descent elsewhere.
            self.collided.push(path);
            if self.collided.len() == MOST_COLLISIONS {
                if missing < claimed || self.must_stop() {
                    break;
                }
                self.cancel_collisions();
                (self.run.root.task.tuning.host.pause)(COLLISION_PAUSE);
            }
        }
        if !self.collided.is_empty() || missing > 0 {
            self.cancel_collisions();
            self.run.unclaim(missing);
        }
    }

    /// Returns false if it ran into a leaf that is being evaluated.
    #[inline(always)]
    fn descend(&self, evaluator: &mut E, path: &mut Path) -> bool {
        path.line.clear();
        path.nodes.clear();
        (path.new_depth, path.is_revisit) = (0, false);
        let mut next = Some(self.run.root_id);
        while let Some(id) = next {
            let mut node = self.run.tree.node(id);
            let edge = match node.edges.select(self.run.params()) {
                Selection::Move(edge) => edge,
                Selection::Leaf { is_revisit } => {
                    path.is_revisit = is_revisit;
                    path.nodes.push(id);
                    break;
                }
                Selection::Collision => return false,
            };
            path.nodes.push(id);
            path.line.push(edge.location);
            if evaluator.is_final(&path.line) {
                break;
            }
            next = edge.child;
            if next.is_none()
                && path.new_depth == 0
                && evaluator.deserves_node(&edge)
                && let Some((child, mut new)) = self.run.allocate()
            {
                evaluator.expand(&path.line, &node.edges, &mut new.edges);
                (next, path.new_depth) = (Some(child), path.line.len());
                node.edges.link(edge.location).into_iter().for_each(|link| *link = next);
            }
        }
        true
    }

    /// Backs up these simulations, the last one first, and leaves the list empty.
    #[inline(always)]
    pub fn finish(&mut self, evaluator: &mut E, finished: &mut Vec<(Path, E::Finding)>) {
        let mut totals = lock(&self.run.totals);
        for (path, finding) in finished.iter() {
            totals.add(path.line[0], finding);
        }
        drop(totals);
        while let Some((path, mut finding)) = finished.pop() {
            for (depth, &id) in path.nodes.iter().enumerate().rev() {
                let (mover, played) = (self.run.root.mover_at(depth), path.line.get(depth));
                let mut node = self.run.tree.node(id);
                evaluator.back_up(&mut node.edges, mover, played.copied(), &mut finding);
                node.descendants += usize::from(depth < path.new_depth);
            }
            self.unused.push(path);
        }
    }

    /// Takes back a simulation that will never finish.
    pub fn cancel(&mut self, path: Path) {
        for (depth, &id) in path.nodes.iter().enumerate() {
            let mut node = self.run.tree.node(id);
            node.edges.cancel(path.line.get(depth).copied());
            node.descendants += usize::from(depth < path.new_depth);
        }
        self.unused.push(path);
    }

    fn cancel_collisions(&mut self) {
        while let Some(path) = self.collided.pop() {
            self.cancel(path);
        }
    }
}
