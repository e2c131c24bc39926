//! Residual blocks of two coarse convolutions.

use super::shorts::{Shorten, Shorts};
use super::{CoarseConvolution, Convolve, Scratch};
use crate::network::kernel::Backend;
use crate::network::layers::dense::Dense;
use crate::network::layers::tensor::{Cell, Grid, Tensor, to_cells};
use crate::network::layers::tiles::Tiles;

/// Each convolution comes after a bias and a ReLU. The second's result is added to the trunk.
pub struct ResidualBlock {
    pub entry_bias: Vec<f32>,
    pub first: CoarseConvolution,
    /// From the mean and the maximum of `first`'s inputs over the board to more of `middle_bias`.
    pub from_pool: Option<Dense>,
    pub middle_bias: Vec<f32>,
    pub second: CoarseConvolution,
}

impl ResidualBlock {
    /// Its 8-bit multiplications.
    pub fn products(&self, tiles: &Tiles) -> usize {
        self.first.products(tiles) + self.second.products(tiles)
    }
}

#[derive(Default)]
pub struct Buffers {
    middle: Tensor,
    biases: Vec<Cell>,
    shorts: Shorts,
    scratch: Scratch,
}

impl Buffers {
    pub fn add_blocks(
        &mut self,
        blocks: &[ResidualBlock],
        trunk: &mut Tensor,
        (backend, grid, tiles): (Backend, &Grid, &Tiles),
    ) {
        let Self { middle, biases, shorts, scratch } = self;
        middle.reshape(grid, trunk.boards, trunk.bands);
        for block in blocks {
            biases.clear();
            biases.extend((0..trunk.boards).flat_map(|_| to_cells(&block.entry_bias)));
            backend.run(Shorten { grid, input: trunk, biases, output: shorts });
            let (layer, input, output) = (&block.first, &*shorts, &mut *middle);
            backend.run(Convolve { layer, grid, tiles, input, scratch, output, adds: false });

            biases.clear();
            for board in 0..trunk.boards {
                let mut bias = block.middle_bias.clone();
                if let Some(dense) = &block.from_pool {
                    let more = dense.of(&shorts.pool(board, bias.len()));
                    bias.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
                }
                biases.extend(to_cells(&bias));
            }
            backend.run(Shorten { grid, input: middle, biases, output: shorts });
            let (layer, input, output) = (&block.second, &*shorts, &mut *trunk);
            backend.run(Convolve { layer, grid, tiles, input, scratch, output, adds: true });
        }
    }
}
