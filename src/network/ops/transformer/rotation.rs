//! The Hadamard matrix that turns both sides of a product.

use super::matrix::ROTATED;
use crate::network::kernel::{Aligned, Vector, unrolled};
use crate::network::ops::rotation::hadamard;

/// Scales and rotates `input`, which makes it eight times as long. Returns each lane's sum of
/// squares before that, and its largest magnitude after.
#[inline(always)]
pub fn rotate<V: Vector>(input: &[Aligned], factors: &[f32], output: &mut [Aligned]) -> (V, V) {
    let (mut squares, mut highest, mut lowest) = ([V::zero(); 2], V::splat(1e-20), V::zero());
    let (input, factors) = (input.as_chunks::<ROTATED>().0, factors.as_chunks::<ROTATED>().0);
    for (group, output) in output.as_chunks_mut::<ROTATED>().0.iter_mut().enumerate() {
        let (input, factors) = (&input[group], &factors[group]);
        for row in 0..8 {
            let mixed = hadamard(unrolled!(i in 8 => {
                let value = V::load(&input[8 * row + i]);
                squares[i % 2] = value.mul_add(value, squares[i % 2]);
                value * V::splat(factors[8 * row + i])
            }));
            unrolled!(i in 8 => output[8 * row + i] = mixed[i].to_aligned());
        }
        for column in 0..8 {
            let x = hadamard(unrolled!(i in 8 => V::load(&output[8 * i + column])));
            unrolled!(i in 8 => output[8 * i + column] = x[i].to_aligned());
            unrolled!(i in 4 => highest = highest.max(x[2 * i].max(x[2 * i + 1])));
            unrolled!(i in 4 => lowest = lowest.min(x[2 * i].min(x[2 * i + 1])));
        }
    }
    (squares[0] + squares[1], highest.max(V::zero() - lowest))
}
