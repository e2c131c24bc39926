//! 3×3 convolutions with 8-bit products, for networks that gain more from speed than from precision.
//!
//! Winograd's method magnifies the rounding of its terms. Two things keep that small enough. The
//! polynomials are taken at ±1/√2 and ±√2, which is the usual method on inputs that grow by √2 from
//! each line to the next. And each term of each tile has a scale of its own.

// The test build does not inline `zip`.
#![allow(clippy::needless_range_loop)]

mod block;
mod inputs;
mod product;
mod shorts;
#[cfg(test)]
mod tests;
mod weights;

use std::f32::consts::FRAC_1_SQRT_2;

pub use block::{Buffers, ResidualBlock};
use inputs::Inputs;
use product::{Sums, TermProduct};
use shorts::Shorts;
pub use weights::CoarseConvolution;

use super::product::{MOST_ROWS, Product};
use super::tensor::{Cell, Grid, TILE, Tensor};
use super::tiles::Tiles;
use super::winograd::{SPAN, TERMS, output_step, unrolled};
use crate::network::kernel::{Kernel, Vector};

/// What undoes that growth, by line.
const TILT: [f32; TILE] = [1.0, FRAC_1_SQRT_2, 0.5, FRAC_1_SQRT_2 / 2.0];

/// The limits on the Euclidean length of the even channels, and on that of the odd ones, before
/// rounding. By the Cauchy-Schwarz inequality, they keep the sum over either within 16 bits.
const INPUT_LENGTH: f32 = 192.0;
const WEIGHT_LENGTH: f32 = 159.0;
/// Rounding adds at most 5.7 to the lengths of half as many channels as this.
const MOST_INPUTS: usize = 256;

#[derive(Default)]
struct Scratch {
    inputs: Inputs,
    /// By tile, for one band of outputs at a time, so that they stay in the cache.
    sums: Vec<Sums>,
}

struct Convolve<'a> {
    layer: &'a CoarseConvolution,
    grid: &'a Grid,
    tiles: &'a Tiles,
    input: &'a Shorts,
    scratch: &'a mut Scratch,
    /// It must have the result's shape.
    output: &'a mut Tensor,
    /// Whether to add to `output`, or replace it.
    adds: bool,
}

impl Convolve<'_> {
    #[inline(always)]
    fn finish_tiles<V: Vector>(&mut self, board: usize, band: usize, adds: bool) {
        let (cells, stride) = (self.output.band_mut(board, band), self.grid.stride);
        for &(tile, corner) in self.tiles.of(board) {
            let sums = &self.scratch.sums[tile];
            for group in 0..2 {
                let columns = unrolled!(j in SPAN => {
                    output_step(unrolled!(i in SPAN => V::load(&sums[i * SPAN + j][group])))
                });
                unrolled!(i in TILE => {
                    let points = output_step(unrolled!(j in SPAN => columns[j][i]));
                    let row = &mut cells[corner + (i + 1) * stride + 1..][..TILE];
                    unrolled!(j in TILE => {
                        let value = points[j] * V::splat(TILT[i] * TILT[j]);
                        let line = &mut row[j][group];
                        *line = if adds { V::load(line) + value } else { value }.to_line();
                    });
                });
            }
        }
    }
}

impl Kernel for Convolve<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(mut self) {
        let all_rows = self.tiles.needing(0, 0).len();
        self.scratch.sums.resize(all_rows + MOST_ROWS, [Cell::default(); TERMS + 1]);
        self.scratch.inputs.fill::<V>(self.input, self.grid, self.tiles);
        for band in 0..self.layer.output_bands() {
            for term in 0..TERMS {
                let Scratch { inputs, sums } = &mut *self.scratch;
                let (rows, panel) = (
                    self.tiles.needing(term / SPAN, term % SPAN),
                    self.layer.panel::<V>(band, term),
                );
                let (quads, units) = inputs.from(term, rows.start);
                let (next, pitch) = (panel.blocks.as_ptr_range().end.cast(), inputs.pitch());
                TermProduct { quads, pitch, units, panel, term, sums: &mut sums[rows.start..] }
                    .cover::<V>(rows.len(), GROUPS.min(2), next);
                if !self.grid.echoes.is_empty() {
                    for row in (0..rows.start).chain(rows.end..all_rows) {
                        sums[row][term] = [V::zero().to_line(); 2];
                    }
                }
            }
            for board in 0..self.output.boards {
                // Each arm gets a loop of its own.
                if self.adds {
                    self.finish_tiles::<V>(board, band, true);
                } else {
                    self.finish_tiles::<V>(board, band, false);
                }
            }
        }
    }
}
