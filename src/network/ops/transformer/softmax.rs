//! Turning attention's scores into weights.
//!
//! The scores' unit is a power of two, so a shift makes each the bits of a float. That float is
//! within 6% of its exponential, and a parabola in its mantissa takes that to 0.35%.

use crate::network::kernel::{Aligned, ROUNDER, Vector, unrolled};

/// What a token's weights add up to.
pub const ALL_WEIGHT: f32 = 32_000.0;
/// The highest score's weight, before they are scaled to that.
const TOP_WEIGHT: f32 = 32_400.0;
/// A score that is this many halvings below the highest has no weight.
const MOST_HALVINGS: u32 = 17;
const MANTISSA_BITS: u32 = 23;
/// Close to `2^(m - 1) / m` from 1 to 2, with the highest power first.
const PARABOLA: [f32; 3] = [0.233_707, -0.694_236, 1.457_088];

#[derive(Clone, Copy)]
pub struct Softmax {
    shift: u32,
}

impl Softmax {
    /// The one with the finest unit that is no finer than this.
    pub fn with_unit_from(finest: f32) -> Self {
        let shift = (0..MANTISSA_BITS).find(|&shift| Self { shift }.unit() >= finest);
        Self { shift: shift.unwrap_or(MANTISSA_BITS) }
    }

    /// What one unit of a score adds to the base-2 logarithm of a weight.
    pub fn unit(self) -> f32 {
        1.0 / (1 << (MANTISSA_BITS - self.shift)) as f32
    }

    /// Leaves each pair's weights in the first half of `scores`, as shorts. Those after the first
    /// `tokens` get none.
    #[inline(always)]
    pub fn weigh<V: Vector>(self, scores: &mut [Aligned], tokens: usize, highest: V) {
        scores[tokens..].fill(V::splat_word(i32::MIN as u32).to_aligned());
        let reach = MOST_HALVINGS << (MANTISSA_BITS - self.shift);
        let lowest = highest.add_words(V::splat_word(reach.wrapping_neg()));
        // The highest becomes 1.0. Its bits are negated by flipping them and adding one.
        let flipped = highest.shift_left(self.shift).xor(V::splat_word(u32::MAX));
        let offset = flipped.add_words(V::splat_word(1f32.to_bits() + 1));
        let [square, linear, constant] = unrolled!(i in 3 => V::splat(PARABOLA[i] * TOP_WEIGHT));
        let (pairs, mut total) = (scores.len() / 2, V::zero());
        for pair in 0..pairs {
            let both = &scores[2 * pair..][..2];
            let [low, high] = unrolled!(i in 2 => {
                let rough = V::load(&both[i]).max_words(lowest).shift_left(self.shift).add_words(offset);
                let mantissa = rough.and(V::splat_word((1 << MANTISSA_BITS) - 1)).xor(V::splat(1.0));
                rough.mul_add(mantissa.mul_add(square, linear).mul_add(mantissa, constant), V::splat(ROUNDER))
            });
            let weights = low.pair_with(high);
            (scores[pair], total) =
                (weights.to_aligned(), total.add_pair_products(0x1_0001, weights));
        }
        let factor = V::splat(ALL_WEIGHT * 32_768.0) / total.to_floats() + V::splat(ROUNDER);
        for weights in &mut scores[..pairs] {
            *weights = V::load(weights).scale_shorts(factor.pair_with(factor)).to_aligned();
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use wide::bytemuck::cast;

    use super::*;
    use crate::network::kernel::{Backend, Kernel, LANES};

    struct Weigh<'a>(Softmax, &'a mut [Aligned], usize, [i32; LANES]);

    impl Kernel for Weigh<'_> {
        #[inline(always)]
        fn run<V: Vector>(self) {
            self.0.weigh(self.1, self.2, V::from_words(cast(self.3)));
        }
    }

    #[test]
    fn every_backend_gives_weights_close_to_the_exact_ones() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (finest, tokens) in [(1e-9, 1), (1e-7, 361), (3e-6, 81), (1e-3, 368), (50.0, 7)] {
            let softmax = Softmax::with_unit_from(finest);
            // From the widest scores that there can be to those that are all alike.
            let mut score =
                |lane: usize| rng.random_range(-784_000_000..=784_000_000) >> (2 * lane);
            let scores: Vec<[i32; LANES]> =
                (0..368).map(|_| std::array::from_fn(&mut score)).collect();
            let of = |lane: usize| scores[..tokens].iter().map(move |it| it[lane]);
            let highest = std::array::from_fn(|lane| of(lane).max().unwrap());
            for backend in Backend::available() {
                let mut found: Vec<Aligned> = scores.iter().map(|&it| Aligned(cast(it))).collect();
                backend.run(Weigh(softmax, &mut found, tokens, highest));
                for lane in 0..LANES {
                    let power =
                        |score: i32| ((score - highest[lane]) as f32 * softmax.unit()).exp2();
                    let total: f32 = of(lane).map(power).sum();
                    let exact = of(lane).map(|it| power(it) / total * ALL_WEIGHT).chain([0.0; 368]);
                    let weights =
                        found[..184].iter().flat_map(|it| cast::<_, [i16; 2]>(it.0[lane]));
                    for (weight, exact) in weights.zip(exact) {
                        let error = (f32::from(weight) - exact).abs();
                        assert!(
                            error < 1.0 + 0.01 * exact,
                            "{}: {weight}, not {exact}",
                            backend.name()
                        );
                    }
                }
            }
        }
    }
}
