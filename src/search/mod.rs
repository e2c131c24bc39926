//! Tree search on any number of threads. Playouts or a network judge its leaves.

mod bias;
mod edges;
mod ending;
mod expand;
mod kept;
mod knowledge;
mod limits;
mod network_worker;
mod params;
mod playout_worker;
mod prior;
mod report;
mod root;
mod run;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use rand::SeedableRng;
use rand::seq::IteratorRandom;

pub use expand::to_cell;
pub use knowledge::Knowledge;
pub use limits::Limits;
pub use params::Params;
pub use prior::{FEATURES, PriorWeights, Scene};
pub use report::{Candidate, Report, Restriction, Watcher};

use crate::board::{Color, Size, Symmetry, with_geometry};
use crate::network::{Cache, Network, Query};
use crate::playout::Rng;
use crate::rules::Game;
use ending::Ending;
use expand::cell_count;
use kept::Kept;
use root::Root;
use run::{Apart, Judge, Run};
use tally::Tally;
use tree::Tree;

/// Memory that the pattern tables and the threads' buffers take out of the cap.
const FIXED_BYTES: usize = 4 << 20;
/// A smaller pool can leave the move that is played without a node, and so unexamined.
const LEAST_BYTES: usize = 1 << 20;
/// The network's cache takes one part in this many of the rest.
const CACHE_SHARE: usize = 8;
/// A cycle longer than this many moves is seen only at the root.
const CYCLE_MEMORY: usize = 8;

/// What to search.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub color: Color,
    pub limits: Limits,
    /// Without one, playouts judge the leaves.
    pub network: Option<&'a Network>,
    /// The scale of the noise on the logarithms of the root's priors.
    pub noise: f32,
    pub threads: usize,
    pub memory_mb: usize,
    pub restrictions: &'a [Restriction],
    pub seed: u64,
    /// Whether to build on the kept tree and keep the new one. If not, the kept tree is left
    /// alone and has no effect on the result.
    pub keep_tree: bool,
}

/// Searches positions, and keeps what is still of use from one to the next.
#[derive(Default)]
pub struct Search {
    knowledge: Option<Arc<Knowledge>>,
    /// With the board size and memory that it was made for.
    tree: Option<(Tree, Size, usize)>,
    cache: Option<Cache>,
    kept: Option<Kept>,
}

impl Search {
    pub fn run(&mut self, task: &Task, watcher: &mut dyn Watcher) -> Report {
        with_geometry!(task.game.size(), N => self.run_in::<N>(task, watcher))
    }

    /// Drops the kept tree.
    pub fn forget(&mut self) {
        if let (Some((tree, ..)), Some(kept)) = (&self.tree, self.kept.take()) {
            tree.discard(kept.root);
        }
    }

    fn run_in<const N: usize>(&mut self, task: &Task, watcher: &mut dyn Watcher) -> Report {
        let began = Instant::now();
        let Task { game, color, restrictions, .. } = *task;
        let (size, cells, params) = (game.size(), cell_count::<N>(game.size()), Params::tuned());
        if self.tree.as_ref().is_some_and(|(_, of, mb)| (*of, *mb) != (size, task.memory_mb)) {
            self.release_memory();
        }
        let bytes =
            task.memory_mb.saturating_mul(1 << 20).saturating_sub(FIXED_BYTES).max(LEAST_BYTES);
        let (tree, ..) = self.tree.get_or_insert_with(|| {
            (Tree::new(bytes - bytes / CACHE_SHARE, cells), size, task.memory_mb)
        });
        let judge = match task.network {
            None => Judge::Playouts(self.knowledge.get_or_insert_with(Knowledge::standard)),
            Some(network) => {
                self.cache.take_if(|cache| cache.network != *network);
                let new = || Cache::new(network, size, bytes / CACHE_SHARE);
                Judge::Network(self.cache.get_or_insert_with(new))
            }
        };

        let mut rng = Rng::seed_from_u64(task.seed);
        let (first_look, komi) = (Root::<N>::new(task, judge), game.komi_on_area(color));
        let keep_tree = task.keep_tree && restrictions.is_empty();
        let kept =
            self.kept.take_if(|_| keep_tree).and_then(|kept| kept.follow::<N>(tree, task, komi));
        let expected = kept.as_ref().map_or_else(Tally::default, |kept| tree.node(kept.root).tally);
        let aim = first_look.aim(expected, &mut rng);
        let (root, aim, view) = match kept {
            Some(kept) if aim.is_like(&kept.aim) => (kept.root, kept.aim, kept.view),
            unfit => {
                unfit.inspect(|kept| tree.discard(kept.root));
                let root = tree.allocate(cells).expect("a kept tree never fills the pool").0;
                (root, aim, Symmetry::all().choose(&mut rng).expect("there are eight"))
            }
        };

        let mut node = tree.node(root);
        first_look.open(&aim, view, &mut node.edges, &mut rng);
        let mut by_move = vec![Tally::default(); cells];
        for edge in node.edges.allowed() {
            if let Some(child) = edge.child {
                by_move[usize::from(edge.cell)] = tree.node(child).tally;
            }
        }
        let nodes = node.descendants + 1;
        drop(node);

        // A share of the pool is held back for searches beside the kept tree.
        let kept_nodes = self.kept.as_ref().map(|kept| tree.node(kept.root).descendants + 1);
        let most_nodes = (tree.capacity() - kept_nodes.unwrap_or(0)).min(tree.capacity() / 16 * 15);
        let latest = game.situations().rev().skip(1).take(CYCLE_MEMORY);
        let playouts = task.limits.playouts.map_or(i64::MAX, |count| count.max(1) as i64);
        let run = Run {
            tree,
            judge,
            params,
            restrictions,
            root,
            cells,
            scene: first_look.scene,
            query: Query::of(game, color),
            ending: Ending::of(game),
            latest_positions: latest.map(|(position, _)| position.convert()).collect(),
            aim,
            threads: task.threads,
            summary: Mutex::new(first_look.summary(by_move)),
            playouts_left: Apart(playouts.into()),
            most_nodes,
            nodes: Apart(nodes.into()),
        };
        let report = run.go(&task.limits, began, &mut rng, watcher);
        if keep_tree {
            let (rules, turns, position) = (game.rules(), game.turns().len(), *game.position());
            let network = task.network.cloned();
            self.kept = Some(Kept { root, rules, turns, position, color, network, aim, view });
        } else {
            tree.discard(root);
        }
        report
    }

    /// Frees the pool and the cache on another thread, since large ones take a while.
    fn release_memory(&mut self) {
        self.kept = None;
        if let memory @ (Some(_), _) = (self.tree.take(), self.cache.take()) {
            // If no thread can be had, the closure is dropped here, and the pool with it.
            let _ = std::thread::Builder::new().spawn(move || drop(memory));
        }
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.release_memory();
    }
}
