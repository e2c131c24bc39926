//! How the values of a layer lie in memory.

use crate::board::Size;
use crate::network::kernel::{Aligned, LANES};

/// Channels are stored in packs of this many. Those that fill up the last pack are zero.
pub const PACK: usize = 2 * LANES;
/// The side of the square of points that Winograd's method works out at once.
pub const TILE: usize = 4;

/// One pack's channels at one point.
pub type Pack<T = f32> = [Aligned<T>; 2];

/// A board padded to whole tiles, within a border of one.
pub struct Grid {
    pub size: Size,
    /// The places in one row.
    pub stride: usize,
    pub len: usize,
    /// The place of each point, in reading order.
    pub places: Vec<usize>,
    /// Where the last tiles hold one line of the board, that line is copied to the second beyond
    /// it. No point on the board sees the copy, and it makes half of those tiles' terms zero.
    /// These are the places to copy from and to, in order.
    pub edge_copies: Vec<(usize, usize)>,
}

impl Grid {
    pub fn new(size: Size) -> Self {
        let (width, height) = (size.width(), size.height());
        let [stride, rows] = [width, height].map(|length| length.next_multiple_of(TILE) + 2);
        let places = (0..size.area()).map(|i| (i / width + 1) * stride + i % width + 1).collect();
        let mut edge_copies = Vec::new();
        if width % TILE == 1 {
            edge_copies.extend((1..=height).map(|row| row * stride + width).map(|at| (at, at + 2)));
        }
        if height % TILE == 1 {
            edge_copies
                .extend((1..stride).map(|i| height * stride + i).map(|at| (at, at + 2 * stride)));
        }
        Self { size, stride, len: stride * rows, places, edge_copies }
    }
}

/// A value for each board, channel and place. Its memory is kept when its shape changes.
#[derive(Default)]
pub struct Tensor<T = Pack> {
    values: Vec<T>,
    places: usize,
    pub boards: usize,
    pub packs: usize,
}

impl<T: Clone + Default> Tensor<T> {
    pub fn reshape(&mut self, grid: &Grid, boards: usize, packs: usize) {
        (self.places, self.boards, self.packs) = (grid.len, boards, packs);
        grow(&mut self.values, boards * packs * grid.len);
    }

    /// By place.
    #[inline(always)]
    pub fn pack(&self, board: usize, pack: usize) -> &[T] {
        &self.values[(board * self.packs + pack) * self.places..][..self.places]
    }

    #[inline(always)]
    pub fn pack_mut(&mut self, board: usize, pack: usize) -> &mut [T] {
        &mut self.values[(board * self.packs + pack) * self.places..][..self.places]
    }

    /// The first board's values of this pack and all that follow, and the step to the next board's.
    pub fn pack_of_each_board(&mut self, pack: usize) -> (&mut [T], usize) {
        (&mut self.values[pack * self.places..], self.packs * self.places)
    }
}

impl Tensor {
    /// One channel in reading order.
    pub fn channel(&self, grid: &Grid, board: usize, channel: usize) -> Vec<f32> {
        let (values, half) = (self.pack(board, channel / PACK), channel / LANES % 2);
        grid.places.iter().map(|&place| values[place][half].0[channel % LANES]).collect()
    }
}

/// Makes a buffer at least this long.
pub fn grow<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.reserve_exact(length - buffer.len());
        buffer.resize(length, T::default());
    }
}

/// The numbers as whole packs.
pub fn to_packs(numbers: &[f32]) -> impl Iterator<Item = Pack> {
    numbers.chunks(PACK).map(|pack| {
        let mut filled = [[0.0; LANES]; 2];
        filled.as_flattened_mut()[..pack.len()].copy_from_slice(pack);
        filled.map(Aligned)
    })
}
