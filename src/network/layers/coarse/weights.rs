//! A convolution's weights, as Winograd's terms in bytes.

use std::array::from_fn;
use std::f32::consts::SQRT_2;

use super::{MOST_INPUTS, TILT, WEIGHT_LENGTH};
use crate::network::kernel::{Backend, GROUP, Kernel, Line, QUADS, Vector};
use crate::network::layers::activation::ROUNDER;
use crate::network::layers::filters::Filters;
use crate::network::layers::tensor::{BAND, Cell};
use crate::network::layers::tiles::Tiles;
use crate::network::layers::winograd::{SPAN, TERMS};

/// The limit on a weight, and on the sum of the two whose products a processor adds first.
const LARGEST_WEIGHT: f32 = 127.0;
/// Each term of the usual method is this many times the one that `inputs.rs` works out.
const TERM_RATIOS: [f32; SPAN] = [4.0, 4.0, 4.0, 4.0, 4.0, 4.0 * SQRT_2];

/// The weights from one band of inputs to one band of outputs, by quad.
type Block = [Cell<u32>; QUADS];

pub struct CoarseConvolution {
    input_bands: usize,
    /// By band of outputs, term, and band of inputs.
    blocks: Vec<Block>,
    /// The rest of each [`Panel`], by band of outputs and term.
    steps_and_totals: Vec<(Cell, Cell<u32>)>,
}

/// One term's weights for one band of outputs.
pub struct Panel<'a> {
    /// By band of inputs.
    pub blocks: &'a [Block],
    /// What one unit of a weight is worth.
    pub step: &'a Cell,
    /// The sum of the even channels' weights and that of the odd ones', as two shorts.
    pub totals: &'a Cell<u32>,
}

impl CoarseConvolution {
    /// The window must be 3×3.
    pub fn new(filters: Filters) -> Self {
        debug_assert!(filters.width == 3 && filters.inputs <= MOST_INPUTS);
        let (input_bands, panels) = (filters.inputs.div_ceil(BAND), filters.bands() * TERMS);
        let mut layer = Self {
            input_bands,
            blocks: Vec::with_capacity(panels * input_bands),
            steps_and_totals: Vec::with_capacity(panels),
        };
        Backend::fastest().run(Quantise { filters: &filters.scaled(&TILT), layer: &mut layer });
        layer
    }

    /// Its 8-bit multiplications.
    pub fn products(&self, tiles: &Tiles) -> usize {
        let rows: usize =
            (0..TERMS).map(|term| tiles.needing(term / SPAN, term % SPAN).len()).sum();
        self.blocks.len() / TERMS * BAND * BAND * rows
    }

    pub fn output_bands(&self) -> usize {
        self.steps_and_totals.len() / TERMS
    }

    /// It also asks for the next one's step and totals.
    #[inline(always)]
    pub fn panel<V: Vector>(&self, band: usize, term: usize) -> Panel<'_> {
        let index = band * TERMS + term;
        let next = self.steps_and_totals.as_ptr().wrapping_add(index + 1).cast::<Line<u32>>();
        for line in 0..4 {
            V::prefetch(next.wrapping_add(line).cast());
        }
        let (step, totals) = &self.steps_and_totals[index];
        Panel { blocks: &self.blocks[index * self.input_bands..][..self.input_bands], step, totals }
    }

    /// `weights` are one term's, by input, and are worth `ratio` times as much.
    #[inline(always)]
    fn add_panel<V: Vector>(&mut self, weights: &[[Cell; BAND]], ratio: f32) {
        let first = self.blocks.len();
        self.blocks.resize(first + weights.len(), Block::default());
        let (mut steps, mut totals) = (Cell::default(), Cell::default());
        for group in 0..2 {
            let step = finest_step::<V>(weights, group);
            let (scale, mut total) = (V::splat(1.0) / step, V::zero());
            for (band, cells) in weights.iter().enumerate() {
                for quad in 0..QUADS {
                    let mut rounded = [V::zero(); 4];
                    for (i, input) in [0, GROUP, 1, GROUP + 1].into_iter().enumerate() {
                        rounded[i] =
                            V::load(&cells[2 * quad + input][group]) * scale + V::splat(ROUNDER);
                    }
                    let (low, high) =
                        (rounded[0].pair_with(rounded[2]), rounded[1].pair_with(rounded[3]));
                    total = total.add_shorts(low).add_shorts(high);
                    let (low, high) = (low.words(), high.words());
                    self.blocks[first + band][quad][group] =
                        Line(from_fn(|i| low[i] & 0x00FF_00FF | (high[i] & 0x00FF_00FF) << 8));
                }
            }
            (steps[group], totals[group]) = ((step * V::splat(ratio)).to_line(), total.to_line());
        }
        self.steps_and_totals.push((steps, totals));
    }
}

/// For each output of a group, the smallest unit in which its weights keep within the limits.
#[inline(always)]
fn finest_step<V: Vector>(weights: &[[Cell; BAND]], group: usize) -> V {
    let (mut squares, mut largest) = ([V::zero(); 2], V::splat(1e-20));
    for cells in weights {
        for quad in 0..QUADS {
            for half in 0..2 {
                let input = 2 * quad + half;
                let (x, y) = (V::load(&cells[input][group]), V::load(&cells[input + GROUP][group]));
                squares[half] = squares[half] + (x * x + y * y);
                largest = largest.max((x * x).max(y * y).max((x + y) * (x + y)));
            }
        }
    }
    let square = (squares[0].max(squares[1]) / V::splat(WEIGHT_LENGTH * WEIGHT_LENGTH))
        .max(largest / V::splat(LARGEST_WEIGHT * LARGEST_WEIGHT));
    V::load(&Line(square.to_line().0.map(f32::sqrt)))
}

struct Quantise<'a> {
    filters: &'a Filters,
    layer: &'a mut CoarseConvolution,
}

impl Kernel for Quantise<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(self) {
        let Self { filters, layer } = self;
        // The odd cell keeps an input's terms out of one cache set.
        let stride = layer.input_bands * BAND + 1;
        let mut terms = vec![Cell::default(); TERMS * stride];
        for band in 0..filters.bands() {
            for input in 0..filters.inputs {
                filters.to_terms::<V>(input, band, &mut terms[input..], stride);
            }
            for (term, weights) in terms.chunks_exact(stride).enumerate() {
                let ratio = TERM_RATIOS[term / SPAN] * TERM_RATIOS[term % SPAN];
                layer.add_panel::<V>(weights.as_chunks().0, ratio);
            }
        }
    }
}
