//! The tree that one search leaves to the next.

use super::Task;
use super::expand::to_cell;
use super::tally::Aim;
use super::tree::{NodeId, Tree};
use crate::board::{Color, Symmetry};
use crate::network::Network;
use crate::rules::{Position, Rules};

/// The tree of the last search, and the position that it is about.
pub struct Kept {
    pub root: NodeId,
    pub rules: Rules,
    pub turns: usize,
    pub position: Position,
    pub color: Color,
    pub network: Option<Network>,
    pub aim: Aim,
    pub view: Symmetry,
}

impl Kept {
    /// The part of this tree that is about the task's position. The rest is discarded.
    pub fn follow<const N: usize>(mut self, tree: &Tree, task: &Task, komi: f32) -> Option<Self> {
        let game = task.game;
        let same_start =
            game.situations().nth(self.turns).is_some_and(|(at, _)| *at == self.position);
        let same_judge = self.network.as_ref() == task.network;
        if !same_start || !same_judge || self.rules != game.rules() || self.aim.komi != komi {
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
