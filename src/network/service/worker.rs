//! One thread's use of a network.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::untold_rules::make_up_for;
use crate::board::{Move, Size, Symmetry};
use crate::host::{Host, lock};
use crate::network::evaluation::Evaluation;
use crate::network::executor::{Executor, StopCheck};
use crate::network::game_state::GameState;
use crate::network::ops::Team;
use crate::network::{Backend, Network, Precision};

/// What the workers of one service share.
#[derive(Clone, Default)]
pub struct Executors {
    idle: Arc<Mutex<Vec<Executor>>>,
    positions: Arc<AtomicU64>,
    batches: Arc<AtomicU64>,
}

impl Executors {
    pub fn usage(&self) -> (u64, u64) {
        (self.positions.load(Relaxed), self.batches.load(Relaxed))
    }

    fn note_batch(&self, positions: usize) {
        self.positions.fetch_add(positions as u64, Relaxed);
        self.batches.fetch_add(u64::from(positions > 0), Relaxed);
    }
}

/// Evaluates positions of one size.
pub struct Worker<'a> {
    home: Executors,
    network: &'a Network,
    size: Size,
    backend: Backend,
    /// It is there until the worker is dropped.
    executor: Option<Executor>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        home: &Executors,
        network: &'a Network,
        size: Size,
        backend: Backend,
    ) -> Self {
        let mut idle = lock(&home.idle);
        let fits = |it: &Executor| it.size() == size && it.runs(&network.0, backend);
        let executor = match idle.iter().position(fits) {
            Some(place) => idle.swap_remove(place),
            None => {
                // The others may be all that still holds a network that was replaced.
                idle.clear();
                Executor::new(&network.0, size, backend)
            }
        };
        Self { home: home.clone(), network, size, backend, executor: Some(executor) }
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

    fn executor(&mut self) -> &mut Executor {
        self.executor.as_mut().expect("it has not been dropped")
    }

    /// The positions that it takes at once to run at full speed.
    pub fn best_batch(&self) -> usize {
        self.network.0.best_batch(self.size)
    }

    /// Splits each evaluation across this many threads, if the network is a transformer.
    pub fn split_across(&mut self, threads: usize, host: Host) {
        self.executor().set_team(Team { host, threads });
    }

    /// Shows the network the board as seen through `view`, one of the size's symmetries.
    pub fn evaluate<const N: usize>(&mut self, state: &GameState<N>, view: Symmetry) -> Evaluation {
        let mut evaluation = self.executor().evaluate(state, view);
        make_up_for(self.network, state, &mut evaluation);
        self.home.note_batch(1);
        evaluation
    }

    /// One evaluation for each state, or none at all if it was interrupted.
    pub fn evaluate_batch<const N: usize>(
        &mut self,
        states: &[(&GameState<N>, Symmetry)],
        interrupt: StopCheck,
    ) -> Vec<Evaluation> {
        let mut evaluations = self.executor().evaluate_batch(states, interrupt);
        for ((state, _), evaluation) in states.iter().zip(&mut evaluations) {
            make_up_for(self.network, state, evaluation);
        }
        self.home.note_batch(evaluations.len());
        evaluations
    }

    /// An evaluation, and the logits of its moves for a person this many stones above 1 dan. There
    /// is none from a network that has not learned from people.
    pub fn imitate(
        &mut self,
        state: &GameState,
        view: Symmetry,
        stones: f32,
    ) -> Option<(Evaluation, Vec<(Move, f32)>)> {
        self.executor().imitate(state, view, stones)
    }

    /// The multiplications of its executor so far, in the precision that most of them have.
    pub fn products(&mut self) -> (u64, Precision) {
        self.executor().products()
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.executor().set_team(Team::ALONE);
        lock(&self.home.idle).extend(self.executor.take());
    }
}
