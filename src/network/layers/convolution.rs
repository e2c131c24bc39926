//! 1×1 and 3×3 convolutions in 16-bit integers.

// The test build does not inline `zip`.
#![allow(clippy::needless_range_loop)]

use super::activation::{Active, ROUNDER};
use super::filters::Filters;
use super::product::{Block, MOST_ROWS, Product};
use super::tensor::{BAND, Cell, Grid, TILE, Tensor, grow};
use super::winograd::{INPUT_GAINS, SPAN, TERMS, filter_terms, input_terms, output_points};
use crate::network::kernel::{Backend, GROUP, Kernel, Line, Vector};

/// The Euclidean length that each output's weights are scaled to, in each term.
const WEIGHT_LENGTH: f32 = (1 << 14) as f32;
/// The limits on one input, and on the length of a point's inputs. By the Cauchy-Schwarz
/// inequality, the second keeps every sum within 32 bits. Both leave room for rounding.
const LARGEST_INPUT: f32 = 32_700.0;
const INPUT_LENGTH: f32 = 0.99 * i32::MAX as f32 / WEIGHT_LENGTH;

pub struct Convolution {
    /// One for a 1×1 window, and [`TERMS`] for a 3×3 one.
    terms: usize,
    input_bands: usize,
    /// By band of outputs, term, and band of inputs.
    weights: Vec<Block>,
    /// What one unit of a sum is worth, by band of outputs and term.
    steps: Vec<Cell>,
}

impl Convolution {
    /// The window must be 1×1 or 3×3.
    pub fn new(filters: &Filters) -> Self {
        debug_assert!(matches!(filters.width, 1 | 3));
        let terms = if filters.width == 1 { 1 } else { TERMS };
        let (input_bands, panels) = (filters.inputs.div_ceil(BAND), filters.bands() * terms);
        let mut layer = Self {
            terms,
            input_bands,
            weights: Vec::with_capacity(panels * input_bands),
            steps: Vec::with_capacity(panels),
        };
        Backend::fastest().run(Quantise { filters, layer: &mut layer });
        layer
    }

    pub fn output_bands(&self) -> usize {
        self.steps.len() / self.terms
    }

    /// The 16-bit multiplications for a board.
    pub fn products(&self, grid: &Grid) -> usize {
        self.weights.len() * BAND * BAND * self.rows(grid)
    }

    fn rows(&self, grid: &Grid) -> usize {
        if self.terms == 1 { grid.places.len() } else { grid.corners.len() }
    }
}

/// Rounds two vectors to 16 bits, and pairs their lanes.
#[inline(always)]
fn round_to_pairs<V: Vector>(low: V, high: V) -> Line<u32> {
    (low + V::splat(ROUNDER)).pair_with(high + V::splat(ROUNDER)).to_line()
}

struct Quantise<'a> {
    filters: &'a Filters,
    layer: &'a mut Convolution,
}

impl Kernel for Quantise<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(self) {
        let Self { filters, layer } = self;
        // The odd cell keeps an input's terms out of one cache set.
        let stride = layer.input_bands * BAND + 1;
        let mut terms = vec![Cell::default(); layer.terms * stride];
        for band in 0..filters.bands() {
            for input in 0..filters.inputs {
                if layer.terms == 1 {
                    terms[input] = *filters.at(0, input, band);
                    continue;
                }
                for group in 0..2 {
                    let mut filter = [[V::zero(); 3]; 3];
                    for tap in 0..9 {
                        filter[tap / 3][tap % 3] = V::load(&filters.at(tap, input, band)[group]);
                    }
                    let square = filter_terms(&filter);
                    for term in 0..TERMS {
                        terms[term * stride + input][group] =
                            square[term / SPAN][term % SPAN].to_line();
                    }
                }
            }
            for (term, weights) in terms.chunks_exact(stride).enumerate() {
                let gain = if layer.terms == 1 { 1.0 } else { INPUT_GAINS[term] };
                let (mut scales, mut steps) = ([V::zero(); 2], Cell::default());
                for group in 0..2 {
                    let mut squares = V::splat(1e-20);
                    for cell in weights {
                        squares = squares + V::load(&cell[group]) * V::load(&cell[group]);
                    }
                    let lengths = V::load(&Line(squares.to_line().0.map(f32::sqrt)));
                    scales[group] = V::splat(WEIGHT_LENGTH) / lengths;
                    steps[group] = (V::splat(gain) / scales[group]).to_line();
                }
                layer.steps.push(steps);
                for cells in weights.as_chunks::<BAND>().0 {
                    let mut block = Block::default();
                    for pair in 0..GROUP {
                        for group in 0..2 {
                            let low = V::load(&cells[pair][group]) * scales[group];
                            let high = V::load(&cells[pair + GROUP][group]) * scales[group];
                            block[pair][group] = round_to_pairs(low, high);
                        }
                    }
                    layer.weights.push(block);
                }
            }
        }
    }
}

/// What a convolution needs while it runs. A row is a tile or, for a 1×1 window, a point.
#[derive(Default)]
pub struct Scratch {
    /// What one unit of each board's inputs is worth.
    units: Vec<f32>,
    /// By band, term and row.
    inputs: Vec<Line<u32>>,
    /// By term and row, for one band of outputs at a time, so that they stay in the cache.
    sums: Vec<Cell<i32>>,
}

pub struct Convolve<'a> {
    pub layer: &'a Convolution,
    pub grid: &'a Grid,
    pub input: &'a Active,
    pub scratch: &'a mut Scratch,
    /// It must have the result's shape.
    pub output: &'a mut Tensor,
    /// Whether to add to `output`, or replace it.
    pub adds: bool,
}

impl Convolve<'_> {
    fn choose_units(&mut self) {
        self.scratch.units.clear();
        self.scratch.units.extend((0..self.output.boards).map(|board| {
            let (most, squares) = (self.input.reach(board))
                .fold((1e-9f32, 0.0), |(most, squares), x| (most.max(x), squares + x * x));
            (most / LARGEST_INPUT).max(f32::sqrt(squares) / INPUT_LENGTH)
        }));
    }

    #[inline(always)]
    fn round_points<V: Vector>(&mut self, board: usize, band: usize, first_line: usize) {
        let scale = V::splat(1.0 / self.scratch.units[board]);
        let (cells, places) = (self.input.tensor.band(board, band), &self.grid.places);
        let lines = &mut self.scratch.inputs[first_line..][..places.len()];
        for i in 0..places.len() {
            let [low, high] = &cells[places[i]];
            lines[i] = round_to_pairs(V::load(low) * scale, V::load(high) * scale);
        }
    }

    #[inline(always)]
    fn round_tiles<V: Vector>(&mut self, board: usize, band: usize, first: usize, pitch: usize) {
        let mut scales = INPUT_GAINS;
        for scale in &mut scales {
            *scale = 1.0 / (*scale * self.scratch.units[board]);
        }
        let (cells, stride) = (self.input.tensor.band(board, band), self.grid.stride);
        let lines = &mut self.scratch.inputs[first..];
        for (tile, &corner) in self.grid.corners.iter().enumerate() {
            let mut squares = [[[V::zero(); SPAN]; SPAN]; 2];
            for group in 0..2 {
                let mut points = [[V::zero(); SPAN]; SPAN];
                for i in 0..SPAN {
                    let row = &cells[corner + i * stride..][..SPAN];
                    for j in 0..SPAN {
                        points[i][j] = V::load(&row[j][group]);
                    }
                }
                squares[group] = input_terms(&points);
            }
            for i in 0..SPAN {
                for j in 0..SPAN {
                    let scale = V::splat(scales[i * SPAN + j]);
                    lines[(i * SPAN + j) * pitch + tile] =
                        round_to_pairs(squares[0][i][j] * scale, squares[1][i][j] * scale);
                }
            }
        }
    }

    #[inline(always)]
    fn finish_points<V: Vector>(&mut self, board: usize, band: usize) {
        let (unit, places) = (V::splat(self.scratch.units[board]), &self.grid.places);
        let steps = &self.layer.steps[band];
        let steps = [V::load(&steps[0]) * unit, V::load(&steps[1]) * unit];
        let cells = self.output.band_mut(board, band);
        let sums = &self.scratch.sums[board * places.len()..][..places.len()];
        for i in 0..places.len() {
            for group in 0..2 {
                let value = V::load(&sums[i][group]).to_floats() * steps[group];
                put(value, &mut cells[places[i]][group], self.adds);
            }
        }
    }

    #[inline(always)]
    fn finish_tiles<V: Vector>(&mut self, board: usize, band: usize, pitch: usize) {
        let (unit, stride) = (V::splat(self.scratch.units[board]), self.grid.stride);
        let steps = &self.layer.steps[band * TERMS..][..TERMS];
        let cells = self.output.band_mut(board, band);
        let sums = &self.scratch.sums[board * self.grid.corners.len()..];
        for (tile, &corner) in self.grid.corners.iter().enumerate() {
            for group in 0..2 {
                let mut terms = [[V::zero(); SPAN]; SPAN];
                for i in 0..SPAN {
                    for j in 0..SPAN {
                        let sum = V::load(&sums[(i * SPAN + j) * pitch + tile][group]);
                        terms[i][j] = sum.to_floats() * V::load(&steps[i * SPAN + j][group]);
                    }
                }
                let points = output_points(&terms);
                for i in 0..TILE {
                    let row = &mut cells[corner + (i + 1) * stride + 1..][..TILE];
                    for j in 0..TILE {
                        put(points[i][j] * unit, &mut row[j][group], self.adds);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn put<V: Vector>(value: V, line: &mut Line<f32>, adds: bool) {
    *line = if adds { V::load(line) + value } else { value }.to_line();
}

impl Kernel for Convolve<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(mut self) {
        let Convolution { terms, input_bands, .. } = *self.layer;
        let (boards, per_board) = (self.output.boards, self.layer.rows(self.grid));
        let rows = boards * per_board;
        // An odd pitch keeps a row's terms out of one cache set.
        let pitch = rows | 1;
        grow(&mut self.scratch.inputs, input_bands * terms * pitch + MOST_ROWS);
        grow(&mut self.scratch.sums, terms * pitch + MOST_ROWS);
        self.choose_units();
        for band in 0..input_bands {
            for board in 0..boards {
                let first_line = band * terms * pitch + board * per_board;
                if terms == 1 {
                    self.round_points::<V>(board, band, first_line);
                } else {
                    self.round_tiles::<V>(board, band, first_line, pitch);
                }
            }
        }
        for band in 0..self.layer.output_bands() {
            for term in 0..terms {
                let weights = &self.layer.weights[(band * terms + term) * input_bands..];
                let product = Product {
                    inputs: &self.scratch.inputs[term * pitch..],
                    band_stride: terms * pitch,
                    rows,
                    weights: &weights[..input_bands],
                };
                product.write::<V>(GROUPS.min(2), &mut self.scratch.sums[term * pitch..]);
            }
            for board in 0..boards {
                if terms == 1 {
                    self.finish_points::<V>(board, band);
                } else {
                    self.finish_tiles::<V>(board, band, pitch);
                }
            }
        }
    }
}
