//! The layers of a version 1 network, which were rounded to 8 bits before they were saved.

use crate::network::kernel::GROUP;
use crate::network::layers::Dense;
use crate::network::layers::bytes::ByteConvolution;

pub type Floats = [f32; GROUP];

pub struct Block {
    /// Turns the trunk into this block's integer input.
    pub gain: Vec<Floats>,
    pub first: ByteConvolution,
    /// From the input's mean and maximum over the board to a further bias of `first`.
    pub from_pool: Option<Dense>,
    pub second: ByteConvolution,
}

pub struct Weights {
    pub stem: ByteConvolution,
    pub blocks: Vec<Block>,
    pub head_gain: Vec<Floats>,
    pub head: ByteConvolution,
    /// Its first two channels are the policy and the ownership.
    pub per_point: ByteConvolution,
    pub hidden: Dense,
    pub overall: Dense,
}

impl Weights {
    pub fn channels(&self) -> usize {
        self.head_gain.len() * GROUP
    }

    /// The gain of the block with this number, or of the head after the last.
    pub fn gain(&self, number: usize) -> &[Floats] {
        self.blocks.get(number).map_or(&self.head_gain, |block| &block.gain)
    }
}
