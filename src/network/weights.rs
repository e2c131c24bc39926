//! A network's layers. `train/student.py` is the same network in floating point.

/// Channels go in groups of this many.
pub const GROUP: usize = 16;
/// Activations stay within seven bits, so that AVX2 adds two products without saturating.
pub const MOST_ACTIVE: f32 = 127.0;

pub type Floats = [f32; GROUP];

/// For each of a group of output channels, its weights on four input channels.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Filters(pub [[i8; 4]; GROUP]);

/// Gives `sum * scale + bias` for each output channel.
pub struct Convolution {
    /// The side of its window: 1 or 3.
    pub width: usize,
    /// By the window's row, its column, four input channels, and the group of outputs.
    pub filters: Vec<Filters>,
    pub scale: Vec<Floats>,
    pub bias: Vec<Floats>,
}

pub struct Dense {
    /// By input, then output.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

pub struct Block {
    /// Turns the trunk into this block's integer input.
    pub gain: Vec<Floats>,
    pub first: Convolution,
    /// From the input's mean and maximum over the board to a further bias of `first`.
    pub from_pool: Option<Dense>,
    pub second: Convolution,
}

pub struct Weights {
    pub stem: Convolution,
    pub blocks: Vec<Block>,
    pub head_gain: Vec<Floats>,
    pub head: Convolution,
    /// Its first two channels are the policy and the ownership.
    pub per_point: Convolution,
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

impl Dense {
    /// The order of the sums is fixed, so every processor gets the same bits.
    #[inline(always)]
    pub fn apply(&self, input: &[f32], output: &mut Vec<f32>) {
        output.clone_from(&self.bias);
        for (weights, input) in self.weights.chunks_exact(self.bias.len()).zip(input) {
            for (sum, weight) in output.iter_mut().zip(weights) {
                *sum += weight * input;
            }
        }
    }
}
