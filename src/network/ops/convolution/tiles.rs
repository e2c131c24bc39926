//! The order in which Winograd's method takes the tiles of a batch.

use std::ops::Range;

use super::gemm::Product;
use super::winograd::{SPAN, TERMS};
use crate::network::ops::tensor::{Grid, TILE};

/// From one tile's sums to the next's. The odd one keeps a term of all tiles out of one cache set.
pub const SUMS_PER_TILE: usize = TERMS + 1;

/// Each tile is a row of the products. Those of every board's last column come first, then the
/// inner ones, those of the last row, and those that are in both. So the tiles that need a term lie
/// side by side.
#[derive(Default)]
pub struct Tiles {
    /// For each board, its tiles' rows and the places above and to the left of their first points.
    by_board: Vec<Vec<(usize, usize)>>,
    /// The rows from one term's inputs to the next's. It is odd, for the cache's sake too.
    pub pitch: usize,
    /// One for each term.
    pub products: Vec<Product>,
    /// Where each tile's sums begin.
    pub places: Vec<usize>,
    /// The sums that no product gives, and that edge copies make zero.
    pub zeros: Vec<usize>,
}

impl Tiles {
    pub fn new(grid: &Grid, boards: usize) -> Self {
        let lengths = [grid.size.height(), grid.size.width()];
        let [[inner_rows, last_row], [inner_columns, last_column]] =
            lengths.map(|length| length.div_ceil(TILE)).map(|all| [0..all - 1, all - 1..all]);
        let (mut by_board, mut count) = (vec![Vec::new(); boards], 0);
        let kinds = [
            (&inner_rows, &last_column),
            (&inner_rows, &inner_columns),
            (&last_row, &inner_columns),
            (&last_row, &last_column),
        ];
        let ends = kinds.map(|(ys, xs)| {
            for tiles in &mut by_board {
                for (y, x) in ys.clone().flat_map(|y| xs.clone().map(move |x| (y, x))) {
                    tiles.push((count, (y * grid.stride + x) * TILE));
                    count += 1;
                }
            }
            count
        });
        let (pitch, mut products, mut zeros) = (count | 1, Vec::new(), Vec::new());
        for term in 0..TERMS {
            let Range { start, end } = needing(term, lengths, ends);
            let (first_row, first_result) = (term * pitch + start, start * SUMS_PER_TILE + term);
            products.push(Product { term, first_row, rows: end - start, first_result });
            if !grid.edge_copies.is_empty() {
                zeros.extend((0..start).chain(end..count).map(|tile| tile * SUMS_PER_TILE + term));
            }
        }
        let places = (0..count).map(|tile| tile * SUMS_PER_TILE).collect();
        Self { by_board, pitch, products, places, zeros }
    }

    pub fn boards(&self) -> usize {
        self.by_board.len()
    }

    /// The row and the corner of each.
    #[inline(always)]
    pub fn of(&self, board: usize) -> &[(usize, usize)] {
        &self.by_board[board]
    }
}

/// The tiles that need a term, given where each kind ends. Those that hang over the edge can do
/// without the last term in that direction, or with an edge copy the last three.
fn needing(term: usize, lengths: [usize; 2], ends: [usize; 4]) -> Range<usize> {
    let [last_column, inner, last_row, all] = ends;
    let [rows, columns] = lengths.map(|length| [6, 3, 5, 5][length % TILE]);
    match (term / SPAN >= rows, term % SPAN >= columns) {
        (false, false) => 0..all,
        (true, false) => 0..inner,
        (false, true) => last_column..last_row,
        (true, true) => last_column..inner,
    }
}
