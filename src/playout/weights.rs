//! The learned numbers of the informed policy, and the tables that it reads them from.

use super::pattern::{AROUND, CATALOGUE};
use super::simd::{Table, blank_table};
use super::situation::{Digits, SETS, SITUATIONS};

/// A gate compares its entry with this many random bits.
pub const GATE_BITS: usize = 12;
/// The table entry for a weight whose logarithm is zero.
const UNIT: f32 = 64.0;
/// No move that keeps two liberties is turned down more often than 15 times in 16, so that a
/// turn always ends soon.
const LOWEST_CHANCE: f32 = 1.0 / 16.0;

/// Where each kind of weight begins in [`PolicyWeights`].
#[derive(Clone, Copy)]
pub struct Layout {
    /// The logarithm of the weight of each point of a set.
    pub sets: usize,
    /// A point around the last move has the sum of its shape's and its reply's logarithms.
    pub shapes: usize,
    pub replies: usize,
    /// The log-odds of passing a gate.
    pub shape_gate: usize,
    pub situation_gate: usize,
    pub len: usize,
}

impl Layout {
    pub fn get() -> Self {
        let replies = SETS + CATALOGUE.shapes;
        let shape_gate = replies + CATALOGUE.replies;
        let situation_gate = shape_gate + CATALOGUE.shapes;
        let len = situation_gate + SITUATIONS;
        Self { sets: 0, shapes: SETS, replies, shape_gate, situation_gate, len }
    }
}

/// All weights in one vector, as [`Layout`] arranges them.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyWeights(pub Vec<f32>);

impl PolicyWeights {
    /// Where learning starts: answer atari, avoid self-atari, and know no shapes.
    pub fn untrained() -> Self {
        let layout = Layout::get();
        let mut weights = vec![0.0; layout.len];
        weights[..SETS]
            .copy_from_slice(&[5.0, 7.0, 4.0, 6.5, 4.0, 3.0, 1.5, 3.0, 2.0, 7.0, 2.0, 0.0]);
        weights[layout.shapes..layout.replies].fill(2.0);
        weights[layout.shape_gate..layout.situation_gate].fill(2.0);
        for (index, weight) in weights[layout.situation_gate..].iter_mut().enumerate() {
            let Digits { liberties, size, captures } = Digits::decode(index);
            let gives_atari = index & 2 != 0;
            *weight = match size {
                _ if liberties > 1 || captures > 0 => 3.0,
                0..=3 if gives_atari => 1.5,
                0..=2 => 0.0,
                3 => -1.0,
                _ => -4.0,
            };
        }
        Self(weights)
    }
}

/// The weights as whole numbers, indexed as the playout loop wants them.
pub struct Tables {
    pub sets: [u64; SETS],
    pub replies: [Box<Table>; AROUND.len()],
    pub shape_gate: Box<Table>,
    pub situation_gate: Box<Table>,
}

impl Tables {
    pub fn new(weights: &PolicyWeights) -> Self {
        let mut tables = Self {
            sets: [0; SETS],
            replies: std::array::from_fn(|_| blank_table()),
            shape_gate: blank_table(),
            situation_gate: blank_table(),
        };
        tables.fill(weights);
        tables
    }

    pub fn fill(&mut self, PolicyWeights(weights): &PolicyWeights) {
        let layout = Layout::get();
        let scaled = |logarithm: f32| (UNIT * logarithm.min(10.0).exp()).round();
        let gate = |log_odds: f32, lowest: f32| {
            ((1.0 / (1.0 + (-log_odds).exp())).max(lowest) * (1 << GATE_BITS) as f32).round() as u16
        };
        self.sets = std::array::from_fn(|i| scaled(weights[layout.sets + i]) as u64);
        for entry in &CATALOGUE.entries {
            let (pattern, shape) = (entry.pattern as usize, usize::from(entry.shape));
            self.shape_gate[pattern] = gate(weights[layout.shape_gate + shape], LOWEST_CHANCE);
            for (table, reply) in self.replies.iter_mut().zip(entry.replies) {
                if let Some(reply) = reply {
                    let reply = weights[layout.replies + usize::from(reply)];
                    table[pattern] = scaled(weights[layout.shapes + shape] + reply) as u16;
                }
            }
        }
        for (index, &log_odds) in weights[layout.situation_gate..].iter().enumerate() {
            self.situation_gate[index] = match Digits::decode(index) {
                // Giving up seven stones kills nothing. Learning sees too few sekis to find that.
                Digits { liberties: 1, size: 5, captures: 0 } => 0,
                Digits { liberties: 1, .. } => gate(log_odds, 0.0),
                _ => gate(log_odds, LOWEST_CHANCE),
            };
        }
    }
}
