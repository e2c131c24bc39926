//! The first convolution, whose inputs are all zero or one.
//!
//! A board has few different kinds of point. The filters of each kind's planes are added up once,
//! and then each output is one sum over its window.

use super::filters::Filters;
use super::tensor::{Cell, Grid};
use super::tensor::{Tensor, grow};
use crate::network::kernel::{Kernel, Vector};

#[derive(Default)]
pub struct Scratch {
    /// The different words of planes. The first is zero, which stands for off the board.
    words: Vec<u32>,
    /// Where each point's filter begins in `filters`, within a border as wide as the window needs.
    starts: Vec<usize>,
    /// By word and place in the window, for one band of outputs.
    filters: Vec<Cell>,
}

pub struct Stem<'a> {
    pub filters: &'a Filters,
    pub grid: &'a Grid,
    /// For each point in reading order, a bit for each plane.
    pub planes: &'a [u32],
    /// By band. It may be empty.
    pub bias: &'a [Cell],
    pub scratch: &'a mut Scratch,
    pub board: usize,
    pub output: &'a mut Tensor,
}

impl Kernel for Stem<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(self) {
        let Scratch { words, starts, filters } = self.scratch;
        let (side, width) = (self.grid.side, self.filters.width);
        let (stride, taps, border) = (side + width - 1, width * width, width / 2);
        words.clear();
        words.push(0);
        starts.clear();
        starts.resize(stride * stride, 0);
        for (row, planes) in self.planes.chunks_exact(side).enumerate() {
            for (start, word) in starts[(row + border) * stride + border..].iter_mut().zip(planes) {
                let kind = words.iter().position(|known| known == word).unwrap_or(words.len());
                if kind == words.len() {
                    words.push(*word);
                }
                *start = kind * taps;
            }
        }
        grow(filters, words.len() * taps);

        for band in 0..self.filters.bands() {
            for (kind, &word) in words.iter().enumerate() {
                for tap in 0..taps {
                    let (mut sum, mut planes) = ([V::zero(); 2], word);
                    while planes != 0 {
                        add(&mut sum, self.filters.at(tap, planes.trailing_zeros() as usize, band));
                        planes &= planes - 1;
                    }
                    filters[kind * taps + tap] = [sum[0].to_line(), sum[1].to_line()];
                }
            }
            let mut bias = [V::zero(); 2];
            if let Some(cell) = self.bias.get(band) {
                add(&mut bias, cell);
            }
            let output = self.output.band_mut(self.board, band);
            for (row, places) in self.grid.places.chunks_exact(side).enumerate() {
                for (column, &place) in places.iter().enumerate() {
                    let mut sum = bias;
                    for i in 0..width {
                        let window = &starts[(row + i) * stride + column..][..width];
                        for (j, start) in window.iter().enumerate() {
                            add(&mut sum, &filters[start + i * width + j]);
                        }
                    }
                    output[place] = [sum[0].to_line(), sum[1].to_line()];
                }
            }
        }
    }
}

#[inline(always)]
fn add<V: Vector>(sum: &mut [V; 2], cell: &Cell) {
    *sum = [sum[0] + V::load(&cell[0]), sum[1] + V::load(&cell[1])];
}
