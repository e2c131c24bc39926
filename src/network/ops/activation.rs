//! What comes between two convolutions: a scale and a shift for each channel, and a function.

use super::functions::Function;
use super::rotation::rotate_lanes;
use super::tensor::{Grid, PACK, Pack, Tensor, grow, to_packs};
use crate::network::kernel::{Aligned, Kernel, LANES, Vector, unrolled};

/// Gives `function(x * scale + shift)`.
pub struct Activation {
    pub channels: usize,
    pub function: Function,
    scale: Vec<Pack>,
    shift: Vec<Pack>,
    /// If it has any, the results are multiplied by these and rotated.
    balance: Vec<Pack>,
}

impl Activation {
    pub fn new(scale: &[f32], shift: &[f32], function: Function) -> Self {
        let [scale_packs, shift] = [scale, shift].map(|numbers| to_packs(numbers).collect());
        Self { channels: scale.len(), scale: scale_packs, shift, function, balance: Vec::new() }
    }

    pub(super) fn rotate_after(&mut self, balance: &[f32]) {
        self.balance = to_packs(balance).collect();
    }

    pub fn packs(&self) -> usize {
        self.scale.len()
    }

    #[inline(always)]
    pub fn scale_and_shift(&self, channel: usize) -> (f32, f32) {
        let (pack, half, lane) = (channel / PACK, channel / LANES % 2, channel % LANES);
        (self.scale[pack][half].0[lane], self.shift[pack][half].0[lane])
    }
}

/// The input of the next convolution, and each channel's statistics over each board. Its places
/// off the board stay zero, but for the grid's edge copies.
#[derive(Default)]
pub struct Active {
    pub tensor: Tensor,
    channels: usize,
    means: Vec<[f32; LANES]>,
    maxima: Vec<[f32; LANES]>,
    /// How far from zero each channel gets.
    reaches: Vec<[f32; LANES]>,
}

impl Active {
    fn of_board<'a>(&self, figures: &'a [[f32; LANES]], board: usize) -> &'a [[f32; LANES]] {
        &figures[2 * board * self.tensor.packs..][..2 * self.tensor.packs]
    }

    pub fn means(&self, board: usize) -> &[f32] {
        &self.of_board(&self.means, board).as_flattened()[..self.channels]
    }

    pub fn maxima(&self, board: usize) -> &[f32] {
        &self.of_board(&self.maxima, board).as_flattened()[..self.channels]
    }

    /// The smallest unit in which no value on the board is above `largest`, and no point's values
    /// have a Euclidean length above `length`.
    #[inline(always)]
    pub fn finest_unit<V: Vector>(&self, board: usize, largest: f32, length: f32) -> f32 {
        let (mut most, mut squares) = (V::splat(1e-9), V::zero());
        for &reaches in self.of_board(&self.reaches, board) {
            let reaches = V::load(&Aligned(reaches));
            (most, squares) = (most.max(reaches), squares + reaches * reaches);
        }
        // Floats above zero are in the order of their bits.
        let most = f32::from_bits(most.words().into_iter().fold(0, u32::max));
        (most / largest).max(squares.to_aligned::<f32>().0.iter().sum::<f32>().sqrt() / length)
    }
}

/// Activates `input`'s packs from `first_pack` on.
pub struct Activate<'a> {
    pub layer: &'a Activation,
    pub grid: &'a Grid,
    pub input: &'a Tensor,
    pub first_pack: usize,
    /// What is first added to each board's channels, by board and then pack. It may be empty.
    pub biases: &'a [Pack],
    pub output: &'a mut Active,
}

impl Activate<'_> {
    #[inline(always)]
    fn one_pack<V: Vector>(&mut self, board: usize, pack: usize, function: Function) {
        let index = board * self.layer.packs() + pack;
        let (mut scale, mut shift) = ([V::zero(); 2], [V::zero(); 2]);
        for i in 0..2 {
            scale[i] = V::load(&self.layer.scale[pack][i]);
            shift[i] = V::load(&self.layer.shift[pack][i]);
            if let Some(bias) = self.biases.get(index) {
                shift[i] = shift[i] + V::load(&bias[i]) * scale[i];
            }
        }
        let input = self.input.pack(board, self.first_pack + pack);
        let output = &mut self.output.tensor.pack_mut(board, pack)[..input.len()];
        let (mut sum, mut lowest) = ([V::zero(); 2], [V::zero(); 2]);
        let mut highest = [V::splat(f32::MIN); 2];
        for &place in &self.grid.places {
            for i in 0..2 {
                let value = function.apply(V::load(&input[place][i]) * scale[i] + shift[i]);
                output[place][i] = value.to_aligned();
                sum[i] = sum[i] + value;
                highest[i] = highest[i].max(value);
                if function != Function::Relu {
                    lowest[i] = lowest[i].min(value);
                }
            }
        }
        for i in 0..2 {
            let (at, area) = (2 * index + i, V::splat(self.grid.places.len() as f32));
            self.output.means[at] = (sum[i] / area).to_aligned().0;
            self.output.maxima[at] = highest[i].to_aligned().0;
            self.output.reaches[at] = highest[i].max(V::zero() - lowest[i]).to_aligned().0;
        }
    }

    /// In one loop with the function, each point's chain of steps would be too long to overlap the next's.
    #[inline(always)]
    fn rotate<V: Vector>(&mut self, board: usize, pack: usize, balance: &Pack) {
        let output = self.output.tensor.pack_mut(board, pack);
        let (balance, mut squares) = (unrolled!(i in 2 => V::load(&balance[i])), [V::zero(); 2]);
        for &place in &self.grid.places {
            let values = rotate_lanes(unrolled!(i in 2 => V::load(&output[place][i]) * balance[i]));
            unrolled!(i in 2 => {
                output[place][i] = values[i].to_aligned();
                squares[i] = squares[i].max(values[i] * values[i]);
            });
        }
        let first = 2 * (board * self.layer.packs() + pack);
        unrolled!(i in 2 => self.output.reaches[first + i] = squares[i].sqrt().to_aligned().0);
    }
}

impl Kernel for Activate<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let (boards, packs) = (self.input.boards, self.layer.packs());
        let Active { tensor, channels, means, maxima, reaches } = &mut *self.output;
        tensor.reshape(self.grid, boards, packs);
        *channels = self.layer.channels;
        for figures in [means, maxima, reaches] {
            grow(figures, 2 * boards * packs);
        }
        for board in 0..boards {
            for pack in 0..packs {
                // Each arm gets a loop of its own.
                match self.layer.function {
                    Function::Relu => self.one_pack::<V>(board, pack, Function::Relu),
                    Function::Mish => self.one_pack::<V>(board, pack, Function::Mish),
                    rare => self.one_pack::<V>(board, pack, rare),
                }
                if let Some(balance) = self.layer.balance.get(pack) {
                    self.rotate::<V>(board, pack, balance);
                }
            }
        }
    }
}
