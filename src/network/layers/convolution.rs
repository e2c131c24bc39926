//! 1×1 and 3×3 convolutions in 16-bit integers.

// The test build does not inline `zip`.
#![allow(clippy::needless_range_loop)]

use std::ops::Range;

use super::activation::{Active, ROUNDER, finest_unit};
use super::filters::Filters;
use super::product::{Block, MOST_ROWS, PairProduct, Product};
use super::tensor::{BAND, Cell, Grid, TILE, Tensor, grow};
use super::tiles::Tiles;
use super::winograd::{INPUT_GAINS, SPAN, TERMS, input_step, output_step, unrolled};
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
    /// What one unit of a weight is worth, by band of outputs and term.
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

    /// Its 16-bit multiplications.
    pub fn products(&self, points: usize, tiles: &Tiles) -> usize {
        let rows: usize = (0..self.terms).map(|term| self.rows(points, tiles, term).len()).sum();
        self.weights.len() / self.terms * BAND * BAND * rows
    }

    /// Those that need a term, of a batch that has this many points. All need the first.
    #[inline(always)]
    fn rows(&self, points: usize, tiles: &Tiles, term: usize) -> Range<usize> {
        if self.terms == 1 { 0..points } else { tiles.needing(term / SPAN, term % SPAN) }
    }
}

/// Rounds two vectors to 16-bit multiples of a unit, and pairs their lanes. The unit is a power of
/// two, and `rounder` is [`ROUNDER`] of those.
#[inline(always)]
fn round_to_pairs<V: Vector>(low: V, high: V, rounder: f32) -> Line<u32> {
    (low + V::splat(rounder)).pair_with(high + V::splat(rounder)).to_line()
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
                } else {
                    filters.to_terms::<V>(input, band, &mut terms[input..], stride);
                }
            }
            for weights in terms.chunks_exact(stride) {
                let (mut scales, mut steps) = ([V::zero(); 2], Cell::default());
                for group in 0..2 {
                    let mut squares = V::splat(1e-20);
                    for cell in weights {
                        squares = squares + V::load(&cell[group]) * V::load(&cell[group]);
                    }
                    let lengths = V::load(&Line(squares.to_line().0.map(f32::sqrt)));
                    scales[group] = V::splat(WEIGHT_LENGTH) / lengths;
                    steps[group] = (lengths / V::splat(WEIGHT_LENGTH)).to_line();
                }
                layer.steps.push(steps);
                for cells in weights.as_chunks::<BAND>().0 {
                    let mut block = Block::default();
                    for pair in 0..GROUP {
                        for group in 0..2 {
                            let low = V::load(&cells[pair][group]) * scales[group];
                            let high = V::load(&cells[pair + GROUP][group]) * scales[group];
                            block[pair][group] = round_to_pairs(low, high, ROUNDER);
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
    /// What one unit of the inputs is worth, by board and term.
    units: Vec<[f32; TERMS]>,
    /// What one unit of a sum is worth, by term.
    steps: Vec<Cell>,
    /// By band, term and row.
    inputs: Vec<Line<u32>>,
    /// By term and row, for one band of outputs at a time, so that they stay in the cache.
    sums: Vec<Cell<i32>>,
}

pub struct Convolve<'a> {
    pub layer: &'a Convolution,
    pub grid: &'a Grid,
    pub tiles: &'a Tiles,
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
            let least = finest_unit(self.input.reach(board), LARGEST_INPUT, INPUT_LENGTH);
            let gains = if self.layer.terms == 1 { [1.0; TERMS] } else { INPUT_GAINS };
            gains.map(|gain| next_power_of_two(gain * least))
        }));
    }

    #[inline(always)]
    fn round_points<V: Vector>(&mut self, board: usize, band: usize, pitch: usize) {
        let rounder = ROUNDER * self.scratch.units[board][0];
        let (cells, places) = (self.input.tensor.band(board, band), &self.grid.places);
        let lines = &mut self.scratch.inputs[band * pitch + board * places.len()..][..places.len()];
        for i in 0..places.len() {
            let [low, high] = &cells[places[i]];
            lines[i] = round_to_pairs(V::load(low), V::load(high), rounder);
        }
    }

    #[inline(always)]
    fn round_tiles<V: Vector>(&mut self, board: usize, band: usize, pitch: usize) {
        let rounders = self.scratch.units[board].map(|unit| ROUNDER * unit);
        let (cells, stride) = (self.input.tensor.band(board, band), self.grid.stride);
        let lines = &mut self.scratch.inputs[band * TERMS * pitch..];
        for &(tile, corner) in self.tiles.of(board) {
            let rows = unrolled!(i in SPAN => {
                let row = &cells[corner + i * stride..][..SPAN];
                unrolled!(group in [0 1] => input_step(unrolled!(j in SPAN => V::load(&row[j][group]))))
            });
            for j in 0..SPAN {
                let [low, high] = unrolled!(group in [0 1] => input_step(unrolled!(i in SPAN => rows[i][group][j])));
                unrolled!(i in SPAN => {
                    let term = i * SPAN + j;
                    lines[term * pitch + tile] = round_to_pairs(low[i], high[i], rounders[term]);
                });
            }
        }
    }

    #[inline(always)]
    fn finish_points<V: Vector>(&mut self, board: usize, band: usize) {
        let (unit, places) = (V::splat(self.scratch.units[board][0]), &self.grid.places);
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
        let Scratch { units, steps, sums, .. } = &mut *self.scratch;
        grow(steps, TERMS);
        let steps = &mut steps[..TERMS];
        for term in 0..TERMS {
            let (of_weights, unit) =
                (&self.layer.steps[band * TERMS + term], V::splat(units[board][term]));
            steps[term] =
                unrolled!(group in [0 1] => (V::load(&of_weights[group]) * unit).to_line());
        }
        let (cells, stride) = (self.output.band_mut(board, band), self.grid.stride);
        for &(tile, corner) in self.tiles.of(board) {
            let sums = &sums[tile..];
            for group in 0..2 {
                let columns = unrolled!(j in SPAN => output_step(unrolled!(i in SPAN => {
                    let term = i * SPAN + j;
                    V::load(&sums[term * pitch][group]).to_floats() * V::load(&steps[term][group])
                })));
                unrolled!(i in TILE => {
                    let points = output_step(unrolled!(j in SPAN => columns[j][i]));
                    let row = &mut cells[corner + (i + 1) * stride + 1..][..TILE];
                    unrolled!(j in TILE => put(points[j], &mut row[j][group], self.adds));
                });
            }
        }
    }
}

fn next_power_of_two(positive: f32) -> f32 {
    const MANTISSA: u32 = (1 << 23) - 1;
    f32::from_bits(positive.to_bits().wrapping_add(MANTISSA) & !MANTISSA)
}

#[inline(always)]
fn put<V: Vector>(value: V, line: &mut Line<f32>, adds: bool) {
    *line = if adds { V::load(line) + value } else { value }.to_line();
}

impl Kernel for Convolve<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(mut self) {
        let Convolution { terms, input_bands, .. } = *self.layer;
        let (boards, points) = (self.output.boards, self.output.boards * self.grid.places.len());
        let all_rows = self.layer.rows(points, self.tiles, 0).len();
        // An odd pitch keeps a row's terms out of one cache set.
        let pitch = all_rows | 1;
        grow(&mut self.scratch.inputs, input_bands * terms * pitch + MOST_ROWS);
        grow(&mut self.scratch.sums, terms * pitch + MOST_ROWS);
        self.choose_units();
        for band in 0..input_bands {
            for board in 0..boards {
                if terms == 1 {
                    self.round_points::<V>(board, band, pitch);
                } else {
                    self.round_tiles::<V>(board, band, pitch);
                }
            }
        }
        for band in 0..self.layer.output_bands() {
            for term in 0..terms {
                let weights = &self.layer.weights[(band * terms + term) * input_bands..];
                let rows = self.layer.rows(points, self.tiles, term);
                let first = term * pitch + rows.start;
                let mut product = PairProduct {
                    inputs: &self.scratch.inputs[first..],
                    band_stride: terms * pitch,
                    weights: &weights[..input_bands],
                    sums: &mut self.scratch.sums[first..],
                };
                product.cover::<V>(
                    rows.len(),
                    GROUPS.min(2),
                    weights[input_bands..].as_ptr().cast(),
                );
                if !self.grid.echoes.is_empty() {
                    let sums = &mut self.scratch.sums[term * pitch..][..all_rows];
                    for row in (0..rows.start).chain(rows.end..sums.len()) {
                        sums[row] = [V::zero().to_line(); 2];
                    }
                }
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
