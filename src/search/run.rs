//! What the threads of one search share, and the report made from that.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard};

use crossbeam_utils::CachePadded;

use super::edges::{Edge, Edges, NodeId};
use super::params::Params;
use super::report::{Candidate, Report};
use super::root::Root;
use super::totals::Totals;
use super::tree::{Node, Tree};
use super::utility::{Utility, for_player};
use crate::board::{Move, to_move};
use crate::host::lock;

const LONGEST_VARIATION: usize = 20;
/// A move with fewer visits is too uncertain to extend a variation.
const FEWEST_VISITS_IN_VARIATION: u32 = 4;
/// While nodes are recycled, the time and the watcher are asked once in this many.
const NODES_PER_CHECK: usize = 1024;

pub struct Run<'a, const N: usize, E> {
    pub root: &'a Root<'a, N>,
    pub tree: &'a Tree<E>,
    pub root_id: NodeId,
    pub utility: Utility,
    params: &'a Params,
    pub totals: Mutex<Totals<N>>,
    /// The simulations that may still be begun.
    playouts_left: CachePadded<AtomicU64>,
    /// The nodes that this tree has, and may have.
    nodes: CachePadded<AtomicUsize>,
    most_nodes: usize,
    /// The threads are to come back, because the tree is full or their number changes.
    is_paused: AtomicBool,
    is_full: AtomicBool,
    is_stopped: AtomicBool,
}

impl<'a, const N: usize, E: Edges> Run<'a, N, E> {
    pub fn new(
        root: &'a Root<'a, N>,
        (tree, root_id): (&'a Tree<E>, NodeId),
        most_nodes: usize,
        utility: Utility,
        totals: Totals<N>,
    ) -> Self {
        let task = root.task;
        let lacking = task.most_visits.filter(|_| task.builds_on_kept_tree()).map(|most| {
            let kept = tree.node(root_id).edges.ranking(task.params());
            most.saturating_sub(kept.iter().map(|edge| u64::from(edge.visits)).sum())
        });
        let within_visits = |count: u64| count.min(lacking.unwrap_or(count)).max(1);
        let playouts = task.limits.playouts.map_or(u64::MAX, within_visits);
        Self {
            root,
            tree,
            root_id,
            utility,
            params: task.params(),
            totals: Mutex::new(totals),
            playouts_left: CachePadded::new(playouts.into()),
            nodes: CachePadded::new((tree.node(root_id).descendants + 1).into()),
            most_nodes,
            is_paused: false.into(),
            is_full: false.into(),
            is_stopped: false.into(),
        }
    }

    /// Frees a quarter of the nodes or more, raising the visits that a node needs as far as it must.
    pub fn recycle(&self, fewest_visits: &mut u32, is_interrupted: &mut dyn FnMut() -> bool) {
        let mut seen = 0;
        let mut is_cut_short = || {
            seen += 1;
            if seen % NODES_PER_CHECK == 0 && (self.is_late() || is_interrupted()) {
                self.stop();
            }
            self.is_stopped()
        };
        loop {
            let freed = self.tree.prune(self.root_id, *fewest_visits, &mut is_cut_short);
            let nodes = self.nodes.fetch_sub(freed, Relaxed) - freed;
            if nodes <= (self.most_nodes / 4 * 3).max(1) || self.is_stopped() {
                return;
            }
            *fewest_visits = fewest_visits.saturating_mul(2);
        }
    }

    #[inline(always)]
    pub fn params(&self) -> &'a Params {
        self.params
    }

    /// Takes up to `wanted` of the simulations that are left.
    #[inline(always)]
    pub fn claim(&self, wanted: usize) -> usize {
        if self.is_stopped() || self.is_paused.load(Relaxed) {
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
            self.pause();
            return None;
        }
        self.tree.allocate()
    }

    pub fn pause(&self) {
        self.is_paused.store(true, Relaxed);
    }

    /// Ends a pause, and says whether the tree is full.
    pub fn resume(&self) -> bool {
        self.is_paused.store(false, Relaxed);
        self.is_full.swap(false, Relaxed)
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub fn is_over(&self) -> bool {
        self.is_stopped() || self.playouts_left.load(Relaxed) == 0
    }

    pub fn is_late(&self) -> bool {
        self.root.task.limits.most_time.is_some_and(|most| self.root.stopwatch.elapsed() >= most)
    }
}

impl<const N: usize, E: Edges> Run<'_, N, E> {
    pub fn report(&self) -> Report {
        let (color, size) = (self.root.task.color, self.root.task.game.size());
        let appraised: Vec<_> = {
            let edges = &self.tree.node(self.root_id).edges;
            let ranking = edges.ranking(self.params());
            let visited = ranking.iter().filter(|edge| edge.visits > 0).count().max(1);
            let appraise = |edge| edges.appraise(edge, &ranking[0], color, self.params());
            ranking[..visited].iter().map(|edge| (*edge, appraise(edge))).collect()
        };
        let variations: Vec<_> = appraised.iter().map(|(edge, _)| self.variation(*edge)).collect();
        let totals = lock(&self.totals);
        let candidates: Vec<Candidate> = (appraised.iter().zip(variations))
            .map(|((edge, appraisal), variation)| {
                let owners = totals.ownership_after(edge.location);
                let (ownership, ownership_deviation) =
                    owners.map(|it| it.for_player(color, size)).unwrap_or_default();
                Candidate {
                    mv: to_move::<N>(edge.location),
                    visits: edge.visits.into(),
                    win_rate: for_player(color, appraisal.estimate.win_rate),
                    lower_bound: appraisal.win_rate_bound,
                    utility: edge.value,
                    utility_lower_bound: appraisal.utility_bound,
                    prior: edge.prior,
                    score_lead: color.sign() * (appraisal.estimate.margin - self.utility.komi),
                    score_deviation: appraisal.estimate.deviation,
                    variation,
                    ownership,
                    ownership_deviation,
                }
            })
            .collect();
        let (ownership, ownership_deviation) = totals.ownership.for_player(color, size);
        Report {
            color,
            visits: candidates.iter().map(|candidate| candidate.visits).sum(),
            playouts: totals.playouts,
            elapsed: self.root.stopwatch.elapsed(),
            win_rate: candidates[0].win_rate,
            score_lead: candidates[0].score_lead,
            score_deviation: candidates[0].score_deviation,
            ownership,
            ownership_deviation,
            root_evaluation: self.root.evaluation.get().cloned(),
            candidates,
        }
    }

    fn variation(&self, first: Edge) -> Vec<(Move, u64)> {
        let most_visited_reply = |edge: &Edge| {
            let reply = self.tree.node(edge.child?).edges.allowed().max_by_key(|edge| edge.visits);
            reply.filter(|reply| reply.visits >= FEWEST_VISITS_IN_VARIATION)
        };
        let line = std::iter::successors(Some(first), most_visited_reply).take(LONGEST_VARIATION);
        line.map(|edge| (to_move::<N>(edge.location), edge.visits.into())).collect()
    }
}
