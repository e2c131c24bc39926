//! What a search needs from a way of judging positions. `rave` and `puct` are the two ways.

use super::simulation::{Leaves, Simulator};
use super::tree::Tree;
use super::utility::Utility;
use crate::board::Symmetry;
use crate::playout::Rng;

/// Each thread has its own.
pub trait Evaluator<const N: usize>: Simulator<N> + Send + Sized {
    /// One for another thread of the same search.
    fn fork(&self) -> Self;

    /// Takes a first look at the root, and says what the search is to maximise. `kept` is the root
    /// as an earlier search left it.
    fn choose_utility(&mut self, kept: Option<&Self::Edges>, rng: &mut Rng) -> Utility;

    /// Gives the root its moves, and returns what the first look found, if that was an evaluation.
    /// Moves that a kept root has already keep their statistics.
    fn open_root(
        &mut self,
        edges: &mut Self::Edges,
        tree: &Tree<Self::Edges>,
        utility: &Utility,
        view: Symmetry,
        rng: &mut Rng,
    ) -> Option<Self::Finding>;

    /// Takes batches of leaves and hands back its findings, until it is given no more.
    fn evaluate(&mut self, leaves: &mut Leaves<N, Self>, rng: &mut Rng);
}
