//! Rounding a convolution's inputs to 16 bits, with one scale for each board and term.

use super::gemm::Rows;
use super::tiles::Tiles;
use super::weights::SHORT_LENGTH;
use super::winograd::{GAINS, SPAN, TERMS, input_step};
use crate::network::kernel::{Aligned, Kernel, ROUNDER, Vector, unrolled};
use crate::network::ops::activation::Active;
use crate::network::ops::tensor::Grid;

/// The limits on one input, and on the length of a point's inputs. By the Cauchy-Schwarz
/// inequality, the second keeps every sum within 32 bits. Both leave room for rounding.
const LARGEST_INPUT: f32 = 32_700.0;
const INPUT_LENGTH: f32 = 0.99 * i32::MAX as f32 / SHORT_LENGTH;

pub type ShortRows = Rows<Aligned<u32>>;

/// For a 1×1 window.
pub struct RoundPoints<'a> {
    pub grid: &'a Grid,
    pub input: &'a Active,
    pub rows: &'a mut ShortRows,
}

impl Kernel for RoundPoints<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { grid, input, rows } = self;
        let (boards, packs, area) = (input.tensor.boards, input.tensor.packs, grid.places.len());
        let pitch = (boards * area) | 1;
        rows.reserve(packs, pitch);
        for board in 0..boards {
            let unit =
                next_power_of_two(input.finest_unit::<V>(board, LARGEST_INPUT, INPUT_LENGTH));
            rows.units[board * area..][..area].fill(unit);
            for pack in 0..packs {
                let values = input.tensor.pack(board, pack);
                let rounded = &mut rows.inputs[pack * pitch + board * area..][..area];
                for i in 0..area {
                    let [low, high] = &values[grid.places[i]];
                    rounded[i] = round_to_pairs(V::load(low), V::load(high), ROUNDER * unit);
                }
            }
        }
    }
}

/// For Winograd's method.
pub struct RoundTiles<'a> {
    pub grid: &'a Grid,
    pub tiles: &'a Tiles,
    pub input: &'a mut Active,
    pub rows: &'a mut ShortRows,
}

impl Kernel for RoundTiles<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { grid, tiles, input, rows } = self;
        let (packs, pitch) = (input.tensor.packs, tiles.pitch);
        rows.reserve(packs, TERMS * pitch);
        for board in 0..input.tensor.boards {
            let least = input.finest_unit::<V>(board, LARGEST_INPUT, INPUT_LENGTH);
            let mut rounders = [0.0; TERMS];
            for term in 0..TERMS {
                let unit = next_power_of_two(GAINS[term / SPAN] * GAINS[term % SPAN] * least);
                rounders[term] = ROUNDER * unit;
                for &(tile, _) in tiles.of(board) {
                    rows.units[term * pitch + tile] = unit;
                }
            }
            for pack in 0..packs {
                let values = input.tensor.pack_mut(board, pack);
                for &(from, to) in &grid.edge_copies {
                    values[to] = values[from];
                }
                let rounded = &mut rows.inputs[pack * TERMS * pitch..];
                for &(tile, corner) in tiles.of(board) {
                    let across = unrolled!(i in 6 => {
                        let row = &values[corner + i * grid.stride..][..SPAN];
                        unrolled!(half in 2 => input_step(unrolled!(j in 6 => V::load(&row[j][half]))))
                    });
                    for j in 0..SPAN {
                        let [low, high] = unrolled!(half in 2 => {
                            input_step(unrolled!(i in 6 => across[i][half][j]))
                        });
                        unrolled!(i in 6 => {
                            let term = i * SPAN + j;
                            rounded[term * pitch + tile] = round_to_pairs(low[i], high[i], rounders[term]);
                        });
                    }
                }
            }
        }
    }
}

/// Rounds two vectors to 16-bit multiples of a unit, and pairs their lanes. The unit is a power of
/// two, and `rounder` is [`ROUNDER`] of those.
#[inline(always)]
fn round_to_pairs<V: Vector>(low: V, high: V, rounder: f32) -> Aligned<u32> {
    (low + V::splat(rounder)).pair_with(high + V::splat(rounder)).to_aligned()
}

fn next_power_of_two(positive: f32) -> f32 {
    const MANTISSA: u32 = (1 << 23) - 1;
    f32::from_bits(positive.to_bits().wrapping_add(MANTISSA) & !MANTISSA)
}
