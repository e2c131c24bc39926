//! One search from start to stop, and what its threads share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard};

use crossbeam_utils::CachePadded;
use rand::SeedableRng;

use super::evaluator::{Edges, Evaluator};
use super::params::Params;
use super::report::Watcher;
use super::root::Root;
use super::simulation::Leaves;
use super::summary::Summary;
use super::supervisor::{Supervisor, Watch};
use super::tree::{Node, NodeId, Tree};
use super::utility::Utility;
use crate::host::Helper;
use crate::playout::Rng;

/// While nodes are recycled, the time and the watcher are asked once in this many.
const NODES_PER_CHECK: usize = 1024;

pub struct Run<'a, const N: usize, E> {
    pub root: &'a Root<'a, N>,
    pub tree: &'a Tree<E>,
    pub root_id: NodeId,
    pub utility: Utility,
    pub summary: Mutex<Summary<N>>,
    /// The simulations that may still be begun.
    playouts_left: CachePadded<AtomicU64>,
    /// The nodes that this tree has, and may have.
    nodes: CachePadded<AtomicUsize>,
    most_nodes: usize,
    is_full: AtomicBool,
    is_stopped: AtomicBool,
}

impl<'a, const N: usize, E: Edges> Run<'a, N, E> {
    pub fn new(
        root: &'a Root<'a, N>,
        (tree, root_id): (&'a Tree<E>, NodeId),
        most_nodes: usize,
        utility: Utility,
        summary: Summary<N>,
    ) -> Self {
        let playouts = root.task.limits.playouts.map_or(u64::MAX, |count| count.max(1));
        Self {
            root,
            tree,
            root_id,
            utility,
            summary: Mutex::new(summary),
            playouts_left: CachePadded::new(playouts.into()),
            nodes: CachePadded::new((tree.node(root_id).descendants + 1).into()),
            most_nodes,
            is_full: false.into(),
            is_stopped: false.into(),
        }
    }

    /// Simulates on all threads until a limit is reached. Whenever the tree is full they pause, and
    /// its least visited nodes are recycled.
    pub fn go<V>(&self, evaluator: &mut V, rng: &mut Rng, watcher: &mut dyn Watcher)
    where
        V: Evaluator<N, Edges = E>,
    {
        let (mut supervisor, mut fewest_visits) = (Watch::new(self, watcher), 2);
        let fork = |_| (evaluator.fork(), Rng::from_rng(rng));
        let mut helpers: Vec<_> = (1..self.root.task.threads).map(fork).collect();
        loop {
            let mut work =
                || evaluator.evaluate(&mut Leaves::new(self, Some(&mut supervisor)), rng);
            let in_time = helpers.iter_mut().take_while(|_| !self.is_late());
            let mut helping = in_time.map(|(helper, rng)| -> Helper {
                Box::new(|| helper.evaluate(&mut Leaves::new(self, None), rng))
            });
            (self.root.task.tuning.host.run_with_helpers)(&mut work, &mut helping);
            drop(helping);
            if self.is_stopped() || self.playouts_left.load(Relaxed) == 0 {
                return;
            }
            self.recycle(&mut fewest_visits, &mut supervisor);
        }
    }

    /// Frees a quarter of the nodes or more, raising the visits that a node needs as far as it must.
    fn recycle(&self, fewest_visits: &mut u32, supervisor: &mut dyn Supervisor) {
        let mut seen = 0;
        let mut is_cut_short = || {
            seen += 1;
            if seen % NODES_PER_CHECK == 0 && (self.is_late() || supervisor.is_interrupted()) {
                self.stop();
            }
            self.is_stopped()
        };
        loop {
            let freed = self.tree.prune(self.root_id, *fewest_visits, &mut is_cut_short);
            let nodes = self.nodes.fetch_sub(freed, Relaxed) - freed;
            if nodes <= (self.most_nodes / 4 * 3).max(1) || self.is_stopped() {
                return self.is_full.store(false, Relaxed);
            }
            *fewest_visits = fewest_visits.saturating_mul(2);
        }
    }

    #[inline(always)]
    pub fn params(&self) -> &'a Params {
        &self.root.task.tuning.params
    }

    /// Takes up to `wanted` of the simulations that are left.
    #[inline(always)]
    pub fn claim(&self, wanted: usize) -> usize {
        if self.is_stopped() || self.is_full.load(Relaxed) {
            return 0;
        }
        let take = |left: u64| Some(left.saturating_sub(wanted as u64));
        let (Ok(left) | Err(left)) = self.playouts_left.fetch_update(Relaxed, Relaxed, take);
        left.min(wanted as u64) as usize
    }

    pub fn unclaim(&self, count: usize) {
        self.playouts_left.fetch_add(count as u64, Relaxed);
    }

    /// A new node, unless the tree is full.
    #[inline(always)]
    pub fn allocate(&self) -> Option<(NodeId, MutexGuard<'a, Node<E>>)> {
        let grow = |nodes: usize| (nodes < self.most_nodes).then_some(nodes + 1);
        if self.nodes.fetch_update(Relaxed, Relaxed, grow).is_err() {
            self.is_full.store(true, Relaxed);
            return None;
        }
        self.tree.allocate()
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub fn is_late(&self) -> bool {
        self.root.task.limits.most_time.is_some_and(|most| self.root.stopwatch.elapsed() >= most)
    }
}
