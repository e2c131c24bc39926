//! The terms of each tile's inputs, as bytes.

use std::f32::consts::FRAC_1_SQRT_2;

use wide::bytemuck::cast;

use super::INPUT_LENGTH;
use super::shorts::{HALF, Shorts};
use crate::network::kernel::{GROUP, Line, QUADS, Vector};
use crate::network::layers::activation::ROUNDER;
use crate::network::layers::product::MOST_ROWS;
use crate::network::layers::tensor::{Grid, grow};
use crate::network::layers::tiles::Tiles;
use crate::network::layers::winograd::{SPAN, TERMS, unrolled};

const LARGEST_INPUT: f32 = 127.0;
/// One, as a factor of shorts.
const ONE: f32 = 32_768.0;
/// A factor is one over the root of a square, and must stay below one.
const LEAST_SQUARE: f32 = 1.001;
const ROOT_OF_HALF: i16 = (ONE * FRAC_1_SQRT_2) as i16;

/// The values at 0, ±1/√2, ±√2 and infinity, along one row or column.
#[inline(always)]
fn input_step<V: Vector>(x: [V; SPAN]) -> [V; SPAN] {
    let half = x[2].scale_shorts(HALF);
    let (even, far_even) =
        (x[4].subtract_shorts(x[2].add_shorts(x[2])), x[4].subtract_shorts(half));
    let gap = x[3].subtract_shorts(x[1]);
    let (odd, far) = (gap.subtract_shorts(x[1]).scale_shorts(ROOT_OF_HALF), gap.add_shorts(x[3]));
    let far_odd = far.scale_shorts(ROOT_OF_HALF);
    [
        x[0].subtract_shorts(half).add_shorts(even),
        even.add_shorts(odd),
        even.subtract_shorts(odd),
        far_even.add_shorts(far_odd),
        far_even.subtract_shorts(far_odd),
        x[5].subtract_shorts(far).subtract_shorts(x[3].scale_shorts(HALF)),
    ]
}

/// A row is a tile.
#[derive(Default)]
pub struct Inputs {
    /// By term, band and row.
    quads: Vec<[u32; QUADS]>,
    /// What one unit is worth, by term and row.
    units: Vec<f32>,
    pitch: usize,
    /// One tile's terms, by band.
    tile: Vec<[Line<u32>; TERMS]>,
}

impl Inputs {
    /// The rows from one band's quads to the next's.
    pub fn pitch(&self) -> usize {
        self.pitch
    }

    /// A term's quads and units, from this row on.
    #[inline(always)]
    pub fn from(&self, term: usize, row: usize) -> (&[[u32; QUADS]], &[f32]) {
        let first = term * self.pitch;
        (&self.quads[first * self.tile.len() + row..], &self.units[first + row..])
    }

    #[inline(always)]
    pub fn fill<V: Vector>(&mut self, shorts: &Shorts, grid: &Grid, tiles: &Tiles) {
        // An odd pitch keeps a row's terms out of one cache set.
        self.pitch = tiles.needing(0, 0).len() | 1;
        self.tile.resize(shorts.bands, [Line::default(); TERMS]);
        grow(&mut self.quads, TERMS * shorts.bands * self.pitch + MOST_ROWS);
        grow(&mut self.units, TERMS * self.pitch + MOST_ROWS);
        for (board, &unit) in shorts.units.iter().enumerate() {
            for &(row, corner) in tiles.of(board) {
                for (band, terms) in self.tile.iter_mut().enumerate() {
                    transform::<V>(
                        &shorts.band(board, band, grid.cells())[corner..],
                        grid.stride,
                        terms,
                    );
                }
                self.round_tile::<V>(row, unit);
            }
        }
    }

    /// Turns the tile's terms, which are in this `unit`, into a row of bytes.
    #[inline(always)]
    fn round_tile<V: Vector>(&mut self, row: usize, unit: f32) {
        let factors = self.factors::<V>();
        let mut units = [0.0; TERMS];
        for term in 0..TERMS {
            units[term] = unit * ONE / factors[term] as f32;
        }
        let (pitch, tile) = (self.pitch, &self.tile[..]);
        let (all_units, quads, mut place) = (&mut self.units[row..], &mut self.quads[..], row);
        for term in 0..TERMS {
            all_units[term * pitch] = units[term];
            for terms in tile {
                quads[place] = V::load(&terms[term]).scale_shorts(factors[term] as i16).to_quads();
                place += pitch;
            }
        }
    }

    /// For each term of the tile, the largest factor that keeps it within the limits.
    #[inline(always)]
    fn factors<V: Vector>(&self) -> [i32; TERMS] {
        let (mut lengths, mut peaks) = ([0; TERMS], [0; TERMS]);
        for term in 0..TERMS {
            let (mut sums, mut largest) = (V::zero(), V::zero());
            for terms in &self.tile {
                let squares = V::load(&terms[term]).square_shorts();
                (sums, largest) = (sums.add_words(squares), largest.max_words(squares));
            }
            // The even lanes' sum is too small to carry into that of the odd ones.
            let pairs: [u64; GROUP / 2] = cast(sums.words());
            let both = pairs.into_iter().fold(0, u64::wrapping_add);
            lengths[term] = (both as u32).max((both >> 32) as u32);
            peaks[term] = largest.words().into_iter().fold(0, u32::max);
        }
        let mut factors = [0; TERMS];
        for term in 0..TERMS {
            let square = (lengths[term] as f32 * (INPUT_LENGTH * INPUT_LENGTH).recip())
                .max(peaks[term] as f32 * (LARGEST_INPUT * LARGEST_INPUT).recip())
                .max(LEAST_SQUARE);
            // This rounds down, and vectorises where a cast does not.
            factors[term] = (ONE / square.sqrt() - 0.5 + ROUNDER).to_bits() as i32 & 0x7FFF;
        }
        factors
    }
}

#[inline(always)]
fn transform<V: Vector>(lines: &[Line<u32>], stride: usize, terms: &mut [Line<u32>; TERMS]) {
    let rows = unrolled!(i in SPAN => {
        let row = &lines[i * stride..][..SPAN];
        input_step(unrolled!(j in SPAN => V::load(&row[j])))
    });
    unrolled!(j in SPAN => {
        let column = input_step(unrolled!(i in SPAN => rows[i][j]));
        unrolled!(i in SPAN => terms[i * SPAN + j] = column[i].to_line());
    });
}
