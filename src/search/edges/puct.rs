//! How a node picks a move, and sums up its moves, when the network judges.

use super::{CELLS, Edge, Edges, WIDTH};
use crate::search::params::Params;

/// The deviation of the rewards below an ordinary node, and the visits that this guess is worth.
const USUAL_DEVIATION: f32 = 0.2;
const GUESSED_VISITS: f32 = 2.0;

/// What a node knows besides its moves. Rewards are the mover's.
#[derive(Clone, Copy, Default)]
pub struct Own {
    /// The network's reward in the node's own position.
    first: f32,
    /// The latest result of [`Edges::revalue`].
    value: f32,
    /// The rewards that came back through the node, and their squared distances from `first`.
    count: f32,
    squares: f32,
}

impl Edges {
    pub fn set_first_value(&mut self, reward: f32) {
        self.own.first = reward;
        if self.own.count == 0.0 {
            self.own.value = reward;
        }
    }

    pub fn first_value(&self) -> f32 {
        self.own.first
    }

    /// How widely the rewards below the node differ.
    pub fn deviation(&self) -> f32 {
        let guessed = GUESSED_VISITS * USUAL_DEVIATION.powi(2);
        ((self.own.squares + guessed) / (self.own.count + GUESSED_VISITS)).sqrt()
    }

    /// Picks a move by the network's policy and values, and counts a visit to it.
    pub fn visit_by_policy(&mut self, params: &Params) -> Edge {
        let (mut count, mut tried) = ([0.0; WIDTH], [0.0; WIDTH]);
        for block in &self.blocks {
            for i in 0..WIDTH {
                let visits = if block.prior[i] >= 0.0 { block.visits[i] as f32 } else { 0.0 };
                count[i] += visits;
                tried[i] += if visits > 0.0 { block.prior[i] } else { 0.0 };
            }
        }
        let [count, tried] = [count, tried].map(|sums| sums.iter().sum::<f32>());
        let untried = self.own.value - params.untried_discount * tried.sqrt();
        let growth = params.network_exploration_growth * (1.0 + count / 500.0).ln();
        let unrest = 1.0 + params.unrest_share * (self.deviation() / USUAL_DEVIATION - 1.0);
        let weight = (params.network_exploration + growth) * unrest;
        let exploration = (weight * (count + 0.5).sqrt()).max(1e-3);
        let (mut best, mut most) = ((0, 0), f32::MIN);
        for (number, block) in self.blocks.iter().enumerate() {
            for i in 0..CELLS {
                let value = if block.visits[i] > 0 { block.value[i] } else { untried };
                let urgency = value + exploration * block.prior[i] / (1.0 + block.visits[i] as f32);
                if urgency > most {
                    (best, most) = ((number, i), urgency);
                }
            }
        }
        self.visit(best.0, best.1)
    }

    /// Ends a visit to `cell` that found `reward`. `below` is the value of the move's node, if the
    /// visit went through one.
    pub fn end_visit(&mut self, cell: u16, reward: f32, below: Option<f32>) {
        self.own.count += 1.0;
        self.own.squares += (reward - self.own.value).powi(2);
        let (block, i) = self.slot(cell);
        match below {
            Some(value) => block.value[i] = value,
            None if block.child[i].is_none() => self.reward_move(cell, reward),
            // Another thread has made the node meanwhile, and sets the value.
            None => {}
        }
    }

    /// The node's value: a mean over its moves and its own position, whose reward is raised by
    /// `correction`. The better moves weigh more than their visits, as the others were only tried.
    pub fn revalue(&mut self, correction: f32, params: &Params) -> f32 {
        let (mut rewards, mut weights) = ([0.0; WIDTH], [0.0; WIDTH]);
        let (mut count, last) = ([0.0; WIDTH], self.own.value);
        for block in &self.blocks {
            for i in 0..WIDTH {
                let visits = if block.prior[i] >= 0.0 { block.visits[i] as f32 } else { 0.0 };
                let lead = params.best_move_pull * (block.value[i] - last) * visits.sqrt().sqrt();
                let weight = visits * (1.0 + lead / (1.0 + lead.abs()));
                rewards[i] += weight * block.value[i];
                weights[i] += weight;
                count[i] += visits;
            }
        }
        let [rewards, weights, count] =
            [rewards, weights, count].map(|sums| sums.iter().sum::<f32>());
        let moves = rewards / weights.max(f32::MIN_POSITIVE);
        self.own.value = (self.own.first + correction + count * moves) / (1.0 + count);
        self.own.value
    }
}
