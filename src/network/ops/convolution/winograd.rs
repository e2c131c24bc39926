//! Winograd's method, which makes a 4×4 tile of a 3×3 convolution with 36 products in place of 144.
//!
//! Inputs and filters become the values of polynomials at 0, 1, -1, 2, -2 and infinity, here called
//! terms. Terms are multiplied one by one, and the products turned back into points.
//!
//! That magnifies the rounding of the terms. In bytes, two things keep it small enough. The
//! polynomials are taken at ±1/√2 and ±√2, which is the usual method on inputs that grow by √2 from
//! each line to the next. And each term of each tile has a scale of its own.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::network::kernel::{Vector, unrolled};
use crate::network::ops::filters::Filters;
use crate::network::ops::tensor::{Pack, TILE};

/// The side of the inputs that a tile depends on.
pub const SPAN: usize = TILE + 2;
pub const TERMS: usize = SPAN * SPAN;
/// The most by which each term exceeds the inputs that it is made of, in one direction.
pub const GAINS: [f32; SPAN] = [10.0, 10.0, 10.0, 6.0, 6.0, 10.0];

/// What undoes that growth in bytes, by line.
pub const BYTE_SCALING: [f32; TILE] = [1.0, FRAC_1_SQRT_2, 0.5, FRAC_1_SQRT_2 / 2.0];
/// Each term of the usual method is this many times the one of [`input_step_in_shorts`].
pub const BYTE_RATIOS: [f32; SPAN] = [4.0, 4.0, 4.0, 4.0, 4.0, 4.0 * SQRT_2];

/// These three are factors of shorts.
pub const ONE: f32 = 32_768.0;
pub const HALF: i16 = 1 << 14;
const ROOT_OF_HALF: i16 = (ONE * FRAC_1_SQRT_2) as i16;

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

/// The values at 0, ±1/√2, ±√2 and infinity.
#[inline(always)]
pub fn input_step_in_shorts<V: Vector>(x: [V; SPAN]) -> [V; SPAN] {
    let half = x[2].scale_shorts(V::splat_short(HALF));
    let (even, far_even) =
        (x[4].subtract_shorts(x[2].add_shorts(x[2])), x[4].subtract_shorts(half));
    let gap = x[3].subtract_shorts(x[1]);
    let (odd, far) = (
        gap.subtract_shorts(x[1]).scale_shorts(V::splat_short(ROOT_OF_HALF)),
        gap.add_shorts(x[3]),
    );
    let far_odd = far.scale_shorts(V::splat_short(ROOT_OF_HALF));
    [
        x[0].subtract_shorts(half).add_shorts(even),
        even.add_shorts(odd),
        even.subtract_shorts(odd),
        far_even.add_shorts(far_odd),
        far_even.subtract_shorts(far_odd),
        x[5].subtract_shorts(far).subtract_shorts(x[3].scale_shorts(V::splat_short(HALF))),
    ]
}

#[inline(always)]
fn filter_step<V: Vector>(w: [V; 3]) -> [V; SPAN] {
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

/// Writes the terms of one input's 3×3 weights, `stride` apart.
#[inline(always)]
pub fn transform_filter<V: Vector>(
    filters: &Filters,
    input: usize,
    pack: usize,
    terms: &mut [Pack],
    stride: usize,
) {
    for half in 0..2 {
        let rows = unrolled!(i in 3 => {
            filter_step(unrolled!(j in 3 => V::load(&filters.at(3 * i + j, input, pack)[half])))
        });
        for j in 0..SPAN {
            let column = filter_step(unrolled!(i in 3 => rows[i][j]));
            for i in 0..SPAN {
                terms[(i * SPAN + j) * stride][half] = column[i].to_aligned();
            }
        }
    }
}
