//! Spreading a few large channels over the rest, so that 8 bits do for all.
//!
//! The inputs of a product and its weights are both scaled channel by channel, and turned by a
//! Hadamard matrix. That cancels in the product.

use super::tensor::{PACK, Pack};
use crate::network::kernel::{Aligned, LANES, Vector, unrolled};

/// No input is scaled by less than this share of the usual factor, nor by more than its inverse.
const LEAST_BALANCE: f32 = 1.0 / 30.0;

/// The factor of each input, from the Euclidean length of its weights. `typical` says how large
/// each input tends to be, as far as that is known.
pub fn balance(lengths: Vec<f32>, typical: &[f32]) -> Vec<f32> {
    // The rounding error grows with the product of the two sides' lengths, which is least when
    // each input is as large as its weights.
    let mut factors = lengths;
    // Rust 1.89 turns `typical.get(i)` in this loop into loads past the slice's end.
    for (factor, size) in factors.iter_mut().zip(typical) {
        *factor /= size.max(1e-6);
    }
    factors.iter_mut().for_each(|factor| *factor = factor.sqrt());
    let mut sorted = factors.clone();
    sorted.sort_by(f32::total_cmp);
    let usual = sorted[sorted.len() * 3 / 4].max(1e-9);
    for factor in &mut factors {
        *factor = (*factor / usual).clamp(LEAST_BALANCE, 1.0 / LEAST_BALANCE);
    }
    factors
}

#[inline(always)]
pub fn hadamard<V: Vector>(x: [V; 8]) -> [V; 8] {
    let x = unrolled!(i in 8 => if i & 1 == 0 { x[i] + x[i ^ 1] } else { x[i ^ 1] - x[i] });
    let x = unrolled!(i in 8 => if i & 2 == 0 { x[i] + x[i ^ 2] } else { x[i ^ 2] - x[i] });
    unrolled!(i in 8 => if i & 4 == 0 { x[i] + x[i ^ 4] } else { x[i ^ 4] - x[i] })
}

/// Turns one point's pack of channels.
#[inline(always)]
pub fn rotate_lanes<V: Vector>([low, high]: [V; 2]) -> [V; 2] {
    let x = [low + high, low - high];
    let x = unrolled!(i in 2 => butterfly::<V, 1>(x[i]));
    let x = unrolled!(i in 2 => butterfly::<V, 2>(x[i]));
    let x = unrolled!(i in 2 => butterfly::<V, 4>(x[i]));
    unrolled!(i in 2 => butterfly::<V, 8>(x[i]))
}

#[inline(always)]
fn butterfly<V: Vector, const DISTANCE: usize>(x: V) -> V {
    let signs = const {
        let (mut signs, mut lane) = ([1.0; LANES], 0);
        while lane < LANES {
            signs[lane | DISTANCE] = -1.0;
            lane += 1;
        }
        Aligned(signs)
    };
    // The product is exact, so fusing it changes nothing.
    x.mul_add(V::load::<f32>(&signs), x.swap_lanes::<DISTANCE>())
}

/// Turns the weights from a pack of inputs in the same way, after scaling them by `factors`. One
/// input's are `stride` after the last's.
#[inline(always)]
pub fn rotate_weights<V: Vector>(weights: &mut [Pack], stride: usize, factors: &[f32; PACK]) {
    for half in 0..2 {
        let eights = unrolled!(row in 4 => hadamard(unrolled!(i in 8 => {
            V::load(&weights[(8 * row + i) * stride][half]) * V::splat(factors[8 * row + i])
        })));
        for i in 0..8 {
            let [a, b, c, d] = unrolled!(row in 4 => eights[row][i]);
            let turned =
                [(a + b) + (c + d), (a - b) + (c - d), (a + b) - (c + d), (a - b) - (c - d)];
            unrolled!(row in 4 => weights[(8 * row + i) * stride][half] = turned[row].to_aligned());
        }
    }
}
