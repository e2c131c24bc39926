//! The first convolution, whose inputs are all zero or one.
//!
//! A board has few different kinds of point. The filters of each kind's planes are added up once,
//! and then each output is one sum over its window.

use super::filters::Filters;
use super::tensor::{Grid, Pack, Tensor, grow};
use crate::network::kernel::{Kernel, Vector};

/// The slots of the hash table that finds a word's kind. A board has fewer points.
const SLOTS: usize = 512;

#[derive(Default)]
pub struct Scratch {
    /// The different words of planes. The first is zero, which stands for off the board.
    words: Vec<u32>,
    /// Where each point's filter begins in `filters`, within a border as wide as the window needs.
    starts: Vec<usize>,
    /// By word and place in the window, for one pack of outputs.
    filters: Vec<Pack>,
}

impl Scratch {
    fn find_kinds(&mut self, planes: &[u32], board_width: usize, window: usize) {
        let (stride, border) = (board_width + window - 1, window / 2);
        let Self { words, starts, .. } = self;
        words.clear();
        words.push(0);
        starts.clear();
        starts.resize(stride * (planes.len() / board_width + window - 1), 0);
        let mut kinds = [0u16; SLOTS];
        for (row, planes) in planes.chunks_exact(board_width).enumerate() {
            for (start, &word) in starts[(row + border) * stride + border..].iter_mut().zip(planes)
            {
                let mut slot = (word.wrapping_mul(0x9E37_79B1) >> (32 - SLOTS.ilog2())) as usize;
                while kinds[slot] != 0 && words[usize::from(kinds[slot])] != word {
                    slot = (slot + 1) % SLOTS;
                }
                if kinds[slot] == 0 {
                    kinds[slot] = words.len() as u16;
                    words.push(word);
                }
                *start = usize::from(kinds[slot]) * window * window;
            }
        }
    }
}

pub struct Stem<'a> {
    pub filters: &'a Filters,
    pub grid: &'a Grid,
    /// For each point in reading order, a bit for each plane.
    pub planes: &'a [u32],
    /// By pack. It may be empty.
    pub bias: &'a [Pack],
    pub scratch: &'a mut Scratch,
    pub board: usize,
    pub output: &'a mut Tensor,
}

impl Stem<'_> {
    #[inline(always)]
    fn one_pack<V: Vector>(&mut self, pack: usize, width: usize) {
        let Scratch { words, starts, filters } = &mut *self.scratch;
        let (board_width, taps) = (self.grid.size.width(), width * width);
        for (kind, &word) in words.iter().enumerate() {
            for row in 0..width {
                let (mut sums, mut planes) = ([[V::zero(); 2]; WIDEST], word);
                while planes != 0 {
                    let plane = planes.trailing_zeros() as usize;
                    for column in 0..width {
                        add(&mut sums[column], self.filters.at(row * width + column, plane, pack));
                    }
                    planes &= planes - 1;
                }
                for column in 0..width {
                    let [low, high] = sums[column];
                    filters[kind * taps + row * width + column] =
                        [low.to_aligned(), high.to_aligned()];
                }
            }
        }
        let mut bias = [V::zero(); 2];
        if let Some(pack) = self.bias.get(pack) {
            add(&mut bias, pack);
        }
        let output = self.output.pack_mut(self.board, pack);
        for (row, places) in self.grid.places.chunks_exact(board_width).enumerate() {
            for (column, &place) in places.iter().enumerate() {
                let mut sum = bias;
                for i in 0..width {
                    let window = &starts[(row + i) * (board_width + width - 1) + column..][..width];
                    for j in 0..width {
                        add(&mut sum, &filters[window[j] + i * width + j]);
                    }
                }
                output[place] = [sum[0].to_aligned(), sum[1].to_aligned()];
            }
        }
    }
}

/// Of the windows that a stem may have.
pub const WIDEST: usize = 7;

impl Kernel for Stem<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let width = self.filters.width;
        self.scratch.find_kinds(self.planes, self.grid.size.width(), width);
        grow(&mut self.scratch.filters, self.scratch.words.len() * width * width);
        for pack in 0..self.filters.packs() {
            // The usual window gets unrolled loops.
            if width == 3 { self.one_pack::<V>(pack, 3) } else { self.one_pack::<V>(pack, width) }
        }
    }
}

#[inline(always)]
fn add<V: Vector>(sum: &mut [V; 2], pack: &Pack) {
    *sum = [sum[0] + V::load(&pack[0]), sum[1] + V::load(&pack[1])];
}
