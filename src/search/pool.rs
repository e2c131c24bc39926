//! One evaluator's nodes, with the tree that one search leaves to the next.

use rand::SeedableRng;
use rand::seq::IteratorRandom;

use super::edges::{Edges, NodeId};
use super::evaluator::Evaluator;
use super::report::{Report, Watcher};
use super::root::Root;
use super::run::Run;
use super::task::Task;
use super::threads::simulate;
use super::totals::{Finding, Totals};
use super::tree::Tree;
use super::utility::Utility;
use crate::board::{Color, Symmetry, location_count, to_location};
use crate::network::Network;
use crate::playout::Rng;
use crate::rules::{Position, Rules};

/// One part in this many of the memory is held back for searches beside the kept tree.
const RESERVE: usize = 16;

#[derive(Default)]
pub struct Pool<E> {
    tree: Option<Tree<E>>,
    kept: Option<Kept>,
}

impl<E: Edges> Pool<E> {
    /// Drops the kept tree.
    pub fn forget(&mut self) {
        if let (Some(tree), Some(kept)) = (&self.tree, self.kept.take()) {
            tree.discard(kept.root);
        }
    }

    /// Makes way for the other evaluator's search, and returns the bytes that it may use of `total`.
    pub fn make_way(&mut self, task: &Task, total: usize) -> usize {
        if task.builds_on_kept_tree() {
            self.forget();
        }
        self.tree.take_if(|tree| self.kept.is_none() && tree.bytes() > total / RESERVE);
        let held = self.tree.as_ref().map_or(0, Tree::bytes);
        total.saturating_sub(held).max(total / RESERVE)
    }

    /// Searches within `room` bytes of the `total` that both pools share.
    pub fn search<const N: usize>(
        &mut self,
        root: &Root<N>,
        mut evaluator: impl Evaluator<N, Edges = E>,
        (room, total): (usize, usize),
        watcher: &mut dyn Watcher,
    ) -> Report {
        let (task, locations) = (root.task, location_count::<N>(root.task.game.size()));
        let tree = &*self.tree.get_or_insert_with(|| Tree::new(total - total / RESERVE, locations));
        let rng = &mut Rng::seed_from_u64(task.seed);
        let kept = self.kept.take_if(|_| task.builds_on_kept_tree());
        let kept = kept.and_then(|kept| kept.follow(tree, root));
        let kept_root = kept.as_ref().map(|kept| tree.node(kept.root));
        let utility = evaluator.choose_utility(kept_root.as_ref().map(|node| &node.edges), rng);
        drop(kept_root);
        let (id, utility, view) = match kept {
            Some(kept) if utility.is_like(&kept.utility, task.params().most_margin_drift) => {
                (kept.root, kept.utility, kept.view)
            }
            unfit => {
                unfit.inspect(|kept| tree.discard(kept.root));
                let id = tree.allocate().expect("a kept tree never fills the pool").0;
                (
                    id,
                    utility,
                    task.game.size().symmetries().choose(rng).unwrap_or(Symmetry::IDENTITY),
                )
            }
        };

        let mut totals = Totals::new(locations, task.with_ownership_by_move);
        let first_look = evaluator.open_root(&mut tree.node(id).edges, tree, &utility, view, rng);
        first_look.inspect(|it| it.add_to(&mut totals.ownership));

        let set_aside = self.kept.as_ref().map(|kept| tree.node(kept.root).descendants + 1);
        let free = tree.capacity() - set_aside.unwrap_or(tree.capacity() / RESERVE);
        let most_nodes = free.min(Tree::<E>::nodes_in(room, locations));
        let run = Run::new(root, (tree, id), most_nodes, utility, totals);
        simulate(&run, &mut evaluator, rng, watcher);
        let report = run.report();
        if task.builds_on_kept_tree() {
            self.kept = Some(Kept::new(id, task, utility, view));
        } else {
            tree.discard(id);
        }
        report
    }
}

/// The tree of the last search, and the position that it is about.
struct Kept {
    root: NodeId,
    rules: Rules,
    turns: usize,
    position: Position,
    color: Color,
    network: Option<Network>,
    /// Black's.
    doublings: f32,
    utility: Utility,
    view: Symmetry,
}

impl Kept {
    fn new(root: NodeId, task: &Task, utility: Utility, view: Symmetry) -> Self {
        let Task { game, color, .. } = *task;
        let (rules, turns, position) = (game.rules(), game.turns().len(), *game.position());
        Self {
            root,
            rules,
            turns,
            position,
            color,
            network: task.network.cloned(),
            doublings: color.sign() * task.doublings,
            utility,
            view,
        }
    }

    /// The part of this tree that is about `root`. The rest is discarded.
    fn follow<const N: usize>(mut self, tree: &Tree<impl Edges>, root: &Root<N>) -> Option<Self> {
        let Task { game, color, network, .. } = *root.task;
        let same_start =
            game.situations().nth(self.turns).is_some_and(|(at, _)| *at == self.position);
        let same_terms = self.rules == game.rules()
            && self.utility.komi == root.komi
            && self.doublings == color.sign() * root.task.doublings;
        // The kept tree took the next pass for the end of the game.
        let is_misled = root.task.tuning.conservative_pass
            && game.turns().len() > self.turns
            && game.ending_passes() > 0;
        if !same_start || !same_terms || is_misled || self.network.as_ref() != network {
            tree.discard(self.root);
            return None;
        }
        for turn in &game.turns()[self.turns..] {
            let take = || tree.node(self.root).edges.link(to_location::<N>(turn.mv))?.take();
            let child = (turn.color == self.color).then(take).flatten();
            tree.discard(self.root);
            (self.root, self.color) = (child?, !self.color);
        }
        if self.color != color {
            tree.discard(self.root);
            return None;
        }
        Some(self)
    }
}
