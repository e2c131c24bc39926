//! One thread's use of a network.

use std::sync::Arc;

use crate::board::{Move, Size, Symmetry};
use crate::network::evaluation::Evaluation;
use crate::network::query::GameState;
use crate::network::{Backend, Factors, Network, Runner};

/// Asked between the blocks of a forward pass, which is given up once it answers true.
pub type Interrupt<'a> = &'a mut dyn FnMut() -> bool;

#[derive(Clone, Default)]
pub struct IdleExecutors(Arc<()>);

/// Evaluates positions of one size.
pub struct Worker<'a> {
    home: IdleExecutors,
    network: &'a Network,
    size: Size,
    backend: Backend,
    executor: Runner<'a>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        home: &IdleExecutors,
        network: &'a Network,
        size: Size,
        backend: Backend,
    ) -> Self {
        let executor = Runner::new(network, size, backend);
        Self { home: home.clone(), network, size, backend, executor }
    }

    /// Another from the same service, for the same size.
    pub(super) fn sibling(&self, network: &'a Network) -> Self {
        Self::new(&self.home, network, self.size, self.backend)
    }

    pub(super) fn network(&self) -> &'a Network {
        self.network
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The positions that it takes at once to run at full speed.
    pub fn best_batch(&self) -> usize {
        self.executor.best_batch()
    }

    /// Shows the network the board as seen through `view`, one of the size's symmetries.
    pub fn evaluate<const N: usize>(&mut self, state: &GameState<N>, view: Symmetry) -> Evaluation {
        self.executor.evaluate(state, view)
    }

    /// One evaluation for each state, or none at all if it was interrupted.
    pub fn evaluate_batch<const N: usize>(
        &mut self,
        states: &[(&GameState<N>, Symmetry)],
        interrupt: Interrupt,
    ) -> Vec<Evaluation> {
        self.executor.evaluate_batch(states, interrupt)
    }

    /// An evaluation, and the logits of its moves for a person this many stones above 1 dan. There
    /// is none from a network that has not learned from people.
    pub fn imitate(
        &mut self,
        state: &GameState,
        view: Symmetry,
        stones: f32,
    ) -> Option<(Evaluation, Vec<(Move, f32)>)> {
        self.executor.imitate(state, view, stones)
    }

    /// The multiplications of its executor so far, and what nearly all of them are of.
    pub fn products(&self) -> Option<(u64, Factors)> {
        self.executor.products()
    }
}
