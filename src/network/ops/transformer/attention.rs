//! Attention over the whole board, in 16-bit integers.
//!
//! Its input has a known length, because of the norm. That bounds every query, key and value, so
//! their scales are fixed on loading. Those scales round ten times as finely as the 8-bit inputs.

use std::f32::consts::{LOG2_E, TAU};

use wide::bytemuck::cast;

use super::linear::Linear;
use super::matrix::Matrix;
use super::multiply::{for_tile_rows, tile_rows};
use super::rounding::{Rms, Rounded};
use crate::network::kernel::{Aligned, Backend, Kernel, LANES, ROUNDER, Vector, unrolled};
use crate::network::ops::filters::Filters;
use crate::network::ops::functions::{quick_exp2, sin_cos};
use crate::network::ops::tensor::grow;

/// The bound on a value, and on the length of a query or a key. It leaves room for rounding.
const LARGEST_SHORT: f32 = 28_000.0;
/// What a token's weights add up to.
const ALL_WEIGHT: f32 = 32_767.0;

#[derive(Clone, Copy)]
pub struct AttentionShape {
    pub heads: usize,
    /// Each serves `heads / key_heads` heads.
    pub key_heads: usize,
    pub key_channels: usize,
    pub value_channels: usize,
}

impl AttentionShape {
    fn sharing(self) -> usize {
        self.heads / self.key_heads
    }

    /// The channels of a key and of a value, as they are stored.
    fn padded(self) -> [usize; 2] {
        [self.key_channels, self.value_channels].map(|count| count.next_multiple_of(LANES))
    }

    /// The outputs for one key head: its value, its key and its queries.
    fn per_key_head(self) -> usize {
        let [key, value] = self.padded();
        value + key * (1 + self.sharing())
    }
}

/// How a token's place turns each pair of neighbouring channels of its queries and keys.
pub enum Rope {
    None,
    /// The first half of the pairs follow the row, and the rest the column, ever more slowly.
    Fixed {
        theta: f32,
    },
    /// Radians for each column and each row, by key head and pair.
    Learned(Vec<f32>),
}

impl Rope {
    /// In whole turns for each column and each row.
    fn rates(&self, shape: AttentionShape, head: usize, pair: usize) -> [f32; 2] {
        let pairs = shape.key_channels / 2;
        let radians = match self {
            _ if pair >= pairs => [0.0; 2],
            Self::None => [0.0; 2],
            Self::Fixed { theta } => {
                let rate = |number: usize| theta.powf(-2.0 * number as f32 / pairs as f32);
                if pair < pairs / 2 { [0.0, rate(pair)] } else { [rate(pair - pairs / 2), 0.0] }
            }
            Self::Learned(rates) => rates.as_chunks().0[head * pairs + pair],
        };
        radians.map(|rate| rate / TAU)
    }
}

/// What one strip shows to all others.
#[derive(Default)]
pub struct KeysAndValues {
    /// By key head and pair of channels.
    keys: Vec<Aligned<u32>>,
    /// By key head, channel and pair of tokens.
    values: Vec<[u32; LANES / 2]>,
}

/// The first half of the layer, which needs nothing of other tokens.
pub struct Projection {
    shape: AttentionShape,
    linear: Linear,
    /// By key head and pair.
    rates: Vec<[f32; 2]>,
}

/// The second half.
pub struct Attention {
    shape: AttentionShape,
    /// For each head, what one unit of a score adds to the base-2 logarithm of a weight.
    score_units: Vec<f32>,
    /// By key head and channel, what one unit of a weighted sum of values is worth.
    value_units: Vec<f32>,
    output: Linear,
}

/// `gains` are the norm's.
pub fn halves(
    shape: AttentionShape,
    rope: &Rope,
    norm: Rms,
    gains: &[f32],
    [query, key, value, output]: [&Filters; 4],
) -> (Projection, Attention) {
    let ([keys, values], sharing) = (shape.padded(), shape.sharing());
    let mut sources = Vec::new();
    for head in 0..shape.key_heads {
        let mut add = |filters, head: usize, count: usize, padded: usize| {
            sources.extend((0..padded).map(|i| (i < count).then_some((filters, head * count + i))));
        };
        add(value, head, shape.value_channels, values);
        add(key, head, shape.key_channels, keys);
        (0..sharing).for_each(|i| add(query, head * sharing + i, shape.key_channels, keys));
    }
    let matrix = Matrix::new(query.inputs, sources.len(), |input, output| {
        sources[output].map_or(0.0, |(filters, at)| gains[input] * filters.weight(input, at))
    });
    let (lengths, mut linear) = (matrix.output_lengths(), Linear::new(&matrix, &[], Some(norm)));
    let mut shorten = |first: usize, count: usize| {
        let squares: f32 = lengths[first..][..count].iter().map(|it| it * it).sum();
        let unit = (squares * norm.channels as f32).sqrt().max(1e-12) / LARGEST_SHORT;
        (first..first + count).for_each(|output| linear.scale_output(output, 1.0 / unit));
        unit
    };
    let (mut score_units, mut value_units, mut typical) = (Vec::new(), Vec::new(), Vec::new());
    for first in (0..sources.len()).step_by(shape.per_key_head()) {
        value_units.extend((0..values).map(|i| shorten(first + i, 1) / ALL_WEIGHT));
        let key_unit = shorten(first + values, keys) * LOG2_E / (shape.key_channels as f32).sqrt();
        for i in 1..=sharing {
            score_units.push(shorten(first + values + i * keys, keys) * key_unit);
            typical.extend(&lengths[first..][..values]);
        }
    }
    let output = Matrix::new(shape.heads * values, output.outputs, |input, to| {
        let (head, i) = (input / values, input % values);
        if i < shape.value_channels {
            output.weight(head * shape.value_channels + i, to)
        } else {
            0.0
        }
    });
    let rates =
        (0..shape.key_heads * keys / 2).map(|i| rope.rates(shape, i / (keys / 2), i % (keys / 2)));
    (
        Projection { shape, linear, rates: rates.collect() },
        Attention { shape, score_units, value_units, output: Linear::new(&output, &typical, None) },
    )
}

/// Where a strip's results go.
pub struct Projected<'a> {
    /// By head and pair of channels.
    pub queries: &'a mut Vec<Aligned<u32>>,
    pub shown: &'a mut KeysAndValues,
    /// The column and the row of each token.
    pub places: &'a [Aligned; 2],
}

impl Projection {
    pub fn products_per_token(&self) -> usize {
        self.linear.inputs() * self.linear.outputs()
    }

    pub fn run(
        &self,
        stream: &[Aligned],
        mut to: Projected,
        rounded: &mut Rounded,
        floats: &mut Vec<Aligned>,
        backend: Backend,
    ) {
        let ([keys, values], count) = (self.shape.padded(), self.shape.per_key_head());
        grow(floats, count);
        grow(to.queries, self.shape.heads * keys / 2);
        grow(&mut to.shown.keys, self.shape.key_heads * keys / 2);
        grow(&mut to.shown.values, self.shape.key_heads * values);
        self.linear.round(stream, rounded, backend);
        for head in 0..self.shape.key_heads {
            self.linear.multiply(rounded, head * count, &mut floats[..count], backend);
            backend.run(TurnAndRound { layer: self, head, floats, to: &mut to });
        }
    }
}

struct TurnAndRound<'a, 'to> {
    layer: &'a Projection,
    head: usize,
    floats: &'a [Aligned],
    to: &'a mut Projected<'to>,
}

impl Kernel for TurnAndRound<'_, '_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { layer, head, floats, to: Projected { queries, shown, places } } = self;
        let ([keys, values], sharing) = (layer.shape.padded(), layer.shape.sharing());
        let (rounder, pairs) = (V::splat(ROUNDER), keys / 2);
        for (from, to) in floats[..values].iter().zip(&mut shown.values[head * values..]) {
            let (words, mut shorts) = ((V::load(from) + rounder).words(), [0u16; LANES]);
            for i in 0..LANES {
                shorts[i] = words[i] as u16;
            }
            *to = cast(shorts);
        }
        for pair in 0..pairs {
            let [per_column, per_row] = layer.rates[head * pairs + pair];
            let by_row = V::load(&places[1]) * V::splat(per_row);
            let (sin, cos) = sin_cos(V::load(&places[0]).mul_add(V::splat(per_column), by_row));
            for i in 0..=sharing {
                let both = &floats[values + i * keys + 2 * pair..][..2];
                let (x, y) = (V::load(&both[0]), V::load(&both[1]));
                let turned = (x * cos - y * sin + rounder).pair_with(x * sin + y * cos + rounder);
                *match i {
                    0 => &mut shown.keys[head * pairs + pair],
                    _ => &mut queries[(head * sharing + i - 1) * pairs + pair],
                } = turned.to_aligned();
            }
        }
    }
}

/// What a strip attends to.
pub struct Context<'a> {
    pub queries: &'a [Aligned<u32>],
    pub strips: &'a [&'a KeysAndValues],
    /// The lanes after these are copies of the last token.
    pub tokens: usize,
}

impl Attention {
    /// A 16-bit product counts as two, since it takes as long as two 8-bit ones.
    pub fn products_per_token(&self, tokens: usize) -> usize {
        let with_tokens = self.shape.heads * self.shape.padded().iter().sum::<usize>() * tokens;
        2 * with_tokens + self.output.inputs() * self.output.outputs()
    }

    pub fn add_to(
        &self,
        stream: &mut [Aligned],
        context: &Context,
        rounded: &mut Rounded,
        floats: &mut Vec<Aligned>,
        backend: Backend,
    ) {
        let (values, inputs) = (self.shape.padded()[1], self.output.inputs());
        grow(floats, inputs + context.strips.len() * LANES);
        let (mixed, scores) = floats.split_at_mut(inputs);
        for head in 0..self.shape.heads {
            let output = &mut mixed[head * values..][..values];
            backend.run(Attend { layer: self, head, context, scores, output });
        }
        mixed[self.shape.heads * values..].fill(Aligned::default());
        self.output.round(mixed, rounded, backend);
        self.output.add_to(rounded, stream, backend);
    }
}

struct Attend<'a> {
    layer: &'a Attention,
    head: usize,
    context: &'a Context<'a>,
    /// For each key: its score, then its weight, and at last each pair's weights as shorts.
    scores: &'a mut [Aligned],
    output: &'a mut [Aligned],
}

impl Attend<'_> {
    /// Returns the highest.
    #[inline(always)]
    fn score<V: Vector>(&mut self) -> V {
        let (shape, rows) = (self.layer.shape, tile_rows::<V>());
        let pairs = shape.padded()[0] / 2;
        let queries = &self.context.queries[self.head * pairs..][..pairs];
        let mut highest = [V::splat_word(i32::MIN as u32); 2];
        for (strip, scores) in
            self.context.strips.iter().zip(self.scores.as_chunks_mut::<LANES>().0)
        {
            let keys = &strip.keys[self.head / shape.sharing() * pairs..][..pairs];
            for top in (0..LANES).step_by(rows) {
                let (top, mut sums) = (top.min(LANES - rows), [V::zero(); LANES]);
                for pair in 0..pairs {
                    let (query, keys) = (V::load(&queries[pair]), &keys[pair].0);
                    for_tile_rows!(row in V => sums[row] = sums[row].add_pair_products(keys[top + row], query));
                }
                for_tile_rows!(row in V => {
                    highest[row % 2] = highest[row % 2].max_words(sums[row]);
                    scores[top + row] = sums[row].to_aligned();
                });
            }
        }
        highest[0].max_words(highest[1])
    }

    #[inline(always)]
    fn softmax<V: Vector>(&mut self, highest: V) {
        let (unit, tokens) = (V::splat(self.layer.score_units[self.head]), self.context.tokens);
        let (highest, mut total) = (highest.to_floats(), V::zero());
        let scores = &mut self.scores[..self.context.strips.len() * LANES];
        for score in &mut scores[..tokens] {
            let weight = quick_exp2((V::load(score).to_floats() - highest) * unit);
            (*score, total) = (weight.to_aligned(), total + weight);
        }
        scores[tokens..].fill(Aligned::default());
        let (scale, rounder) = (V::splat(ALL_WEIGHT) / total, V::splat(ROUNDER));
        for pair in 0..scores.len() / 2 {
            let [low, high] =
                unrolled!(i in 2 => V::load(&scores[2 * pair + i]).mul_add(scale, rounder));
            scores[pair] = low.pair_with(high).to_aligned();
        }
    }

    #[inline(always)]
    fn mix<V: Vector>(&mut self) {
        let (rows, weights) = (tile_rows::<V>(), self.scores.as_chunks::<{ LANES / 2 }>().0);
        let first = self.head / self.layer.shape.sharing() * self.output.len();
        for top in (0..self.output.len()).step_by(rows) {
            let mut sums = [V::zero(); LANES];
            for (strip, weights) in self.context.strips.iter().zip(weights) {
                let values = &strip.values[first + top..][..rows];
                for pair in 0..LANES / 2 {
                    let weights = V::load(&weights[pair]);
                    for_tile_rows!(row in V => sums[row] = sums[row].add_pair_products(values[row][pair], weights));
                }
            }
            let (units, output) =
                (&self.layer.value_units[first + top..][..rows], &mut self.output[top..][..rows]);
            for_tile_rows!(row in V => output[row] = (sums[row].to_floats() * V::splat(units[row])).to_aligned());
        }
    }
}

impl Kernel for Attend<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let highest = self.score::<V>();
        self.softmax(highest);
        self.mix::<V>();
    }
}
