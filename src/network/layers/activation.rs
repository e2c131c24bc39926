//! What comes between two convolutions: a scale and a shift for each channel, and a function.

use super::tensor::{BAND, Cell, Grid, Tensor, grow, to_cells};
use crate::network::kernel::{GROUP, Kernel, Vector};

/// Adding this to a float leaves the nearest integer in its low bits.
pub const ROUNDER: f32 = (3 << 22) as f32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Identity,
    Relu,
    Mish,
}

impl Function {
    #[inline(always)]
    fn apply<V: Vector>(self, x: V) -> V {
        match self {
            Self::Identity => x,
            Self::Relu => x.max(V::zero()),
            Self::Mish => {
                // x * tanh(ln(1 + e^x)), with one exponential.
                let power = exp(x.max(V::splat(-30.0)).min(V::splat(20.0)));
                let above = power * (power + V::splat(2.0));
                x * (above / (above + V::splat(2.0)))
            }
        }
    }

    /// For the few values of a dense layer.
    pub fn apply_to_all(self, values: &mut [f32]) {
        for value in values {
            *value = match self {
                Self::Identity => *value,
                Self::Relu => value.max(0.0),
                Self::Mish => *value * value.exp().ln_1p().tanh(),
            };
        }
    }
}

/// Right to within six parts in a million.
#[inline(always)]
fn exp<V: Vector>(x: V) -> V {
    const EXPONENT_BIAS: f32 = 127.0;
    let doublings = x * V::splat(std::f32::consts::LOG2_E);
    let whole = doublings + V::splat(ROUNDER + EXPONENT_BIAS);
    let rest = doublings - (whole - V::splat(ROUNDER + EXPONENT_BIAS));
    let mut power = V::splat(0.009_570_102);
    for coefficient in [0.055_917_86, 0.240_247_45, 0.693_121_8, 0.999_999_3] {
        power = power * rest + V::splat(coefficient);
    }
    power * whole.shift_to_exponent()
}

/// Lambert's continued fraction, which is right to within 0.0002 and vectorises.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.9, 4.9);
    let square = x * x;
    let above = x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)));
    above / (135_135.0 + square * (62_370.0 + square * (3150.0 + square * 28.0)))
}

/// Gives `function(x * scale + shift)`.
pub struct Activation {
    pub channels: usize,
    scale: Vec<Cell>,
    shift: Vec<Cell>,
    function: Function,
}

impl Activation {
    pub fn new(scale: &[f32], shift: &[f32], function: Function) -> Self {
        let [scale_cells, shift] = [scale, shift].map(|numbers| to_cells(numbers).collect());
        Self { channels: scale.len(), scale: scale_cells, shift, function }
    }

    pub fn bands(&self) -> usize {
        self.scale.len()
    }
}

/// One band's figures over a board.
#[derive(Clone, Copy, Default)]
struct Summary {
    sum: Cell,
    highest: Cell,
    lowest: Cell,
}

/// The input of the next convolution. Its cells off the board stay zero, but for the grid's echoes.
#[derive(Default)]
pub struct Active {
    pub tensor: Tensor,
    channels: usize,
    /// By board, then band.
    summaries: Vec<Summary>,
}

impl Active {
    fn each_channel(&self, board: usize, of: fn(&Summary) -> &Cell) -> impl Iterator<Item = f32> {
        let summaries = &self.summaries[board * self.tensor.bands..];
        let at = move |i: usize| of(&summaries[i / BAND])[i / GROUP % 2].0[i % GROUP];
        (0..self.channels).map(at)
    }

    pub fn sums(&self, board: usize) -> impl Iterator<Item = f32> {
        self.each_channel(board, |summary| &summary.sum)
    }

    pub fn maxima(&self, board: usize) -> impl Iterator<Item = f32> {
        self.each_channel(board, |summary| &summary.highest)
    }

    /// How far from zero each channel gets.
    pub fn reach(&self, board: usize) -> impl Iterator<Item = f32> {
        let minima = self.each_channel(board, |summary| &summary.lowest);
        self.maxima(board).zip(minima).map(|(highest, lowest)| highest.max(-lowest))
    }
}

/// The smallest unit in which no channel's reach is above `largest`, and no point's values have a
/// Euclidean length above `length`.
pub fn finest_unit(reaches: impl Iterator<Item = f32>, largest: f32, length: f32) -> f32 {
    let (most, squares) =
        reaches.fold((1e-9f32, 0.0), |(most, squares), x| (most.max(x), squares + x * x));
    (most / largest).max(f32::sqrt(squares) / length)
}

/// Activates `input`'s bands from `first_band` on.
pub struct Activate<'a> {
    pub layer: &'a Activation,
    pub grid: &'a Grid,
    pub input: &'a Tensor,
    pub first_band: usize,
    /// What is first added to each board's channels, by board and then band. It may be empty.
    pub biases: &'a [Cell],
    pub output: &'a mut Active,
}

impl Activate<'_> {
    #[inline(always)]
    fn one_band<V: Vector>(&mut self, board: usize, band: usize, function: Function) {
        let index = board * self.layer.bands() + band;
        let (mut scale, mut shift) = ([V::zero(); 2], [V::zero(); 2]);
        for i in 0..2 {
            scale[i] = V::load(&self.layer.scale[band][i]);
            shift[i] = V::load(&self.layer.shift[band][i]);
            if let Some(bias) = self.biases.get(index) {
                shift[i] = shift[i] + V::load(&bias[i]) * scale[i];
            }
        }
        let input = self.input.band(board, self.first_band + band);
        let output = self.output.tensor.band_mut(board, band);
        let (mut sum, mut lowest) = ([V::zero(); 2], [V::zero(); 2]);
        let mut highest = [V::splat(f32::MIN); 2];
        for &place in &self.grid.places {
            for i in 0..2 {
                let value = function.apply(V::load(&input[place][i]) * scale[i] + shift[i]);
                output[place][i] = value.to_line();
                sum[i] = sum[i] + value;
                highest[i] = highest[i].max(value);
                if function != Function::Relu {
                    lowest[i] = lowest[i].min(value);
                }
            }
        }
        for &(from, to) in &self.grid.echoes {
            output[to] = output[from];
        }
        let summary = &mut self.output.summaries[index];
        for i in 0..2 {
            summary.sum[i] = sum[i].to_line();
            summary.highest[i] = highest[i].to_line();
            summary.lowest[i] = lowest[i].to_line();
        }
    }
}

impl Kernel for Activate<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(mut self) {
        let (boards, bands) = (self.input.boards, self.layer.bands());
        self.output.tensor.reshape(self.grid, boards, bands);
        self.output.channels = self.layer.channels;
        grow(&mut self.output.summaries, boards * bands);
        for board in 0..boards {
            for band in 0..bands {
                // Each arm gets a loop of its own.
                match self.layer.function {
                    Function::Identity => self.one_band::<V>(board, band, Function::Identity),
                    Function::Relu => self.one_band::<V>(board, band, Function::Relu),
                    Function::Mish => self.one_band::<V>(board, band, Function::Mish),
                }
            }
        }
    }
}
