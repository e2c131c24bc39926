//! One thread's simulations with the network: down the tree, an evaluation, and the result back up.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::bias::{Biases, Shape};
use super::expand::{Expander, repeating_captures, to_move};
use super::prior::Scene;
use super::run::Run;
use super::tally::Estimate;
use super::tree::{NodeId, lock};
use crate::board::{Color, Move};
use crate::network::{Backend, Cache, Evaluation, Query, Runner};
use crate::rules::Position;

/// A line that is this long is going round a cycle, or is of no more use.
const LONGEST_LINE: usize = 200;

pub struct NetworkWorker<'a, const N: usize> {
    run: &'a Run<'a, N>,
    cache: &'a Cache,
    runner: Runner<'a>,
    expander: Expander<'a>,
    /// The latest positions of the game, then those on the way down.
    earlier: Vec<Position<N>>,
    path: Vec<Step>,
    biases: Biases,
}

/// A node on the way down, with the move taken there.
struct Step {
    node: NodeId,
    shape: Option<Shape>,
    cell: u16,
}

/// Where a way down the tree ends.
struct Leaf<const N: usize> {
    scene: Scene<N>,
    query: Query<N>,
    /// The passes in a row that led to it.
    passes: usize,
    /// Whether the last node of the path was made on the way.
    grew: bool,
}

impl<'a, const N: usize> NetworkWorker<'a, N> {
    /// Simulates until the run is over. `supervise` may end it.
    pub fn work(
        run: &'a Run<'a, N>,
        cache: &'a Cache,
        supervise: &mut dyn FnMut() -> ControlFlow<()>,
    ) {
        let mut worker = Self {
            run,
            cache,
            runner: Runner::new(&cache.network, run.scene.position.size(), Backend::best()),
            expander: Expander::new(run.params, run.restrictions),
            earlier: run.latest_positions.clone(),
            path: Vec::new(),
            biases: Biases::new(),
        };
        while run.claim(1) == 1 {
            let leaf = worker.descend();
            let (estimate, evaluation) = worker.judge(&leaf);
            worker.back_up(&leaf, &estimate, evaluation.as_deref());
            if supervise().is_break() {
                run.stop();
            }
        }
    }

    fn descend(&mut self) -> Leaf<N> {
        let run = self.run;
        self.path.clear();
        self.earlier.truncate(run.latest_positions.len());
        let mut leaf =
            Leaf { scene: run.scene, query: run.query, passes: run.ending.passes, grew: false };
        let mut next = Some(run.root);
        while let Some(id) = next {
            let mut node = run.tree.node(id);
            let edge = node.edges.visit_by_policy(run.params);
            let mv = to_move::<N>(edge.cell);
            self.path.push(Step { node: id, shape: Shape::of(&leaf.scene), cell: edge.cell });
            self.earlier.push(leaf.scene.position);
            leaf.query.advance(mv);
            let Query { position, to_move, .. } = leaf.query;
            leaf.scene = Scene { position, to_move, recent: leaf.query.recent() };
            leaf.passes = if mv == Move::Pass { leaf.passes + 1 } else { 0 };
            if leaf.passes >= 2 || self.path.len() == LONGEST_LINE {
                break;
            }
            next = edge.child;
            if next.is_none() && !leaf.grew && run.may_grow(edge.visits) {
                next = self.grow(&leaf);
                *node.edges.child_mut(edge.cell) = next;
                leaf.grew = next.is_some();
                node.descendants += usize::from(leaf.grew);
            }
        }
        leaf
    }

    /// Most leaves are visited once, so a node is made at the second visit, from the cache.
    fn grow(&mut self, leaf: &Leaf<N>) -> Option<NodeId> {
        let (estimate, evaluation) = self.judge(leaf);
        let (scene, run) = (&leaf.scene, self.run);
        let barred = repeating_captures(scene, &self.earlier);
        let pass_wins = run.ending.win_by_passing(scene, leaf.passes, run.aim.komi).is_some();
        self.expander.propose_by_network(&*evaluation?, scene, barred, pass_wins);
        let (id, mut node) = run.tree.allocate(run.cells)?;
        self.expander.open::<N>(scene.to_move, self.path.len(), &mut node.edges);
        node.edges.set_first_value(for_player(scene.to_move, run.aim.expected_reward(&estimate)));
        Some(id)
    }

    /// There is no evaluation of a game that is over and can be counted.
    fn judge(&mut self, leaf: &Leaf<N>) -> (Estimate, Option<Arc<Evaluation>>) {
        let (scene, ending, komi) = (&leaf.scene, &self.run.ending, self.run.aim.komi);
        if leaf.passes >= 2 && !ending.rules.removes_dead {
            return (Estimate::count(&scene.position, komi), None);
        }
        let evaluation = self.cache.evaluate(&mut self.runner, &leaf.query);
        (ending.estimate(&evaluation, &leaf.query, leaf.passes, komi), Some(evaluation))
    }

    fn back_up(&mut self, leaf: &Leaf<N>, estimate: &Estimate, evaluation: Option<&Evaluation>) {
        let run = self.run;
        let mut summary = lock(&run.summary);
        summary.add_estimate(self.path[0].cell, estimate);
        if let Some(evaluation) = evaluation {
            summary.add_ownership(&leaf.scene, evaluation);
        }
        drop(summary);
        let correction = |biases: &Biases, shape: Option<Shape>| {
            shape.map_or(0.0, |shape| run.params.bias_share * biases.of(shape))
        };
        let mut reward = for_player(leaf.scene.to_move, run.aim.expected_reward(estimate))
            + correction(&self.biases, Shape::of(&leaf.scene));
        let mut below = None;
        for (depth, step) in self.path.iter().enumerate().rev() {
            reward = 1.0 - reward;
            let mut node = run.tree.node(step.node);
            if let Some(shape) = step.shape {
                self.biases.learn(shape, reward - node.edges.first_value(), node.tally.count + 1);
            }
            node.edges.end_visit(step.cell, reward, below);
            let value = node.edges.revalue(correction(&self.biases, step.shape), run.params);
            below = Some(1.0 - value);
            node.tally.add_estimate(estimate);
            // The new node's parent has counted it already.
            node.descendants += usize::from(leaf.grew && depth + 2 < self.path.len());
        }
    }
}

pub fn for_player(color: Color, black_reward: f32) -> f32 {
    if color == Color::Black { black_reward } else { 1.0 - black_reward }
}
