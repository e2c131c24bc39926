//! Winograd's method, which makes a 4×4 tile of a 3×3 convolution with 36 products in place of 144.
//!
//! Inputs and filters become the values of polynomials at 0, 1, -1, 2, -2 and infinity, here called
//! terms. Terms are multiplied one by one, and the products turned back into points.

use super::tensor::TILE;
use crate::network::kernel::Vector;

/// The side of the inputs that a tile depends on.
pub const SPAN: usize = TILE + 2;
pub const TERMS: usize = SPAN * SPAN;

/// The most by which each term exceeds the inputs that it is made of.
pub const INPUT_GAINS: [f32; TERMS] = {
    let (line, mut gains, mut term) = ([10.0, 10.0, 10.0, 6.0, 6.0, 10.0], [0.0; TERMS], 0);
    while term < TERMS {
        gains[term] = line[term / SPAN] * line[term % SPAN];
        term += 1;
    }
    gains
};

/// An array of `$body` for each `$i`. A loop would be left rolled, with its vectors in memory.
macro_rules! unrolled {
    ($i:ident in 3 => $body:expr) => { unrolled!($i in [0 1 2] => $body) };
    ($i:ident in TILE => $body:expr) => { unrolled!($i in [0 1 2 3] => $body) };
    ($i:ident in SPAN => $body:expr) => { unrolled!($i in [0 1 2 3 4 5] => $body) };
    ($i:ident in [$($index:literal)*] => $body:expr) => { [$({ let $i: usize = $index; $body }),*] };
}
pub(super) use unrolled;

// Each step is for one row or column. A square takes it along its rows, and then its columns.

#[inline(always)]
pub fn input_step<V: Vector>(x: [V; SPAN]) -> [V; SPAN] {
    let (even, odd) = (x[4].plus_multiple(-4.0, x[2]), x[3].plus_multiple(-4.0, x[1]));
    let (near, far) = (x[4] - x[2], x[3] - x[1]);
    [
        near.plus_multiple(4.0, x[0] - x[2]),
        even + odd,
        even - odd,
        near.plus_multiple(2.0, far),
        near.plus_multiple(-2.0, far),
        (x[5] - x[3]).plus_multiple(-4.0, far),
    ]
}

#[inline(always)]
pub fn filter_step<V: Vector>(w: [V; 3]) -> [V; SPAN] {
    let (even, far_even, far_odd) = (w[0] + w[2], w[0] + V::splat(4.0) * w[2], w[1] + w[1]);
    let (near, far) = (V::splat(-1.0 / 6.0), V::splat(1.0 / 24.0));
    [
        w[0] * V::splat(0.25),
        (even + w[1]) * near,
        (even - w[1]) * near,
        (far_even + far_odd) * far,
        (far_even - far_odd) * far,
        w[2],
    ]
}

#[inline(always)]
pub fn output_step<V: Vector>(m: [V; SPAN]) -> [V; TILE] {
    let (sum, gap, far_sum, far_gap) = (m[1] + m[2], m[1] - m[2], m[3] + m[4], m[3] - m[4]);
    [
        m[0] + sum + far_sum,
        gap.plus_multiple(2.0, far_gap),
        sum.plus_multiple(4.0, far_sum),
        (gap + m[5]).plus_multiple(8.0, far_gap),
    ]
}
