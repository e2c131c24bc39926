//! The product of two matrices of 16-bit numbers, where a large network spends nearly all its time.

use super::tensor::Cell;
use super::winograd::unrolled;
use crate::network::kernel::{GROUP, Line, Vector};

/// A product may read and write this many rows past its last.
pub const MOST_ROWS: usize = 10;

/// The weights from one band of inputs to one band of outputs. Each input channel of the band's
/// first group is paired with the one in the same lane of its second.
pub type Block = [Cell<u32>; GROUP];

pub struct Product<'a> {
    /// One line of pairs for each band and row.
    pub inputs: &'a [Line<u32>],
    /// The lines from one band to the next.
    pub band_stride: usize,
    pub rows: usize,
    /// By band of inputs. Those of the next product should lie right behind them.
    pub weights: &'a [Block],
}

impl Product<'_> {
    /// Sets one cell of `sums` for each row. Registers hold `groups` of its two lines at once.
    #[inline(always)]
    pub fn write<V: Vector>(&self, groups: usize, sums: &mut [Cell<i32>]) {
        let tiles = self.rows.div_ceil(V::ROWS).max(1);
        // The weights of a large network come from main memory. The next product's are fetched
        // evenly during this one.
        let mut ahead = self.weights.as_ptr_range().end.cast::<u8>();
        let pace = (V::PAIRS.min(2) * size_of::<Cell>())
            .div_ceil(tiles * 2 / groups)
            .min(size_of::<Line<u32>>());
        for first_group in 0..2 / groups {
            let mut row = 0;
            for tiles_left in (1..=tiles).rev() {
                let at = (row, first_group);
                let (ahead, height) =
                    ((&mut ahead, pace), self.rows.saturating_sub(row).div_ceil(tiles_left));
                // Tiles of a few heights cover most counts of rows exactly.
                row += match V::ROWS - height {
                    0 => self.tile::<V>(at, (V::ROWS, groups), ahead, sums),
                    1 => self.tile::<V>(at, (V::ROWS - 1, groups), ahead, sums),
                    4.. if V::ROWS == MOST_ROWS => self.tile::<V>(at, (6, groups), ahead, sums),
                    _ => self.tile::<V>(at, (V::ROWS - 2, groups), ahead, sums),
                };
            }
        }
    }

    // The test build does not inline `zip`.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn tile<V: Vector>(
        &self,
        (first_row, first_group): (usize, usize),
        (rows, groups): (usize, usize),
        (ahead, pace): (&mut *const u8, usize),
        sums: &mut [Cell<i32>],
    ) -> usize {
        let mut totals = [[V::zero(); 2]; MOST_ROWS];
        for band in 0..self.weights.len() {
            let inputs = &self.inputs[band * self.band_stride + first_row..][..rows];
            for first_pair in (0..GROUP).step_by(V::PAIRS) {
                for _ in 0..V::PAIRS.div_ceil(2) {
                    V::prefetch(*ahead);
                    *ahead = ahead.wrapping_add(pace);
                }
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
        let sums = &mut sums[first_row..][..rows];
        for row in 0..rows {
            for group in 0..groups {
                sums[row][(first_group + group) % 2] = totals[row][group].to_line();
            }
        }
        rows
    }
}
