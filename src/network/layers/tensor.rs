//! How the values of a layer lie in memory.

use crate::board::Size;
use crate::network::kernel::{GROUP, Line};

/// Channels are stored in bands of this many. Those that fill up the last band are zero.
pub const BAND: usize = 2 * GROUP;
/// The side of the square of points that Winograd's method works out at once.
pub const TILE: usize = 4;

/// One band's channels at one point.
pub type Cell<T = f32> = [Line<T>; 2];

/// A board filled up to whole tiles, within a border of one cell.
pub struct Grid {
    pub side: usize,
    /// The cells in one row.
    pub stride: usize,
    /// The cell of each point, in reading order.
    pub places: Vec<usize>,
    /// Where the last tiles hold one line of the board, that line is copied to the second beyond
    /// it. No point on the board sees the copy, and it makes half of those tiles' terms zero.
    /// These are the cells to copy from and to, in order.
    pub echoes: Vec<(usize, usize)>,
}

impl Grid {
    pub fn new(size: Size) -> Self {
        let (side, across) = (size.side(), size.side().div_ceil(TILE));
        let stride = across * TILE + 2;
        let places = (0..side * side).map(|i| (i / side + 1) * stride + i % side + 1).collect();
        let mut echoes = Vec::new();
        if side % TILE == 1 {
            echoes.extend((1..=side).map(|row| row * stride + side).map(|cell| (cell, cell + 2)));
            echoes.extend((1..=side + 2).map(|i| (side * stride + i, (side + 2) * stride + i)));
        }
        Self { side, stride, places, echoes }
    }

    pub fn cells(&self) -> usize {
        self.stride * self.stride
    }
}

/// A value for each board, channel and point. Its memory is kept when its shape changes.
#[derive(Default)]
pub struct Tensor {
    cells: Vec<Cell>,
    per_band: usize,
    pub boards: usize,
    pub bands: usize,
}

impl Tensor {
    pub fn reshape(&mut self, grid: &Grid, boards: usize, bands: usize) {
        (self.per_band, self.boards, self.bands) = (grid.cells(), boards, bands);
        grow(&mut self.cells, boards * bands * grid.cells());
    }

    #[inline(always)]
    pub fn band(&self, board: usize, band: usize) -> &[Cell] {
        &self.cells[(board * self.bands + band) * self.per_band..][..self.per_band]
    }

    #[inline(always)]
    pub fn band_mut(&mut self, board: usize, band: usize) -> &mut [Cell] {
        &mut self.cells[(board * self.bands + band) * self.per_band..][..self.per_band]
    }

    pub fn at(&self, board: usize, channel: usize, place: usize) -> f32 {
        self.band(board, channel / BAND)[place][channel / GROUP % 2].0[channel % GROUP]
    }
}

/// Makes a buffer at least this long.
pub fn grow<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.reserve_exact(length - buffer.len());
        buffer.resize(length, T::default());
    }
}

/// The numbers as whole bands.
pub fn to_cells(numbers: &[f32]) -> impl Iterator<Item = Cell> {
    numbers.chunks(BAND).map(|band| {
        let mut filled = [[0.0; GROUP]; 2];
        filled.as_flattened_mut()[..band.len()].copy_from_slice(band);
        filled.map(Line)
    })
}

/// The reverse of [`to_cells`].
pub fn numbers(cells: &[Cell]) -> impl Iterator<Item = f32> {
    cells.as_flattened().iter().flat_map(|line| line.0)
}
