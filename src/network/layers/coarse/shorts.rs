//! A ReLU whose result is in 16-bit integers, of which a vector holds twice as many as floats.

use crate::network::kernel::{Kernel, Line, Vector};
use crate::network::layers::activation::{ROUNDER, finest_unit};
use crate::network::layers::tensor::{BAND, Cell, Grid, Tensor, grow, numbers};

/// The most by which a term exceeds the inputs that it is made of, with room for rounding.
const GAIN: f32 = 27.0;
/// The limits on one input, and on the Euclidean length of a point's inputs. They keep each term
/// within 16 bits, and the sum of its squares over the channels within 32.
const LARGEST_INPUT: f32 = i16::MAX as f32 / GAIN;
const INPUT_LENGTH: f32 = u16::MAX as f32 / GAIN;
/// As a factor of shorts.
pub const HALF: i16 = 1 << 14;

/// A band's channels at one point fill one line. Those off the board stay zero, but for echoes.
#[derive(Default)]
pub struct Shorts {
    /// By board, band and cell.
    lines: Vec<Line<u32>>,
    pub bands: usize,
    /// What one unit is worth on each board.
    pub units: Vec<f32>,
    /// Each channel's figures before rounding, by board and band.
    means: Vec<Cell>,
    maxima: Vec<Cell>,
}

impl Shorts {
    #[inline(always)]
    pub fn band(&self, board: usize, band: usize, cells: usize) -> &[Line<u32>] {
        &self.lines[(board * self.bands + band) * cells..][..cells]
    }

    /// The mean of each of the first `channels` over a board, and then the maximum of each.
    pub fn pool(&self, board: usize, channels: usize) -> Vec<f32> {
        let of = |cells| numbers(cells).skip(board * self.bands * BAND).take(channels);
        of(&self.means).chain(of(&self.maxima)).collect()
    }
}

/// Gives `max(input + bias, 0)`.
pub struct Shorten<'a> {
    pub grid: &'a Grid,
    pub input: &'a Tensor,
    /// By board and band.
    pub biases: &'a [Cell],
    pub output: &'a mut Shorts,
}

impl Shorten<'_> {
    #[inline(always)]
    fn find_maxima<V: Vector>(&mut self, board: usize, band: usize) {
        let (input, index) = (self.input.band(board, band), board * self.input.bands + band);
        let mut highest = [V::splat(f32::MIN); 2];
        for &place in &self.grid.places {
            for i in 0..2 {
                highest[i] = highest[i].max(V::load(&input[place][i]));
            }
        }
        for i in 0..2 {
            let highest = highest[i] + V::load(&self.biases[index][i]);
            self.output.maxima[index][i] = highest.max(V::zero()).to_line();
        }
    }

    #[inline(always)]
    fn round<V: Vector>(&mut self, board: usize, band: usize) {
        let Self { grid, input, biases, output } = self;
        let (input, index) = (input.band(board, band), board * input.bands + band);
        let bias = [V::load(&biases[index][0]), V::load(&biases[index][1])];
        let (per_unit, mut sum) = (V::splat(1.0 / output.units[board]), [V::zero(); 2]);
        let lines = &mut output.lines[index * input.len()..][..input.len()];
        for &place in &grid.places {
            let mut rounded = [V::zero(); 2];
            for i in 0..2 {
                let value = (V::load(&input[place][i]) + bias[i]).max(V::zero());
                sum[i] = sum[i] + value;
                rounded[i] = value * per_unit + V::splat(ROUNDER);
            }
            lines[place] = rounded[0].pair_with(rounded[1]).to_line();
        }
        // Two lines on, the inputs count double.
        for &(from, to) in &grid.echoes {
            lines[to] = V::load(&lines[from]).scale_shorts(HALF).to_line();
        }
        for i in 0..2 {
            output.means[index][i] = (sum[i] / V::splat(grid.places.len() as f32)).to_line();
        }
    }
}

impl Kernel for Shorten<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(mut self) {
        let (boards, bands) = (self.input.boards, self.input.bands);
        self.output.bands = bands;
        grow(&mut self.output.lines, boards * bands * self.grid.cells());
        grow(&mut self.output.means, boards * bands);
        grow(&mut self.output.maxima, boards * bands);
        self.output.units.clear();
        for board in 0..boards {
            for band in 0..bands {
                self.find_maxima::<V>(board, band);
            }
            let maxima = numbers(&self.output.maxima[board * bands..][..bands]);
            self.output.units.push(finest_unit(maxima, LARGEST_INPUT, INPUT_LENGTH));
            for band in 0..bands {
                self.round::<V>(board, band);
            }
        }
    }
}
