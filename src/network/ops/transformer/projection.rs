//! The half of attention that needs nothing of other tokens: queries, keys and values in 16 bits.
//!
//! Its input has a known length, because of the norm. That bounds every query, key and value, so
//! their scales are fixed on loading. Those scales round far more finely than the 8-bit inputs.

use std::f32::consts::{LOG2_E, TAU};

use wide::bytemuck::cast;

use super::band::Band;
use super::linear::{Linear, Scratch};
use super::matrix::Matrix;
use super::rounding::Rms;
use super::softmax::Softmax;
use crate::network::kernel::{Aligned, Backend, Kernel, LANES, ROUNDER, Vector};
use crate::network::ops::filters::Filters;
use crate::network::ops::functions::sin_cos;

/// The bound on a value, and on the length of a query or a key. It leaves room for rounding.
const LARGEST_SHORT: f32 = 28_000.0;

#[derive(Clone, Copy)]
pub struct AttentionShape {
    pub heads: usize,
    /// Each serves `heads / key_heads` heads.
    pub key_heads: usize,
    pub key_channels: usize,
    pub value_channels: usize,
}

impl AttentionShape {
    pub(super) fn sharing(self) -> usize {
        self.heads / self.key_heads
    }

    /// The channels of a key and of a value, as they are stored.
    pub(super) fn padded(self) -> [usize; 2] {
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

/// What one band shows to all others. Both go by key head first.
#[derive(Default)]
pub struct KeysAndValues {
    /// Then by strip and pair of channels.
    pub keys: Vec<Aligned<u32>>,
    /// Then by strip, channel and pair of tokens.
    pub values: Vec<[u32; LANES / 2]>,
    pub strips: usize,
}

/// What the other half must know of the scales.
#[derive(Default)]
pub struct Scales {
    /// For each head.
    pub softmaxes: Vec<Softmax>,
    /// By key head and channel, what one unit of a value is worth.
    pub value_units: Vec<f32>,
    /// By head and channel, how large a value tends to be.
    pub typical_values: Vec<f32>,
}

/// Where a band's results go.
pub struct Projected<'a> {
    /// Its channels go by head and pair.
    pub queries: &'a mut Band<u32>,
    pub shown: &'a mut KeysAndValues,
    /// Each token's column and row.
    pub places: &'a Band,
}

pub struct Projection {
    shape: AttentionShape,
    linear: Linear,
    /// By key head and pair.
    rates: Vec<[f32; 2]>,
}

impl Projection {
    /// `gains` are the norm's.
    pub fn new(
        shape: AttentionShape,
        rope: &Rope,
        norm: Rms,
        gains: &[f32],
        [query, key, value]: [&Filters; 3],
    ) -> (Self, Scales) {
        let ([keys, values], sharing) = (shape.padded(), shape.sharing());
        let mut sources = Vec::new();
        for head in 0..shape.key_heads {
            let mut add = |filters, head: usize, count: usize, padded: usize| {
                sources.extend(
                    (0..padded).map(|i| (i < count).then_some((filters, head * count + i))),
                );
            };
            add(value, head, shape.value_channels, values);
            add(key, head, shape.key_channels, keys);
            (0..sharing).for_each(|i| add(query, head * sharing + i, shape.key_channels, keys));
        }
        let matrix = Matrix::new(query.inputs, sources.len(), |input, output| {
            sources[output].map_or(0.0, |(filters, at)| gains[input] * filters.weight(input, at))
        });
        let (lengths, mut linear) =
            (matrix.output_lengths(), Linear::new(&matrix, &[], Some(norm)));

        let finest_unit = |first: usize, count: usize| {
            let squares: f32 = lengths[first..][..count].iter().map(|it| it * it).sum();
            (squares * norm.channels as f32).sqrt().max(1e-12) / LARGEST_SHORT
        };
        let (mut scales, mut units) = (Scales::default(), Vec::new());
        for first in (0..sources.len()).step_by(shape.per_key_head()) {
            units.extend((0..values).map(|i| finest_unit(first + i, 1)));
            scales.value_units.extend(&units[first..]);
            let key_unit = finest_unit(first + values, keys);
            units.extend(std::iter::repeat_n(key_unit, keys));
            let per_query = key_unit * LOG2_E / (shape.key_channels as f32).sqrt();
            for i in 1..=sharing {
                let finest = finest_unit(first + values + i * keys, keys);
                let softmax = Softmax::with_unit_from(finest * per_query);
                units.extend(std::iter::repeat_n(finest.max(softmax.unit() / per_query), keys));
                scales.softmaxes.push(softmax);
                scales.typical_values.extend(&lengths[first..][..values]);
            }
        }
        for (output, unit) in units.into_iter().enumerate() {
            linear.scale_output(output, 1.0 / unit);
        }
        let rates = (0..shape.key_heads * keys / 2)
            .map(|i| rope.rates(shape, i / (keys / 2), i % (keys / 2)));
        (Self { shape, linear, rates: rates.collect() }, scales)
    }

    pub fn products_per_token(&self) -> usize {
        self.linear.inputs() * self.linear.outputs()
    }

    pub fn run(&self, stream: &Band, mut to: Projected, scratch: &mut Scratch, backend: Backend) {
        let (Scratch { rounded, passing, .. }, strips) = (scratch, stream.strips);
        let ([keys, values], count) = (self.shape.padded(), self.shape.per_key_head());
        passing.reshape(strips, count);
        to.queries.reshape(strips, self.shape.heads * keys / 2);
        to.shown.strips = strips;
        to.shown.keys.resize(self.shape.key_heads * strips * keys / 2, Aligned::default());
        to.shown.values.resize(self.shape.key_heads * strips * values, [0; LANES / 2]);
        self.linear.round(stream, rounded, backend);
        for head in 0..self.shape.key_heads {
            self.linear.multiply(rounded, head * count..(head + 1) * count, passing, backend);
            for strip in 0..strips {
                let floats = passing.strip(strip);
                backend.run(TurnAndRound { layer: self, head, strip, floats, to: &mut to });
            }
        }
    }
}

struct TurnAndRound<'a, 'to> {
    layer: &'a Projection,
    head: usize,
    strip: usize,
    floats: &'a [Aligned],
    to: &'a mut Projected<'to>,
}

impl Kernel for TurnAndRound<'_, '_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { layer, head, strip, floats, to: Projected { queries, shown, places } } = self;
        let ([keys, values], sharing) = (layer.shape.padded(), layer.shape.sharing());
        let (rounder, pairs) = (V::splat(ROUNDER), keys / 2);
        let (queries, places) = (queries.strip_mut(strip), places.strip(strip));
        let place = head * shown.strips + strip;
        for (from, to) in floats[..values].iter().zip(&mut shown.values[place * values..]) {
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
                    0 => &mut shown.keys[place * pairs + pair],
                    _ => &mut queries[(head * sharing + i - 1) * pairs + pair],
                } = turned.to_aligned();
            }
        }
    }
}
