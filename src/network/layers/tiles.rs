//! The order in which a 3×3 convolution takes the tiles of a batch.

use std::ops::Range;

use super::tensor::{Grid, TILE};

/// Each tile is a row of the convolution's products. Those of every board's last column come first,
/// then the inner ones, those of the last row, and those that are in both. So the tiles that need a
/// term lie side by side.
#[derive(Default)]
pub struct Tiles {
    /// For each board, its tiles' rows and the cells above and to the left of their first points.
    by_board: Vec<Vec<(usize, usize)>>,
    /// Where each of those four kinds ends.
    ends: [usize; 4],
    /// The terms in one direction that a tile needs if it is the last in that direction.
    terms_at_the_edge: usize,
}

impl Tiles {
    pub fn new(grid: &Grid, boards: usize) -> Self {
        let last = grid.side.div_ceil(TILE) - 1;
        let (inner, edge) = (&(0..last), &(last..last + 1));
        let (mut by_board, mut count) = (vec![Vec::new(); boards], 0);
        let ends = [(inner, edge), (inner, inner), (edge, inner), (edge, edge)].map(|(ys, xs)| {
            for tiles in &mut by_board {
                for (y, x) in ys.clone().flat_map(|y| xs.clone().map(move |x| (y, x))) {
                    tiles.push((count, (y * grid.stride + x) * TILE));
                    count += 1;
                }
            }
            count
        });
        Self { by_board, ends, terms_at_the_edge: [6, 3, 5, 5][grid.side % TILE] }
    }

    pub fn boards(&self) -> usize {
        self.by_board.len()
    }

    /// The row and the corner of each.
    #[inline(always)]
    pub fn of(&self, board: usize) -> &[(usize, usize)] {
        &self.by_board[board]
    }

    /// The tiles that need Winograd's term in this row and column. Those that hang over the edge
    /// can do without the last term in that direction, or with an echo the last three.
    #[inline(always)]
    pub fn needing(&self, row: usize, column: usize) -> Range<usize> {
        let [last_column, inner, last_row, all] = self.ends;
        match (row >= self.terms_at_the_edge, column >= self.terms_at_the_edge) {
            (false, false) => 0..all,
            (true, false) => 0..inner,
            (false, true) => last_column..last_row,
            (true, true) => last_column..inner,
        }
    }
}
