//! One thread's buffers, and the steps that a forward pass is made of.

use super::activation::{Activate, Activation, Active};
use super::coarse::{self, ResidualBlock};
use super::convolution::{self, Convolution, Convolve};
use super::filters::Filters;
use super::stem::{self, Stem};
use super::tensor::{Cell, Grid, Tensor, to_cells};
use super::tiles::Tiles;
use crate::board::Size;
use crate::network::kernel::Backend;

/// Runs layers on a batch of boards of one size. No board's result depends on the others.
///
/// A convolution or a pooling reads the result of the latest activation.
pub struct Workspace {
    backend: Backend,
    grid: Grid,
    tiles: Tiles,
    active: Active,
    biases: Vec<Cell>,
    spare: Vec<Tensor>,
    stem: stem::Scratch,
    convolution: convolution::Scratch,
    coarse: coarse::Buffers,
    /// The integer multiplications so far, which a benchmark holds against the processor's peak.
    pub products: u64,
}

impl Workspace {
    pub fn new(size: Size, backend: Backend) -> Self {
        Self {
            backend,
            grid: Grid::new(size),
            tiles: Tiles::default(),
            active: Active::default(),
            biases: Vec::new(),
            spare: Vec::new(),
            stem: stem::Scratch::default(),
            convolution: convolution::Scratch::default(),
            coarse: coarse::Buffers::default(),
            products: 0,
        }
    }

    pub fn side(&self) -> usize {
        self.grid.side
    }

    fn tensor(&mut self, boards: usize, bands: usize) -> Tensor {
        let mut tensor = self.spare.pop().unwrap_or_default();
        tensor.reshape(&self.grid, boards, bands);
        tensor
    }

    /// Keeps a tensor's memory for the next one.
    pub fn recycle(&mut self, tensor: Tensor) {
        self.spare.push(tensor);
    }

    /// Convolves each board's planes, and adds its bias, which may be empty.
    pub fn stem<'a>(
        &mut self,
        filters: &Filters,
        boards: impl ExactSizeIterator<Item = (&'a [u32], Vec<f32>)>,
    ) -> Tensor {
        let mut tensor = self.tensor(boards.len(), filters.bands());
        for (board, (planes, bias)) in boards.enumerate() {
            self.biases.clear();
            self.biases.extend(to_cells(&bias));
            let Self { grid, biases: bias, stem: scratch, .. } = self;
            let output = &mut tensor;
            self.backend.run(Stem { filters, grid, planes, bias, scratch, board, output });
        }
        tensor
    }

    pub fn activate(&mut self, layer: &Activation, input: &Tensor) {
        self.activate_part(layer, input, 0, &[]);
    }

    /// Activates the bands from `first_band` on, after adding each board's `biases`, if any.
    pub fn activate_part(
        &mut self,
        layer: &Activation,
        input: &Tensor,
        first_band: usize,
        biases: &[Vec<f32>],
    ) {
        self.biases.clear();
        self.biases.extend(biases.iter().flat_map(|bias| to_cells(bias)));
        let Self { grid, biases, active: output, .. } = self;
        self.backend.run(Activate { layer, grid, input, first_band, biases, output });
    }

    pub fn convolve(&mut self, layer: &Convolution) -> Tensor {
        let mut output = self.tensor(self.active.tensor.boards, layer.output_bands());
        self.run_convolution(layer, &mut output, false);
        output
    }

    pub fn add_convolution(&mut self, layer: &Convolution, trunk: &mut Tensor) {
        self.run_convolution(layer, trunk, true);
    }

    fn run_convolution(&mut self, layer: &Convolution, output: &mut Tensor, adds: bool) {
        self.lay_tiles(output.boards);
        let Self { grid, tiles, active: input, convolution: scratch, .. } = self;
        self.products += layer.products(output.boards * grid.places.len(), tiles) as u64;
        self.backend.run(Convolve { layer, grid, tiles, input, scratch, output, adds });
    }

    pub fn add_blocks(&mut self, blocks: &[ResidualBlock], trunk: &mut Tensor) {
        self.lay_tiles(trunk.boards);
        self.products += blocks.iter().map(|it| it.products(&self.tiles) as u64).sum::<u64>();
        self.coarse.add_blocks(blocks, trunk, (self.backend, &self.grid, &self.tiles));
    }

    fn lay_tiles(&mut self, boards: usize) {
        if self.tiles.boards() != boards {
            self.tiles = Tiles::new(&self.grid, boards);
        }
    }

    /// Each active channel's mean over a board.
    pub fn means(&self, board: usize) -> impl Iterator<Item = f32> {
        self.active.sums(board).map(|sum| sum / self.grid.places.len() as f32)
    }

    pub fn maxima(&self, board: usize) -> impl Iterator<Item = f32> {
        self.active.maxima(board)
    }

    /// One channel of `tensor`, in reading order.
    pub fn channel<'a>(
        &'a self,
        tensor: &'a Tensor,
        board: usize,
        channel: usize,
    ) -> impl Iterator<Item = f32> {
        self.grid.places.iter().map(move |&place| tensor.at(board, channel, place))
    }

    /// One active channel, at a point that is numbered in reading order.
    pub fn activation_at(&self, board: usize, channel: usize, point: usize) -> f32 {
        self.active.tensor.at(board, channel, self.grid.places[point])
    }
}
