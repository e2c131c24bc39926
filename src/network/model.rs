//! A network as data: a stem, blocks and heads.

use super::ops::{Activation, Convolution, Dense, Filters, Layer, RmsNorm};
use crate::board::Size;

pub struct Model {
    pub name: String,
    /// That of its file's format.
    pub version: usize,
    pub family: Family,
    pub trunk: Trunk,
    /// The first layer of each head, side by side.
    pub to_heads: Convolution,
    pub heads: Vec<Head>,
    pub imitator: Option<Imitator>,
}

impl Model {
    pub fn is_transformer(&self) -> bool {
        self.trunk.blocks.iter().all(|block| matches!(block, Block::Transformer(_)))
    }

    /// The positions that it takes at once to run at full speed. A large network's weights come from
    /// main memory, which keeps up with a convolution only if each is used for a 19×19 board's worth
    /// of points.
    pub fn best_batch(&self, size: Size) -> usize {
        match self.family {
            Family::KataGo { .. } if !self.is_transformer() => {
                (Size::MAX.area() / size.area()).min(4)
            }
            _ => 1,
        }
    }
}

/// What a network is shown, and what its outputs mean.
pub enum Family {
    Kosumi,
    KataGo {
        units: Units,
        /// Whether it is shown the areas that would be safe if suicide were legal, whatever the rules.
        assumes_suicide: bool,
    },
}

/// What the outputs of KataGo's value head are multiplied by.
pub struct Units {
    pub score: f32,
    pub deviation: f32,
    pub lead: f32,
    pub variance_time: f32,
    pub value_error: f32,
    pub score_error: f32,
}

/// A convolution has no bias: that is part of the activations that read its result.
pub struct Trunk {
    pub stem: Filters,
    /// From the inputs for the whole board to a bias of the stem.
    pub from_globals: Option<Dense>,
    pub blocks: Vec<Block>,
    pub tip_norm: Option<RmsNorm>,
    pub tip: Activation,
}

pub enum Block {
    Residual(Box<Residual>),
    /// All the transformer layers that follow one another.
    Transformer(Vec<Layer>),
}

/// Adds to the trunk what two convolutions, and whatever lies between them, make of it.
pub struct Residual {
    pub entry: Activation,
    pub first: Convolution,
    /// It gives a bias of `middle`.
    pub pooling: Option<Pooling>,
    /// In a nested bottleneck, `first` starts a narrower trunk that goes through these.
    pub nested: Vec<Block>,
    pub middle: Activation,
    pub second: Convolution,
}

/// Turns some channels' statistics over the board into a bias of others.
pub struct Pooling {
    /// With one, it pools the channels that follow those others. If not, the block's entry.
    pub branch: Option<Activation>,
    pub statistics: &'static [Statistic],
    pub to_bias: Dense,
}

#[derive(Clone, Copy)]
pub enum Statistic {
    Mean,
    Maximum,
    /// The mean times a tenth of how far the board's side is above this one.
    MeanBySide(f32),
    /// The mean times the square of that, less a tenth.
    MeanBySideSquared(f32),
}

pub struct Head {
    pub pooling: Option<Pooling>,
    pub activation: Activation,
    pub per_point: Convolution,
    /// One for each of those outputs that is used.
    pub per_point_bias: Vec<f32>,
    /// The input of `hidden`: what `pooling` found, and then these of `activation`.
    pub statistics: &'static [Statistic],
    pub hidden: Option<Dense>,
    /// Each reads `hidden`, or else its input, and gives outputs for the whole board.
    pub overall: Vec<Dense>,
}

/// Predicts a person's move from the planes, their rank and the model's own trunk.
pub struct Imitator {
    pub trunk: Trunk,
    /// What is added to its stem.
    pub from_trunk: Convolution,
    pub policy: Convolution,
}
