//! One thread's buffers, and the steps that a forward pass is made of.

use super::activation::{Activate, Activation, Active};
use super::convolution::{self, Convolution, Convolve};
use super::filters::Filters;
use super::norm::{Normalise, RmsNorm};
use super::stem::{self, Stem};
use super::tensor::{Grid, Pack, Tensor};
use super::transformer::{Layer, Strips, Team};
use crate::board::Size;
use crate::network::kernel::{Backend, Precision};

/// Runs ops on a batch of boards of one size. No board's result depends on the others.
///
/// A convolution reads `active`, the result of the latest activation. Biases go by board and then
/// pack, and may be empty.
pub struct Workspace {
    pub backend: Backend,
    pub team: Team,
    pub grid: Grid,
    pub active: Active,
    spare: Vec<Tensor>,
    stem: stem::Scratch,
    convolution: convolution::Scratch,
    strips: Strips,
    /// The multiplications so far by [`Precision`], to hold against the processor's peak.
    pub products: [u64; 2],
}

impl Workspace {
    pub fn new(size: Size, backend: Backend) -> Self {
        Self {
            backend,
            team: Team::ALONE,
            grid: Grid::new(size),
            active: Active::default(),
            spare: Vec::new(),
            stem: stem::Scratch::default(),
            convolution: convolution::Scratch::default(),
            strips: Strips::default(),
            products: [0; 2],
        }
    }

    fn tensor(&mut self, boards: usize, packs: usize) -> Tensor {
        let mut tensor = self.spare.pop().unwrap_or_default();
        tensor.reshape(&self.grid, boards, packs);
        tensor
    }

    /// Keeps a tensor's memory for the next one.
    pub fn recycle(&mut self, tensor: Tensor) {
        self.spare.push(tensor);
    }

    /// Convolves each board's planes.
    pub fn stem<'a>(
        &mut self,
        filters: &Filters,
        boards: impl ExactSizeIterator<Item = &'a [u32]>,
        biases: &[Pack],
    ) -> Tensor {
        let mut tensor = self.tensor(boards.len(), filters.packs());
        for (board, planes) in boards.enumerate() {
            let bias = biases.get(board * filters.packs()..).unwrap_or_default();
            let (grid, scratch, output) = (&self.grid, &mut self.stem, &mut tensor);
            self.backend.run(Stem { filters, grid, planes, bias, scratch, board, output });
        }
        tensor
    }

    pub fn normalise(&mut self, norm: &RmsNorm, tensor: &mut Tensor) {
        self.backend.run(Normalise { norm, grid: &self.grid, tensor });
    }

    /// Activates the packs from `first_pack` on, after adding the biases.
    pub fn activate(
        &mut self,
        layer: &Activation,
        input: &Tensor,
        first_pack: usize,
        biases: &[Pack],
    ) {
        let Self { grid, active: output, .. } = self;
        self.backend.run(Activate { layer, grid, input, first_pack, biases, output });
    }

    pub fn convolve(&mut self, layer: &Convolution) -> Tensor {
        let mut output = self.tensor(self.active.tensor.boards, layer.output_packs());
        self.run_convolution(layer, &mut output, false);
        output
    }

    pub fn add_convolution(&mut self, layer: &Convolution, trunk: &mut Tensor) {
        self.run_convolution(layer, trunk, true);
    }

    fn run_convolution(&mut self, layer: &Convolution, output: &mut Tensor, adds: bool) {
        let convolve = Convolve { backend: self.backend, layer, grid: &self.grid, output, adds };
        self.products[layer.precision as usize] +=
            convolve.run(&mut self.active, &mut self.convolution) as u64;
    }

    /// Returns false if it was interrupted.
    pub fn transform(
        &mut self,
        layers: &[Layer],
        trunk: &mut Tensor,
        interrupt: &mut dyn FnMut() -> bool,
    ) -> bool {
        let tokens = self.grid.places.len();
        let per_token: usize = layers.iter().map(|layer| layer.products_per_token(tokens)).sum();
        self.products[Precision::Bytes as usize] +=
            (per_token * tokens) as u64 * trunk.boards as u64;
        (0..trunk.boards).all(|board| {
            self.strips.run(
                layers,
                (&self.grid, trunk, board),
                (self.backend, self.team),
                interrupt,
            )
        })
    }
}
