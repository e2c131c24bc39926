//! The products of bytes, which take most of a coarse convolution's time.

use super::weights::Panel;
use crate::network::kernel::{QUADS, Vector};
use crate::network::layers::product::{MOST_ROWS, Prefetcher, Product};
use crate::network::layers::tensor::Cell;
use crate::network::layers::winograd::{TERMS, unrolled};

/// A tile's terms. The odd cell keeps one term of all tiles out of one cache set.
pub type Sums = [Cell; TERMS + 1];

/// One term's products for one band of outputs.
pub struct TermProduct<'a> {
    /// By band and row.
    pub quads: &'a [[u32; QUADS]],
    /// The rows from one band to the next.
    pub pitch: usize,
    /// What one unit of each row's inputs is worth.
    pub units: &'a [f32],
    pub panel: Panel<'a>,
    pub term: usize,
    /// By row.
    pub sums: &'a mut [Sums],
}

impl Product for TermProduct<'_> {
    #[inline(always)]
    fn tile<V: Vector>(
        &mut self,
        (first_row, first_group): (usize, usize),
        (rows, groups): (usize, usize),
        ahead: &mut Prefetcher,
    ) -> usize {
        let mut start = [V::zero(); 2];
        for group in 0..groups {
            start[group] =
                V::start_quad_sum(V::load(&self.panel.totals[(first_group + group) % 2]));
        }
        let (units, sums) = (&self.units[first_row..][..rows], &mut self.sums[first_row..][..rows]);
        let mut totals = [start; MOST_ROWS];
        for band in 0..self.panel.blocks.len() {
            let quads = &self.quads[band * self.pitch + first_row..][..rows];
            for first_step in (0..QUADS).step_by(V::PAIRS) {
                ahead.turn::<V>();
                unrolled!(step in [0 1 2 3] => if step < V::PAIRS {
                    let step = (first_step + step) % QUADS;
                    unrolled!(row in [0 1 2 3 4 5 6 7 8 9] => if row < rows {
                        for group in 0..groups {
                            let weights = &self.panel.blocks[band][step][(first_group + group) % 2];
                            totals[row][group] = totals[row][group]
                                .add_quad_products(quads[row][step], V::load(weights));
                        }
                    });
                });
            }
        }
        for group in 0..groups {
            let line = (first_group + group) % 2;
            let step = V::load(&self.panel.step[line]);
            unrolled!(row in [0 1 2 3 4 5 6 7 8 9] => if row < rows {
                let sum = totals[row][group].finish_quad_sum().to_floats();
                sums[row][self.term][line] = (sum * step * V::splat(units[row])).to_line();
            });
        }
        rows
    }
}
