//! The arithmetic that the vector code stands for, one lane at a time.

use std::array::from_fn;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Backend, GROUP, Kernel, Vector, float_operators};

#[derive(Clone, Copy)]
pub struct Scalars([u32; GROUP]);

impl Scalars {
    fn with(self, other: Self, operation: fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|i| {
            operation(f32::from_bits(self.0[i]), f32::from_bits(other.0[i])).to_bits()
        }))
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

    fn from_words(words: [u32; GROUP]) -> Self {
        Self(words)
    }

    fn words(self) -> [u32; GROUP] {
        self.0
    }

    fn splat_word(word: u32) -> Self {
        Self([word; GROUP])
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

    fn shift_to_exponent(self) -> Self {
        Self(self.0.map(|word| word << 23))
    }

    fn pair_with(self, high: Self) -> Self {
        Self(from_fn(|i| self.0[i] & 0xFFFF | high.0[i] << 16))
    }

    fn add_byte_products(self, activations: [u8; 4], weights: Self) -> Self {
        Self(from_fn(|i| {
            let products = (weights.0[i].to_le_bytes().into_iter().zip(activations))
                .map(|(weight, activation)| i32::from(weight as i8) * i32::from(activation));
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
}

struct EveryOperation<'a> {
    floats: [[f32; GROUP]; 2],
    words: [[u32; GROUP]; 2],
    results: &'a mut Vec<[u32; GROUP]>,
}

impl Kernel for EveryOperation<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(self) {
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
            a.shift_to_exponent(),
            a.pair_with(b),
            a.add_byte_products((word & 0x7F7F_7F7F).to_le_bytes(), b),
            a.add_pair_products(word, b),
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
        EveryOperation { floats, words, results: &mut expected }.run::<Scalars, 1, 1>();
        for backend in Backend::available() {
            let mut found = Vec::new();
            backend.run(EveryOperation { floats, words, results: &mut found });
            assert_eq!(found, expected, "{}", backend.name());
        }
    }
}
