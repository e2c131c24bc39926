//! KataGo's networks, of model versions 8 to 15.

pub mod file;
mod forward;
mod input;
#[cfg(test)]
mod tests;
mod tokens;

pub use input::Input;

use super::layers::{Activation, Convolution, Dense, Filters, Function};

pub struct Weights {
    pub name: String,
    pub version: usize,
    units: Units,
    stem: Filters,
    from_globals: Dense,
    blocks: Vec<Block>,
    tip: Activation,
    /// The first layers of the policy, of its pooling and of the value, side by side.
    heads: Convolution,
    policy: PolicyHead,
    value: ValueHead,
}

impl Weights {
    pub fn channels(&self) -> usize {
        self.tip.channels
    }
}

/// What the value head's outputs are multiplied by.
struct Units {
    score: f32,
    deviation: f32,
    lead: f32,
    variance_time: f32,
    value_error: f32,
    score_error: f32,
}

/// Adds to the trunk what two convolutions, and whatever lies between them, make of it.
struct Block {
    entry: Activation,
    first: Convolution,
    between: Between,
    middle: Activation,
    second: Convolution,
}

enum Between {
    Nothing,
    /// `first` has further channels, after those that `middle` reads.
    Pooling(Pooling),
    /// A nested bottleneck: `first` starts a narrower trunk.
    Blocks(Vec<Block>),
}

/// Turns some channels' means and maxima over the board into a bias of the others.
struct Pooling {
    activation: Activation,
    to_bias: Dense,
}

struct PolicyHead {
    pooling: Pooling,
    activation: Activation,
    logits: Convolution,
    /// From the pooled channels to the logit of a pass, with a hidden layer from version 15 on.
    pass_hidden: Option<(Dense, Function)>,
    pass: Dense,
}

struct ValueHead {
    activation: Activation,
    hidden: Dense,
    function: Function,
    /// The logits of a win, a loss and no result.
    outcome: Dense,
    scores: Dense,
    ownership: Convolution,
}
