//! The arithmetic that the vector code stands for, one lane at a time.

use std::array::from_fn;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wide::bytemuck::cast;

use super::Backend;
use super::vector::{BYTE_OFFSET, BYTE_WORDS, Kernel, LANES, Vector, float_operators};

type Shorts = [i16; 2 * LANES];

#[derive(Clone, Copy)]
pub struct Scalars([u32; LANES]);

impl Scalars {
    fn with(self, other: Self, operation: fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|i| {
            operation(f32::from_bits(self.0[i]), f32::from_bits(other.0[i])).to_bits()
        }))
    }

    fn shortwise(self, other: Self, operation: impl Fn(i16, i16) -> i16) -> Self {
        let [x, y] = [self.0, other.0].map(cast::<_, Shorts>);
        Self(cast::<Shorts, _>(from_fn(|i| operation(x[i], y[i]))))
    }
}

float_operators!([] Scalars, |a, b|
    Add add => a.with(b, std::ops::Add::add);
    Sub sub => a.with(b, std::ops::Sub::sub);
    Mul mul => a.with(b, std::ops::Mul::mul);
    Div div => a.with(b, std::ops::Div::div);
);

impl Vector for Scalars {
    const ROWS: usize = 3;

    fn from_words(words: [u32; LANES]) -> Self {
        Self(words)
    }

    fn words(self) -> [u32; LANES] {
        self.0
    }

    fn splat_word(word: u32) -> Self {
        Self([word; LANES])
    }

    fn max(self, other: Self) -> Self {
        self.with(other, f32::max)
    }

    fn min(self, other: Self) -> Self {
        self.with(other, f32::min)
    }

    fn to_floats(self) -> Self {
        Self(self.0.map(|word| (word as i32 as f32).to_bits()))
    }

    fn sqrt(self) -> Self {
        self.with(self, |x, _| x.sqrt())
    }

    fn shift_left(self, bits: u32) -> Self {
        Self(self.0.map(|word| word << bits))
    }

    fn and(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] & other.0[i]))
    }

    fn xor(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] ^ other.0[i]))
    }

    fn pair_with(self, high: Self) -> Self {
        Self(from_fn(|i| self.0[i] & 0xFFFF | high.0[i] << 16))
    }

    fn add_byte_products(self, inputs: Self, weights: Self) -> Self {
        Self(from_fn(|i| {
            let [inputs, weights] = [inputs.0[i], weights.0[i]].map(cast::<_, [i8; 4]>);
            let products = (0..4).map(|byte| i32::from(inputs[byte]) * i32::from(weights[byte]));
            products.fold(self.0[i], u32::wrapping_add_signed)
        }))
    }

    fn add_pair_products(self, pair: u32, weights: Self) -> Self {
        let half = |word: u32, shift: u32| i32::from((word >> shift) as i16);
        Self(from_fn(|i| {
            let products = [0, 16].map(|shift| half(pair, shift) * half(weights.0[i], shift));
            products.into_iter().fold(self.0[i], u32::wrapping_add_signed)
        }))
    }

    fn add_shorts(self, other: Self) -> Self {
        self.shortwise(other, i16::wrapping_add)
    }

    fn subtract_shorts(self, other: Self) -> Self {
        self.shortwise(other, i16::wrapping_sub)
    }

    fn scale_shorts(self, factors: Self) -> Self {
        self.shortwise(factors, |x, y| ((i32::from(x) * i32::from(y) + (1 << 14)) >> 15) as i16)
    }

    fn multiply_shorts(self, other: Self) -> Self {
        Self(from_fn(|i| Self::zero().add_pair_products(self.0[i], other).0[i]))
    }

    fn to_bytes(self) -> [u32; BYTE_WORDS] {
        cast(cast::<_, Shorts>(self.0).map(|short| i8::try_from(short).unwrap()))
    }

    fn add_words(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i].wrapping_add(other.0[i])))
    }

    fn max_words(self, other: Self) -> Self {
        Self(from_fn(|i| (self.0[i] as i32).max(other.0[i] as i32) as u32))
    }
}

/// A sum of two words' byte products, which is as much as always fits in shorts.
struct ByteSum<'a> {
    inputs: Shorts,
    first_word: usize,
    weights: [[[i8; 4]; LANES]; 2],
    result: &'a mut [[u32; LANES]; 2],
}

impl Kernel for ByteSum<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let total = |lane: usize, byte: usize| {
            self.weights
                .iter()
                .map(|it| i16::from(it[lane][byte]) + i16::from(it[lane][byte + 1]))
                .sum()
        };
        let totals: Shorts = from_fn(|i| total(i / 2, i % 2 * 2));
        let words = V::from_words(cast(self.inputs)).to_bytes();
        let mut sum = V::start_short_sums(V::from_words(cast(totals)));
        let offset = if V::OFFSETS_BYTES { i32::from(BYTE_OFFSET) } else { 0 };
        let start = |i: usize| (-offset * i32::from(totals[2 * i] + totals[2 * i + 1])) as u32;
        let mut wide_sum = V::from_words(from_fn(start));
        for (&word, weights) in words[self.first_word..].iter().zip(self.weights) {
            let (inputs, weights) = (V::splat_word(word), V::from_words(cast(weights)));
            sum = sum.add_byte_products_to_shorts(inputs, weights);
            wide_sum = wide_sum.add_byte_products(inputs, weights);
        }
        *self.result = [sum.finish_short_sums().words(), wide_sum.words()];
    }
}

#[test]
fn every_backend_sums_bytes_as_single_lanes_do() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..500 {
        // Clamping makes the limits common.
        let inputs = from_fn(|_| rng.random_range(-200..200).clamp(-127, 127));
        let weights =
            from_fn(|_| from_fn(|_| from_fn(|_| rng.random_range(-100..100).clamp(-64, 64))));
        let (first_word, mut expected) = (round % (BYTE_WORDS - 1), [[0; LANES]; 2]);
        ByteSum { inputs, first_word, weights, result: &mut expected }.run::<Scalars>();
        for backend in Backend::available() {
            let mut found = [[0; LANES]; 2];
            backend.run(ByteSum { inputs, first_word, weights, result: &mut found });
            assert_eq!(found, expected, "{}", backend.name());
        }
    }
}

struct EveryOperation<'a> {
    floats: [[f32; LANES]; 2],
    words: [[u32; LANES]; 2],
    results: &'a mut Vec<[u32; LANES]>,
}

impl Kernel for EveryOperation<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let [x, y] = self.floats.map(|floats| V::from_words(floats.map(f32::to_bits)));
        let ([a, b], word) = (self.words.map(V::from_words), self.words[0][0]);
        let vectors = [
            x + y,
            x - y,
            x * y,
            x / y,
            x.plus_multiple(-4.0, y),
            x.max(y),
            x.min(y),
            V::splat_word(word),
            a.to_floats(),
            (x * x).sqrt(),
            a.shift_left(23),
            a.swap_lanes::<1>(),
            a.swap_lanes::<8>(),
            a.and(b),
            a.xor(b),
            a.pair_with(b),
            a.add_pair_products(word, b),
            a.add_shorts(b),
            a.subtract_shorts(b),
            a.scale_shorts(b.and(V::splat_short(i16::MAX))),
            a.multiply_shorts(b),
            a.add_words(b),
            a.max_words(b),
        ];
        self.results.extend(vectors.map(V::words));
    }
}

#[test]
fn every_backend_computes_what_single_lanes_do() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..500 {
        let floats = from_fn(|_| from_fn(|_| rng.random_range(-1e4..1e4)));
        let (words, mut expected) = (rng.random(), Vec::new());
        EveryOperation { floats, words, results: &mut expected }.run::<Scalars>();
        for backend in Backend::available() {
            let mut found = Vec::new();
            backend.run(EveryOperation { floats, words, results: &mut found });
            assert_eq!(found, expected, "{}", backend.name());
        }
    }
}
