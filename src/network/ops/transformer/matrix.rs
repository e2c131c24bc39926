//! A layer's weights before they are rounded.

use crate::network::kernel::{Aligned, LANES};
use crate::network::ops::filters::add_squares;

/// Inputs are rotated in groups of this many, and padded to whole groups.
pub const ROTATED: usize = 64;

pub struct Matrix {
    pub inputs: usize,
    /// By sixteen outputs, then input.
    weights: Vec<Aligned>,
}

impl Matrix {
    /// `weight` takes an input and an output.
    pub fn new(inputs: usize, outputs: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let padded = inputs.next_multiple_of(ROTATED);
        let mut weights = vec![Aligned::default(); outputs.div_ceil(LANES) * padded];
        for input in 0..inputs {
            for output in 0..outputs {
                weights[output / LANES * padded + input].0[output % LANES] = weight(input, output);
            }
        }
        Self { inputs: padded, weights }
    }

    /// Each has sixteen outputs, by input.
    pub fn panels(&self) -> impl ExactSizeIterator<Item = &[Aligned]> {
        self.weights.chunks_exact(self.inputs)
    }

    /// The Euclidean length of each output's weights.
    pub fn output_lengths(&self) -> Vec<f32> {
        let of_panel = |panel: &[Aligned]| panel.iter().fold([0.0; LANES], add_squares);
        self.panels().flat_map(of_panel).map(f32::sqrt).collect()
    }

    /// The same for each input's.
    pub fn input_lengths(&self) -> Vec<f32> {
        let of_input =
            |input: usize| self.panels().map(|it| &it[input]).fold([0.0; LANES], add_squares);
        (0..self.inputs).map(|input| of_input(input).iter().sum::<f32>().sqrt()).collect()
    }
}
