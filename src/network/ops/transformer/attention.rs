//! The half of attention in which each token looks at the whole board, in 16-bit integers.

use wide::bytemuck::Pod;

use super::band::{
    Band, MOST_STRIPS, Tile, empty_tile, for_rows, for_strips, tile_rows, with_strips,
};
use super::linear::{Linear, Scratch};
use super::matrix::Matrix;
use super::projection::{AttentionShape, KeysAndValues, Scales};
use super::softmax::{ALL_WEIGHT, Softmax};
use crate::network::kernel::{Aligned, Backend, Kernel, LANES, Vector, unrolled};
use crate::network::ops::filters::Filters;

/// Those of sixteen tokens or channels.
const PAIRS: usize = LANES / 2;

pub struct Attention {
    shape: AttentionShape,
    /// For each head.
    softmaxes: Vec<Softmax>,
    /// By key head and channel, what one unit of a weighted sum of values is worth.
    value_units: Vec<f32>,
    output: Linear,
}

/// What a band attends to.
pub struct Context<'a> {
    pub queries: &'a Band<u32>,
    pub bands: &'a [&'a KeysAndValues],
    /// The lanes after these are copies of the last token.
    pub tokens: usize,
}

impl Attention {
    pub fn new(shape: AttentionShape, scales: Scales, output: &Filters) -> Self {
        let values = shape.padded()[1];
        let output = Matrix::new(shape.heads * values, output.outputs, |input, to| {
            let (head, i) = (input / values, input % values);
            if i < shape.value_channels {
                output.weight(head * shape.value_channels + i, to)
            } else {
                0.0
            }
        });
        Self {
            shape,
            softmaxes: scales.softmaxes,
            value_units: scales.value_units.iter().map(|unit| unit / ALL_WEIGHT).collect(),
            output: Linear::new(&output, &scales.typical_values, None),
        }
    }

    /// A 16-bit product counts as two, since it takes as long as two 8-bit ones.
    pub fn products_per_token(&self, tokens: usize) -> usize {
        let with_tokens = self.shape.heads * self.shape.padded().iter().sum::<usize>() * tokens;
        2 * with_tokens + self.output.inputs() * self.output.outputs()
    }

    pub fn add_to(
        &self,
        stream: &mut Band,
        context: &Context,
        scratch: &mut Scratch,
        backend: Backend,
    ) {
        let Scratch { rounded, hidden: mixed, passing: scores } = scratch;
        let values = self.shape.heads * self.shape.padded()[1];
        mixed.reshape_padded(stream.strips, values, self.output.inputs());
        scores.reshape(stream.strips, context.tokens.next_multiple_of(LANES));
        for head in 0..self.shape.heads {
            backend.run(Attend { layer: self, head, context, scores, mixed });
        }
        self.output.round(mixed, rounded, backend);
        self.output.add_to(rounded, stream, backend);
    }
}

struct Attend<'a> {
    layer: &'a Attention,
    head: usize,
    context: &'a Context<'a>,
    /// Each key's score, and then each pair's weights as shorts.
    scores: &'a mut Band,
    mixed: &'a mut Band,
}

impl Attend<'_> {
    /// Returns each strip's highest.
    #[inline(always)]
    fn score<V: Vector, const STRIPS: usize>(&mut self) -> [V; MOST_STRIPS] {
        let (shape, rows) = (self.layer.shape, tile_rows::<V>());
        let (pairs, key_head) = (shape.padded()[0] / 2, self.head / shape.sharing());
        let queries = self.context.queries.of_each(STRIPS, self.head * pairs, pairs);
        let queries = unrolled!(strip in 3 => queries[strip].as_chunks::<PAIRS>().0);
        let (mut highest, mut first) = ([V::splat_word(i32::MIN as u32); MOST_STRIPS], 0);
        for band in self.context.bands {
            for other in key_head * band.strips..(key_head + 1) * band.strips {
                let keys = &band.keys[other * pairs..][..pairs];
                for top in (0..LANES).step_by(rows) {
                    let (top, mut sums) = (top.min(LANES - rows), empty_tile::<V>());
                    for (part, keys) in keys.as_chunks::<PAIRS>().0.iter().enumerate() {
                        let queries = unrolled!(strip in 3 => &queries[strip][part]);
                        add_products::<V, STRIPS>(&mut sums, queries, |row, pair| {
                            keys[pair].0[top + row]
                        });
                    }
                    for_strips!(strip in STRIPS => {
                        let scores = &mut self.scores.strip_mut(strip)[first + top..][..rows];
                        for_rows!(row in V => {
                            highest[strip] = highest[strip].max_words(sums[strip][row]);
                            scores[row] = sums[strip][row].to_aligned();
                        });
                    });
                }
                first += LANES;
            }
        }
        highest
    }

    #[inline(always)]
    fn mix<V: Vector, const STRIPS: usize>(&mut self) {
        let (shape, rows) = (self.layer.shape, tile_rows::<V>());
        let (channels, key_head) = (shape.padded()[1], self.head / shape.sharing());
        let count = self.context.tokens.div_ceil(LANES);
        let weights = self.scores.of_each(STRIPS, 0, count * PAIRS);
        let weights = unrolled!(strip in 3 => &weights[strip].as_chunks::<PAIRS>().0[..count]);
        for top in (0..channels).step_by(rows) {
            let (mut sums, mut part) = (empty_tile::<V>(), 0);
            for band in self.context.bands {
                for other in key_head * band.strips..(key_head + 1) * band.strips {
                    let values = &band.values[other * channels + top..][..rows];
                    let weights = unrolled!(strip in 3 => &weights[strip][part]);
                    add_products::<V, STRIPS>(&mut sums, weights, |row, pair| values[row][pair]);
                    part += 1;
                }
            }
            let units = &self.layer.value_units[key_head * channels + top..][..rows];
            for_strips!(strip in STRIPS => {
                let mixed = &mut self.mixed.strip_mut(strip)[self.head * channels + top..][..rows];
                for_rows!(row in V => mixed[row] = (sums[strip][row].to_floats() * V::splat(units[row])).to_aligned());
            });
        }
    }
}

/// Adds each strip's pairs times those that `of_row` gives for each row.
#[inline(always)]
fn add_products<V: Vector, const STRIPS: usize>(
    sums: &mut Tile<V>,
    pairs: [&[Aligned<impl Pod>; PAIRS]; MOST_STRIPS],
    of_row: impl Fn(usize, usize) -> u32,
) {
    for first in (0..PAIRS).step_by(V::UNROLL) {
        unrolled!(step in 4 => if step < V::UNROLL {
            let pair = (first + step) % PAIRS;
            for_rows!(row in V => {
                let word = of_row(row, pair);
                for_strips!(strip in STRIPS => {
                    sums[strip][row] = sums[strip][row].add_pair_products(word, V::load(&pairs[strip][pair]));
                });
            });
        });
    }
}

impl Kernel for Attend<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let strips = self.mixed.strips;
        let highest = with_strips!(STRIPS = strips, V => self.score::<V, STRIPS>());
        for strip in (0..strips).rev() {
            let scores = self.scores.strip_mut(strip);
            self.layer.softmaxes[self.head].weigh(scores, self.context.tokens, highest[strip]);
        }
        with_strips!(STRIPS = strips, V => self.mix::<V, STRIPS>());
    }
}
