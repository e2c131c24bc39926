//! A layer's weights as a file gives them.

use super::rotation::rotate_weights;
use super::tensor::{PACK, Pack, to_packs};
use crate::network::kernel::{Aligned, Backend, Kernel, LANES, Vector};

#[derive(Clone)]
pub struct Filters {
    /// The side of the window, which is odd.
    pub width: usize,
    pub inputs: usize,
    pub outputs: usize,
    /// By the window's row, its column, the input, and the pack of outputs.
    weights: Vec<Pack>,
}

impl Filters {
    /// `weights` go by the window's row, its column, the input and the output.
    pub fn new(width: usize, inputs: usize, outputs: usize, weights: &[f32]) -> Self {
        debug_assert_eq!(weights.len(), width * width * inputs * outputs);
        let mut packs = Vec::with_capacity(width * width * inputs * outputs.div_ceil(PACK));
        packs.extend(weights.chunks_exact(outputs).flat_map(to_packs));
        Self { width, inputs, outputs, weights: packs }
    }

    pub fn packs(&self) -> usize {
        self.outputs.div_ceil(PACK)
    }

    /// The weights from one input at one place in the window.
    #[inline(always)]
    pub fn at(&self, tap: usize, input: usize, pack: usize) -> &Pack {
        &self.weights[(tap * self.inputs + input) * self.packs() + pack]
    }

    /// The weight from one input to one output, in a 1×1 window.
    #[inline]
    pub fn weight(&self, input: usize, output: usize) -> f32 {
        self.at(0, input, output / PACK)[output / LANES % 2].0[output % LANES]
    }

    /// With each weight multiplied by the factors of its row and its column in the window.
    pub fn scaled(mut self, factors: &[f32]) -> Self {
        let per_tap = self.inputs * self.packs();
        for (tap, packs) in self.weights.chunks_mut(per_tap).enumerate() {
            let factor = factors[tap / self.width] * factors[tap % self.width];
            for half in packs.as_flattened_mut() {
                *half = Aligned(half.0.map(|weight| weight * factor));
            }
        }
        self
    }

    /// The Euclidean length of each input's weights.
    pub fn input_lengths(&self) -> Vec<f32> {
        let mut squares = vec![[0.0; LANES]; self.inputs];
        for (row, packs) in self.weights.chunks(self.packs()).enumerate() {
            let sums = &mut squares[row % self.inputs];
            *sums = packs.as_flattened().iter().fold(*sums, add_squares);
        }
        squares.iter().map(|sums| sums.iter().sum::<f32>().sqrt()).collect()
    }

    /// For inputs, in whole packs, that are multiplied by `balance` and rotated.
    pub fn rotated(mut self, balance: &[f32]) -> Self {
        struct Rotate<'a>(&'a mut Filters, &'a [[f32; PACK]]);
        impl Kernel for Rotate<'_> {
            #[inline(always)]
            fn run<V: Vector>(self) {
                let (packs, Self(filters, factors)) = (self.0.packs(), self);
                for (number, weights) in filters.weights.chunks_mut(PACK * packs).enumerate() {
                    for pack in 0..packs {
                        rotate_weights::<V>(
                            &mut weights[pack..],
                            packs,
                            &factors[number % factors.len()],
                        );
                    }
                }
            }
        }
        let factors: Vec<f32> = balance.iter().map(|it| 1.0 / (it * PACK as f32)).collect();
        Backend::fastest().run(Rotate(&mut self, factors.as_chunks().0));
        self
    }

    /// One layer that does the work of both, with `other`'s outputs from the next pack on.
    /// The two must have the same window and inputs.
    pub fn beside(&self, other: &Self) -> Self {
        let rows = self.weights.chunks(self.packs()).zip(other.weights.chunks(other.packs()));
        let weights = rows.flat_map(|(first, second)| first.iter().chain(second)).copied();
        Self { outputs: self.packs() * PACK + other.outputs, weights: weights.collect(), ..*self }
    }
}

pub fn add_squares(sums: [f32; LANES], weights: &Aligned) -> [f32; LANES] {
    std::array::from_fn(|i| sums[i] + weights.0[i] * weights.0[i])
}
