//! A convolution's weights as a file gives them.

use super::tensor::{BAND, Cell, to_cells};
use super::winograd::{SPAN, filter_step, unrolled};
use crate::network::kernel::Vector;

pub struct Filters {
    /// The side of the window, which is odd.
    pub width: usize,
    pub inputs: usize,
    pub outputs: usize,
    /// By the window's row, its column, the input, and the band of outputs.
    cells: Vec<Cell>,
}

impl Filters {
    /// `weights` go by the window's row, its column, the input and the output.
    pub fn new(width: usize, inputs: usize, outputs: usize, weights: &[f32]) -> Self {
        debug_assert_eq!(weights.len(), width * width * inputs * outputs);
        let mut cells = Vec::with_capacity(width * width * inputs * outputs.div_ceil(BAND));
        cells.extend(weights.chunks_exact(outputs).flat_map(to_cells));
        Self { width, inputs, outputs, cells }
    }

    pub fn bands(&self) -> usize {
        self.outputs.div_ceil(BAND)
    }

    /// The weights from one input at one place in the window.
    #[inline(always)]
    pub fn at(&self, tap: usize, input: usize, band: usize) -> &Cell {
        &self.cells[(tap * self.inputs + input) * self.bands() + band]
    }

    /// Writes Winograd's terms of one input's 3×3 weights, `stride` cells apart.
    #[inline(always)]
    pub fn to_terms<V: Vector>(
        &self,
        input: usize,
        band: usize,
        terms: &mut [Cell],
        stride: usize,
    ) {
        for group in 0..2 {
            let rows = unrolled!(i in 3 => {
                filter_step(unrolled!(j in 3 => V::load(&self.at(3 * i + j, input, band)[group])))
            });
            for j in 0..SPAN {
                let column = filter_step(unrolled!(i in 3 => rows[i][j]));
                for i in 0..SPAN {
                    let cell = &mut terms[(i * SPAN + j) * stride];
                    cell[group] = column[i].to_line();
                }
            }
        }
    }

    /// With each weight multiplied by the factors of its row and its column in the window.
    pub fn scaled(mut self, factors: &[f32]) -> Self {
        for (tap, cells) in
            self.cells.chunks_mut(self.inputs * self.outputs.div_ceil(BAND)).enumerate()
        {
            let factor = factors[tap / self.width] * factors[tap % self.width];
            cells
                .as_flattened_mut()
                .iter_mut()
                .for_each(|line| line.0 = line.0.map(|w| w * factor));
        }
        self
    }

    /// One convolution that does the work of both, with `other`'s outputs from the next band on.
    /// The two must have the same window and inputs.
    pub fn beside(&self, other: &Self) -> Self {
        let rows = self.cells.chunks(self.bands()).zip(other.cells.chunks(other.bands()));
        let cells = rows.flat_map(|(first, second)| first.iter().chain(second)).copied().collect();
        Self { outputs: self.bands() * BAND + other.outputs, cells, ..*self }
    }
}
