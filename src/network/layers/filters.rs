//! A convolution's weights as a file gives them.

use super::tensor::{BAND, Cell, to_cells};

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

    /// One convolution that does the work of both, with `other`'s outputs from the next band on.
    /// The two must have the same window and inputs.
    pub fn beside(&self, other: &Self) -> Self {
        let rows = self.cells.chunks(self.bands()).zip(other.cells.chunks(other.bands()));
        let cells = rows.flat_map(|(first, second)| first.iter().chain(second)).copied().collect();
        Self { outputs: self.bands() * BAND + other.outputs, cells, ..*self }
    }
}
