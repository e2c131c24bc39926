//! The product of two matrices of integers, where a large network spends most of its time.

use super::tensor::Cell;
use super::winograd::unrolled;
use crate::network::kernel::{GROUP, Line, Vector};

/// A product may read and write this many rows past its last.
pub const MOST_ROWS: usize = 10;

/// The weights of a large network come from main memory. The next product's are fetched evenly
/// during this one.
pub struct Prefetcher {
    address: *const u8,
    pace: usize,
}

impl Prefetcher {
    /// For each turn of a tile's loop.
    #[inline(always)]
    pub fn turn<V: Vector>(&mut self) {
        for _ in 0..V::PAIRS.div_ceil(2) {
            V::prefetch(self.address);
            self.address = self.address.wrapping_add(self.pace);
        }
    }
}

/// Rows of inputs, times the weights of one band of outputs.
pub trait Product {
    /// Works out some rows of one or two groups, whose sums stay in registers, and counts the rows.
    fn tile<V: Vector>(
        &mut self,
        first: (usize, usize),
        shape: (usize, usize),
        ahead: &mut Prefetcher,
    ) -> usize;

    /// Works out all rows, `groups` at a time. The next product's weights begin at `next`.
    #[inline(always)]
    fn cover<V: Vector>(&mut self, rows: usize, groups: usize, next: *const u8) {
        let tiles = rows.div_ceil(V::ROWS).max(1);
        let pace = (V::PAIRS.min(2) * size_of::<Cell>())
            .div_ceil(tiles * 2 / groups)
            .min(size_of::<Line<u32>>());
        let (least, taller) = (rows / tiles, rows % tiles);
        let ahead = &mut Prefetcher { address: next, pace };
        for first_group in 0..2 / groups {
            let mut row = 0;
            for tile in 0..tiles {
                let (at, height) = ((row, first_group), least + usize::from(tile < taller));
                // Tiles of a few heights cover most counts of rows exactly.
                row += match V::ROWS - height {
                    0 => self.tile::<V>(at, (V::ROWS, groups), ahead),
                    1 => self.tile::<V>(at, (V::ROWS - 1, groups), ahead),
                    4.. if V::ROWS == MOST_ROWS => self.tile::<V>(at, (6, groups), ahead),
                    _ => self.tile::<V>(at, (V::ROWS - 2, groups), ahead),
                };
            }
        }
    }
}

/// The weights from one band of inputs to one band of outputs. Each input channel of the band's
/// first group is paired with the one in the same lane of its second.
pub type Block = [Cell<u32>; GROUP];

/// A product of 16-bit numbers.
pub struct PairProduct<'a> {
    /// One line of pairs for each band and row.
    pub inputs: &'a [Line<u32>],
    /// The lines from one band to the next.
    pub band_stride: usize,
    /// By band of inputs.
    pub weights: &'a [Block],
    /// One cell for each row.
    pub sums: &'a mut [Cell<i32>],
}

impl Product for PairProduct<'_> {
    // The test build does not inline `zip`.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn tile<V: Vector>(
        &mut self,
        (first_row, first_group): (usize, usize),
        (rows, groups): (usize, usize),
        ahead: &mut Prefetcher,
    ) -> usize {
        let mut totals = [[V::zero(); 2]; MOST_ROWS];
        for band in 0..self.weights.len() {
            let inputs = &self.inputs[band * self.band_stride + first_row..][..rows];
            for first_pair in (0..GROUP).step_by(V::PAIRS) {
                ahead.turn::<V>();
                unrolled!(step in [0 1 2 3] => if step < V::PAIRS {
                    let pair = (first_pair + step) % GROUP;
                    unrolled!(row in [0 1 2 3 4 5 6 7 8 9] => if row < rows {
                        for group in 0..groups {
                            let weights = &self.weights[band][pair][(first_group + group) % 2];
                            totals[row][group] = totals[row][group]
                                .add_pair_products(inputs[row].0[pair], V::load(weights));
                        }
                    });
                });
            }
        }
        let sums = &mut self.sums[first_row..][..rows];
        for row in 0..rows {
            for group in 0..groups {
                sums[row][(first_group + group) % 2] = totals[row][group].to_line();
            }
        }
        rows
    }
}
