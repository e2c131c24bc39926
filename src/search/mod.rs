//! Monte Carlo tree search with RAVE, on any number of threads.

mod edges;
mod expand;
mod knowledge;
mod limits;
mod params;
mod prior;
mod report;
mod run;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod tree;
mod worker;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use rand::SeedableRng;
use rand::seq::IteratorRandom;

pub use expand::to_cell;
pub use knowledge::Knowledge;
pub use limits::Limits;
pub use prior::{FEATURES, PriorWeights, Scene};
pub use report::{Candidate, Report, Restriction, Watcher};

use crate::board::{Bitboard, Color, Size, Symmetry, with_geometry};
use crate::playout::{Outcome, Repeat, Rng, Start};
use crate::rules::{Game, Position, Rules};
use expand::{Expander, cell_count, forbidden_in_game, mirror_images};
use params::Params;
use run::{Apart, Run};
use summary::Summary;
use tally::{Aim, Tally};
use tree::{NodeId, Tree};

/// Memory that the pattern tables and the threads' buffers take out of the cap.
const FIXED_BYTES: usize = 4 << 20;
/// Plain playouts that show whether a position with no tree yet is decided.
const PROBE_PLAYOUTS: u64 = 128;
/// A cycle longer than this many moves is seen only at the root.
const CYCLE_MEMORY: usize = 8;

/// What to search.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub color: Color,
    pub limits: Limits,
    pub threads: usize,
    pub memory_mb: usize,
    pub restrictions: &'a [Restriction],
    pub seed: u64,
    /// Whether to build on the kept tree and keep the new one. If not, the kept tree is left
    /// alone and has no effect on the result.
    pub keep_tree: bool,
}

/// The tree of the last search, and the position that it is about.
struct Kept {
    root: NodeId,
    rules: Rules,
    turns: usize,
    position: Position,
    color: Color,
    aim: Aim,
    view: Symmetry,
}

/// Searches positions, and keeps what is still of use from one to the next.
#[derive(Default)]
pub struct Search {
    knowledge: Option<Arc<Knowledge>>,
    /// With the board size and memory that it was made for.
    tree: Option<(Tree, Size, usize)>,
    kept: Option<Kept>,
}

impl Search {
    /// A search with other than the standard weights.
    pub fn with_knowledge(knowledge: Arc<Knowledge>) -> Self {
        Self { knowledge: Some(knowledge), tree: None, kept: None }
    }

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
        let knowledge = Arc::clone(self.knowledge.get_or_insert_with(Knowledge::standard));
        if self.tree.as_ref().is_some_and(|(_, of, mb)| (*of, *mb) != (size, task.memory_mb)) {
            self.release_tree();
        }
        let (tree, ..) = self.tree.get_or_insert_with(|| {
            let bytes = task.memory_mb.saturating_mul(1 << 20).saturating_sub(FIXED_BYTES);
            (Tree::new(bytes, cells), size, task.memory_mb)
        });

        let mut rng = Rng::seed_from_u64(task.seed);
        let scene = Scene::<N>::of(game, color);
        let (start, komi) = (Start::new(&scene.position, color), game.komi_on_area(color));
        let keep_tree = task.keep_tree && restrictions.is_empty();
        let kept =
            self.kept.take_if(|_| keep_tree).and_then(|kept| kept.follow::<N>(tree, task, komi));
        let mut expected =
            kept.as_ref().map_or_else(Tally::default, |kept| tree.node(kept.root).tally);
        if expected.count < PROBE_PLAYOUTS && task.limits.has_room_for(PROBE_PLAYOUTS) {
            let receive = |outcome: &Outcome<N>| expected.add(outcome.margin(), komi);
            let mut probe = Repeat { count: PROBE_PLAYOUTS, line: &[], receive };
            start.play_informed(&knowledge.tables, None, &mut probe, None, &mut rng);
        }
        let aim = Aim::new(komi, &expected, size, params);
        let (root, aim, view) = match kept {
            Some(kept) if aim.is_like(&kept.aim) => (kept.root, kept.aim, kept.view),
            unfit => {
                unfit.inspect(|kept| tree.discard(kept.root));
                let root = tree.allocate(cells).expect("a kept tree never fills the pool").0;
                (root, aim, Symmetry::all().choose(&mut rng).expect("there are eight"))
            }
        };

        let mut barred = forbidden_in_game(game, color);
        if restrictions.is_empty() {
            barred |= mirror_images(game.position(), barred, view);
        }
        let mut node = tree.node(root);
        let barred: Bitboard<N> = barred.convert();
        Expander::new(&knowledge.prior, params, restrictions).expand(
            &scene,
            0,
            barred,
            &mut node.edges,
        );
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
            knowledge: &knowledge,
            params,
            restrictions,
            root,
            cells,
            scene,
            start,
            latest_positions: latest.map(|(position, _)| position.convert()).collect(),
            aim,
            threads: task.threads,
            summary: Mutex::new(Summary::new(by_move)),
            playouts_left: Apart(playouts.into()),
            most_nodes,
            nodes: Apart(nodes.into()),
        };
        let report = run.go(&task.limits, began, &mut rng, watcher);
        if keep_tree {
            let (rules, turns, position) = (game.rules(), game.turns().len(), *game.position());
            self.kept = Some(Kept { root, rules, turns, position, color, aim, view });
        } else {
            tree.discard(root);
        }
        report
    }

    /// Frees the pool on another thread, since a large one takes a while.
    fn release_tree(&mut self) {
        self.kept = None;
        if let Some(tree) = self.tree.take() {
            // If no thread can be had, the closure is dropped here, and the pool with it.
            let _ = std::thread::Builder::new().spawn(move || drop(tree));
        }
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.release_tree();
    }
}

impl Kept {
    /// The part of this tree that is about the task's position. The rest is discarded.
    fn follow<const N: usize>(mut self, tree: &Tree, task: &Task, komi: f32) -> Option<Self> {
        let game = task.game;
        let same_start =
            game.situations().nth(self.turns).is_some_and(|(at, _)| *at == self.position);
        if !same_start || self.rules != game.rules() || self.aim.komi != komi {
            tree.discard(self.root);
            return None;
        }
        for turn in &game.turns()[self.turns..] {
            let child = (turn.color == self.color)
                .then(|| tree.node(self.root).edges.child_mut(to_cell::<N>(turn.mv)).take());
            tree.discard(self.root);
            (self.root, self.color) = (child.flatten()?, !self.color);
        }
        if self.color != task.color {
            tree.discard(self.root);
            return None;
        }
        Some(self)
    }
}
