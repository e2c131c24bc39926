//! A matrix's weights, rotated and rounded to 8 bits.

use std::sync::OnceLock;

use wide::bytemuck::cast;

use super::matrix::{Matrix, ROTATED};
use super::rotation::rotate;
use super::rounding::{RUN, WEIGHT_LENGTH, finest_squares};
use crate::network::kernel::{
    Aligned, BYTE_OFFSET, Backend, Kernel, LANES, ROUNDER, Vector, unrolled,
};
use crate::network::ops::convolution::{LARGEST_BYTE, offset_sums, to_weight_bytes};

#[derive(Default)]
pub struct Weights {
    pub inputs: usize,
    /// By sixteen outputs, then four inputs.
    pub words: Vec<Aligned<u32>>,
    /// For each output, what one unit of a weight is worth, and what makes up for [`BYTE_OFFSET`].
    pub steps_and_starts: Vec<(Aligned, Aligned<u32>)>,
    /// What makes up for it in the two shorts of each run, by sixteen outputs.
    pub run_starts: Vec<Aligned<u32>>,
    tiles: OnceLock<Vec<Aligned<u32>>>,
}

impl Weights {
    /// They make up for `balance`, the factor of each input.
    pub fn new(matrix: &Matrix, balance: &[f32]) -> Self {
        let words = Vec::with_capacity(matrix.panels().len() * matrix.inputs / 4);
        let mut weights = Self { inputs: matrix.inputs, words, ..Self::default() };
        Backend::fastest().run(Quantise { matrix, balance, weights: &mut weights });
        weights
    }

    /// The words as a matrix unit takes them: each sixteen are transposed.
    pub fn tiles(&self) -> &[Aligned<u32>] {
        let tiles = self.words.as_chunks::<LANES>().0;
        let column = |at: usize| Aligned(tiles[at / LANES].map(|word| word.0[at % LANES]));
        self.tiles.get_or_init(|| (0..self.words.len()).map(column).collect())
    }
}

struct Quantise<'a> {
    matrix: &'a Matrix,
    balance: &'a [f32],
    weights: &'a mut Weights,
}

impl Kernel for Quantise<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { matrix, balance, weights } = self;
        let factors: Vec<f32> = balance.iter().map(|it| 1.0 / (it * ROTATED as f32)).collect();
        let mut rotated = vec![Aligned::default(); matrix.inputs];
        for panel in matrix.panels() {
            let mut largest = rotate::<V>(panel, &factors, &mut rotated).1;
            for [first, second] in rotated.as_chunks().0 {
                let sum = V::load(first) + V::load(second);
                largest = largest.max(sum).max(V::zero() - sum);
            }
            let mut step = largest / V::splat(LARGEST_BYTE);
            for run in rotated.as_chunks().0 {
                let [first, second] = finest_squares::<V>(run, WEIGHT_LENGTH);
                step = step.max(first.max(second).sqrt());
            }
            let (scale, mut start) = (V::splat(1.0) / step, V::zero());
            for run in rotated.as_chunks::<{ 4 * RUN }>().0 {
                let mut totals = V::zero();
                for four in run.as_chunks::<4>().0 {
                    let (bytes, sums) = to_weight_bytes(
                        unrolled!(i in 4 => V::load(&four[i]) * scale + V::splat(ROUNDER)),
                    );
                    weights.words.push(bytes);
                    totals = totals.add_shorts(sums);
                }
                start = offset_sums(start, totals);
                let totals: [i16; 2 * LANES] = cast(totals.words());
                weights
                    .run_starts
                    .push(Aligned(cast(totals.map(|it| it.wrapping_mul(-BYTE_OFFSET)))));
            }
            weights.steps_and_starts.push((step.to_aligned(), start.to_aligned()));
        }
    }
}
