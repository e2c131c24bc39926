//! One thread's simulations with playouts: down the tree, a playout, and the result back up.

use std::ops::ControlFlow;

use super::expand::{Expander, repeating_captures, to_cell, to_move};
use super::knowledge::Knowledge;
use super::run::Run;
use super::tree::{NodeId, lock};
use crate::board::{Bitboard, Color, Move};
use crate::playout::{
    Backend, Client, Kernel, LANES, MAX_LINE, Outcome, Replies, Rng, Start, Vector,
};
use crate::rules::Position;

/// With several threads, each walks the tree up to this many times in a row, so that the nodes
/// near the root move between their caches less often.
const SHARED_BATCH: usize = 16;
/// Walks that still lack their results mislead a small tree, so a batch grows by one for each this
/// many walks.
const WALKS_PER_BATCH: usize = 512;
/// Simulations between two looks at the time and the watcher, on 9×9.
const CHECK_EVERY: usize = 64;

/// A way from the root to a leaf.
#[derive(Default)]
struct Path {
    nodes: Vec<NodeId>,
    /// The move taken at each node.
    cells: Vec<u16>,
    /// Whether the last node was made on the way.
    grew: bool,
}

pub struct PlayoutWorker<'a, const N: usize> {
    run: &'a Run<'a, N>,
    knowledge: &'a Knowledge,
    /// Called now and then; it may end the search.
    supervise: &'a mut dyn FnMut() -> ControlFlow<()>,
    until_check: usize,
    expander: Expander<'a>,
    /// The latest positions of the game, then those on the way to a new node.
    earlier: Vec<Position<N>>,
    walks: usize,
    waiting: Vec<Path>,
    playing: [Path; LANES],
    finished: Vec<(Path, Outcome<N>)>,
    unused: Vec<Path>,
    backend: Backend,
}

impl<'a, const N: usize> PlayoutWorker<'a, N> {
    /// Simulates until the run is over.
    pub fn work(
        run: &'a Run<'a, N>,
        knowledge: &'a Knowledge,
        rng: &mut Rng,
        supervise: &'a mut dyn FnMut() -> ControlFlow<()>,
    ) {
        let mut worker = Self {
            run,
            knowledge,
            supervise,
            until_check: 1,
            expander: Expander::new(run.params, run.restrictions),
            earlier: run.latest_positions.clone(),
            walks: 0,
            waiting: Vec::new(),
            playing: Default::default(),
            finished: Vec::new(),
            unused: Vec::new(),
            backend: Backend::best(),
        };
        let replies = (run.params.reply_weight > 0.0).then(|| {
            Replies::new::<N>(run.scene.position.size(), run.aim.komi, run.params.reply_weight)
        });
        let start = Start::new(&run.scene.position, run.scene.to_move);
        start.play_informed(&knowledge.tables, replies, &mut worker, None, rng);
        worker.back_up();
    }

    #[inline(always)]
    fn descend(&mut self) {
        let run = self.run;
        let mut path = self.unused.pop().unwrap_or_default();
        path.nodes.clear();
        path.cells.clear();
        path.grew = false;
        let pass = to_cell::<N>(Move::Pass);
        let mut next = Some(run.root);
        while let Some(id) = next {
            let mut node = run.tree.node(id);
            let edge = node.edges.visit_best(run.params);
            let is_last = path.cells.len() + 1 == MAX_LINE
                || (edge.cell == pass && path.cells.last() == Some(&pass));
            path.nodes.push(id);
            path.cells.push(edge.cell);
            next = edge.child.filter(|_| !is_last);
            if next.is_none() && !is_last && !path.grew && run.may_grow(edge.visits) {
                next = self.grow(&path.cells);
                *node.edges.child_mut(edge.cell) = next;
                path.grew = next.is_some();
                node.descendants += usize::from(path.grew);
            }
        }
        self.waiting.push(path);
    }

    /// Makes the node that these moves lead to.
    #[inline(always)]
    fn grow(&mut self, cells: &[u16]) -> Option<NodeId> {
        let (id, mut node) = self.run.tree.allocate(self.run.cells)?;
        let mut scene = self.run.scene;
        self.earlier.truncate(self.run.latest_positions.len());
        for &cell in cells {
            self.earlier.push(scene.position);
            scene.advance(to_move::<N>(cell));
        }
        let barred = repeating_captures(&scene, &self.earlier);
        self.expander.propose_by_patterns(&self.knowledge.prior, &scene, barred);
        self.expander.open::<N>(scene.to_move, cells.len(), &mut node.edges);
        Some(id)
    }

    #[inline(always)]
    fn back_up(&mut self) {
        let (run, komi) = (self.run, self.run.aim.komi);
        let mut summary = lock(&run.summary);
        for (path, outcome) in &self.finished {
            summary.add(path.cells[0], outcome, komi);
        }
        drop(summary);
        while let Some((path, outcome)) = self.finished.pop() {
            let margin = outcome.margin();
            let black_reward = run.aim.reward(margin);
            let mut played = outcome.played_first;
            for (depth, (&id, &cell)) in path.nodes.iter().zip(&path.cells).enumerate().rev() {
                let mover = if depth % 2 == 0 { run.scene.to_move } else { !run.scene.to_move };
                if let Move::Place(point) = to_move::<N>(cell) {
                    played[mover] |= Bitboard::single(point);
                    played[!mover] -= Bitboard::single(point);
                }
                let reward = if mover == Color::Black { black_reward } else { 1.0 - black_reward };
                let mut node = run.tree.node(id);
                node.edges.reward(cell, played[mover], reward);
                node.tally.add(margin, komi);
                // The new node's parent has counted it already.
                node.descendants += usize::from(path.grew && depth + 2 < path.nodes.len());
            }
            self.unused.push(path);
        }
    }
}

/// Hands in the finished simulations and begins the next ones.
impl<const N: usize> Kernel for &mut PlayoutWorker<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.back_up();
        let most = if self.run.threads > 1 { SHARED_BATCH } else { 1 };
        for _ in 0..self.run.claim(most.min(1 + self.walks / WALKS_PER_BATCH)) {
            self.descend();
            self.walks += 1;
        }
    }
}

impl<const N: usize> Client<N> for PlayoutWorker<'_, N> {
    fn begin(&mut self, lane: usize) -> Option<&[u16]> {
        if self.waiting.is_empty() {
            self.backend.run(&mut *self);
        }
        self.playing[lane] = self.waiting.pop()?;
        self.until_check -= 1;
        if self.until_check == 0 {
            self.until_check = CHECK_EVERY * 2 / N;
            if (self.supervise)().is_break() {
                self.run.stop();
            }
        }
        Some(&self.playing[lane].cells)
    }

    fn finish(&mut self, lane: usize, outcome: &Outcome<N>) {
        self.finished.push((std::mem::take(&mut self.playing[lane]), *outcome));
    }
}
