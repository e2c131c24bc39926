//! Rounding a convolution's inputs to 8 bits.

use wide::bytemuck::cast;

use super::gemm::Rows;
use super::tiles::Tiles;
use super::weights::{BYTE_INPUT_LENGTH, LARGEST_BYTE};
use super::winograd::{HALF, ONE, SPAN, TERMS, input_step_in_shorts};
use crate::network::kernel::{Aligned, BYTE_WORDS, Kernel, LANES, ROUNDER, Vector, unrolled};
use crate::network::ops::activation::Active;
use crate::network::ops::tensor::{Grid, Pack, Tensor};

/// The most by which a term exceeds the inputs that it is made of, with room for rounding.
const GAIN: f32 = 27.0;
/// The limits on one input, and on the Euclidean length of a point's inputs. They keep each term
/// within 16 bits, and the sum of its squares over the channels within 32.
const LARGEST_SHORT: f32 = i16::MAX as f32 / GAIN;
const SHORT_LENGTH: f32 = u16::MAX as f32 / GAIN;
/// A factor is one over the root of a square, and must stay below one.
const LEAST_SQUARE: f32 = 1.001;

pub type ByteRows = Rows<[u32; BYTE_WORDS]>;

#[inline(always)]
fn to_shorts<V: Vector>(values: &Pack, per_unit: V) -> V {
    let low = V::load(&values[0]) * per_unit + V::splat(ROUNDER);
    low.pair_with(V::load(&values[1]) * per_unit + V::splat(ROUNDER))
}

/// For a direct 3×3 window, with one scale for each board.
///
/// Each board is written three times, shifted sideways and with a row of zeros above and below.
/// What all points see at one place in the window then lies side by side.
pub struct RoundWindows<'a> {
    pub grid: &'a Grid,
    pub input: &'a Active,
    pub rows: &'a mut ByteRows,
}

/// The rows from one board's windows to the next's.
pub fn window_rows(grid: &Grid) -> usize {
    grid.size.area() + 2 * grid.size.width()
}

impl Kernel for RoundWindows<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { grid, input, rows } = self;
        debug_assert_eq!(input.tensor.packs, 1);
        let (width, per_board) = (grid.size.width(), window_rows(grid));
        let (pitch, zero) = (input.tensor.boards * per_board, V::zero().to_bytes());
        rows.reserve(3, pitch);
        rows.offsets.clear();
        rows.offsets.extend((0..9).map(|tap| tap % 3 * pitch + tap / 3 * width));
        for board in 0..input.tensor.boards {
            let unit = input.finest_unit::<V>(board, LARGEST_BYTE, f32::INFINITY);
            rows.units[board * per_board..][..per_board].fill(unit);
            let (values, per_unit) = (input.tensor.pack(board, 0), V::splat(1.0 / unit));
            let (left, rest) = rows.inputs[board * per_board..].split_at_mut(pitch);
            let (middle, right) = rest.split_at_mut(pitch);
            for copy in [&mut *left, &mut *middle, &mut *right] {
                copy[..width].fill(zero);
                copy[per_board - width..per_board].fill(zero);
            }
            for row in 1..=grid.size.height() {
                let values = &values[row * grid.stride + 1..][..width];
                let [left, middle, right] = [
                    &mut left[row * width + 1..][..width],
                    &mut middle[row * width..][..width],
                    &mut right[row * width - 1..][..width],
                ];
                for i in 0..width {
                    let bytes = to_shorts(&values[i], per_unit).to_bytes();
                    (left[i], middle[i], right[i]) = (bytes, bytes, bytes);
                }
                // What was shifted past the edge stands where the next row sees the border.
                (left[width - 1], right[0]) = (zero, zero);
            }
            (left[width], right[per_board - width - 1]) = (zero, zero);
        }
    }
}

#[derive(Default)]
pub struct Scratch {
    /// One board's inputs in 16 bits, of which a vector holds twice as many as floats. Those off
    /// the board stay zero, but for the edge copies.
    shorts: Tensor<Aligned<u32>>,
    /// One tile's terms, by pack.
    tile: Vec<[Aligned<u32>; TERMS]>,
}

/// For a 1×1 window, with one scale for each point.
pub struct RoundPointsToBytes<'a> {
    pub grid: &'a Grid,
    pub input: &'a Active,
    pub scratch: &'a mut Scratch,
    pub rows: &'a mut ByteRows,
}

impl Kernel for RoundPointsToBytes<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { grid, input, scratch: Scratch { tile, .. }, rows } = self;
        let (boards, packs, area) = (input.tensor.boards, input.tensor.packs, grid.places.len());
        let pitch = (boards * area) | 1;
        rows.reserve(packs, pitch);
        tile.resize(packs, [Aligned::default(); TERMS]);
        for board in 0..boards {
            let unit = input.finest_unit::<V>(board, GAIN * LARGEST_SHORT - 1.0, f32::INFINITY);
            // Points are taken as many at a time as a tile's terms are.
            for (number, places) in grid.places.chunks(TERMS).enumerate() {
                for (pack, shorts) in tile.iter_mut().enumerate() {
                    let values = input.tensor.pack(board, pack);
                    for i in 0..places.len() {
                        shorts[i] =
                            to_shorts(&values[places[i]], V::splat(1.0 / unit)).to_aligned();
                    }
                }
                let first = board * area + number * TERMS;
                put_bytes::<V, false>(&tile[..], unit, (first, 1, places.len()), rows);
            }
        }
    }
}

/// For Winograd's method, with one scale for each term of each tile.
pub struct RoundTerms<'a, const SHORT_SUMS: bool> {
    pub grid: &'a Grid,
    pub tiles: &'a Tiles,
    pub input: &'a Active,
    pub scratch: &'a mut Scratch,
    pub rows: &'a mut ByteRows,
}

impl<const SHORT_SUMS: bool> Kernel for RoundTerms<'_, SHORT_SUMS> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { grid, tiles, input, scratch: Scratch { shorts, tile }, rows } = self;
        let (packs, pitch) = (input.tensor.packs, tiles.pitch);
        rows.reserve(packs, TERMS * pitch);
        shorts.reshape(grid, 1, packs);
        tile.resize(packs, [Aligned::default(); TERMS]);
        for board in 0..input.tensor.boards {
            let length = if SHORT_SUMS { SHORT_LENGTH } else { f32::INFINITY };
            let unit = input.finest_unit::<V>(board, LARGEST_SHORT, length);
            for pack in 0..packs {
                let values = input.tensor.pack(board, pack);
                let shorts = &mut shorts.pack_mut(0, pack)[..values.len()];
                for &place in &grid.places {
                    shorts[place] = to_shorts(&values[place], V::splat(1.0 / unit)).to_aligned();
                }
                // Two lines on, the inputs count double.
                for &(from, to) in &grid.edge_copies {
                    shorts[to] =
                        V::load(&shorts[from]).scale_shorts(V::splat_short(HALF)).to_aligned();
                }
            }
            for &(row, corner) in tiles.of(board) {
                for (pack, terms) in tile.iter_mut().enumerate() {
                    transform::<V>(&shorts.pack(0, pack)[corner..], grid.stride, terms);
                }
                put_bytes::<V, SHORT_SUMS>(tile, unit, (row, pitch, TERMS), rows);
            }
        }
    }
}

#[inline(always)]
fn transform<V: Vector>(shorts: &[Aligned<u32>], stride: usize, terms: &mut [Aligned<u32>; TERMS]) {
    let rows = unrolled!(i in 6 => {
        let row = &shorts[i * stride..][..SPAN];
        input_step_in_shorts(unrolled!(j in 6 => V::load(&row[j])))
    });
    unrolled!(j in 6 => {
        let column = input_step_in_shorts(unrolled!(i in 6 => rows[i][j]));
        unrolled!(i in 6 => terms[i * SPAN + j] = column[i].to_aligned());
    });
}

/// Scales each of the first `count` terms, which are in shorts of this `unit`, to bytes. Their rows
/// are `step` apart.
#[inline(always)]
fn put_bytes<V: Vector, const SHORT_SUMS: bool>(
    tile: &[[Aligned<u32>; TERMS]],
    unit: f32,
    (first_row, step, count): (usize, usize, usize),
    rows: &mut ByteRows,
) {
    let (factors, mut units) = (factors::<V, SHORT_SUMS>(tile), [0.0; TERMS]);
    for term in 0..TERMS {
        units[term] = unit * ONE / factors[term] as f32;
    }
    let (all_units, count) = (&mut rows.units[first_row..], count.min(TERMS));
    for term in 0..count {
        all_units[term * step] = units[term];
    }
    for (pack, terms) in tile.iter().enumerate() {
        let bytes = &mut rows.inputs[rows.offsets[pack] + first_row..];
        for term in 0..count {
            let factor = V::splat_short(factors[term] as i16);
            bytes[term * step] = V::load(&terms[term]).scale_shorts(factor).to_bytes();
        }
    }
}

/// For each term of the tile, the largest factor that keeps it within the limits.
#[inline(always)]
fn factors<V: Vector, const SHORT_SUMS: bool>(tile: &[[Aligned<u32>; TERMS]]) -> [i32; TERMS] {
    let (mut lengths, mut peaks) = ([0; TERMS], [0; TERMS]);
    for term in 0..TERMS {
        let (mut sums, mut largest) = (V::zero(), V::zero());
        for terms in tile {
            let shorts = V::load(&terms[term]);
            let squares = shorts.multiply_shorts(shorts);
            (sums, largest) = (sums.add_words(squares), largest.max_words(squares));
        }
        // The even lanes' sum is too small to carry into that of the odd ones.
        let pairs: [u64; LANES / 2] = cast(sums.words());
        let both = pairs.into_iter().fold(0, u64::wrapping_add);
        lengths[term] = if SHORT_SUMS { (both as u32).max((both >> 32) as u32) } else { 0 };
        peaks[term] = largest.words().into_iter().fold(0, u32::max);
    }
    let mut factors = [0; TERMS];
    for term in 0..TERMS {
        let square = (lengths[term] as f32 * (BYTE_INPUT_LENGTH * BYTE_INPUT_LENGTH).recip())
            .max(peaks[term] as f32 * (LARGEST_BYTE * LARGEST_BYTE).recip())
            .max(LEAST_SQUARE);
        // This rounds down, and vectorises where a cast does not.
        factors[term] = (ONE / square.sqrt() - 0.5 + ROUNDER).to_bits() as i32 & 0x7FFF;
    }
    factors
}
