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

/// Applies `$step`, which turns `$from` vectors into `$to`, along the rows and then the columns.
macro_rules! both_ways {
    ($square:expr, $step:ident, $from:expr, $to:expr) => {{
        let mut turned = [[V::zero(); $from]; $to];
        for (i, &row) in $square.iter().enumerate() {
            let line = $step(row);
            for j in 0..$to {
                turned[j][i] = line[j];
            }
        }
        let mut result = [[V::zero(); $to]; $to];
        for (j, &column) in turned.iter().enumerate() {
            let line = $step(column);
            for i in 0..$to {
                result[i][j] = line[i];
            }
        }
        result
    }};
}

#[inline(always)]
pub fn input_terms<V: Vector>(points: &[[V; SPAN]; SPAN]) -> [[V; SPAN]; SPAN] {
    both_ways!(points, input_line, SPAN, SPAN)
}

#[inline(always)]
pub fn filter_terms<V: Vector>(filter: &[[V; 3]; 3]) -> [[V; SPAN]; SPAN] {
    both_ways!(filter, filter_line, 3, SPAN)
}

#[inline(always)]
pub fn output_points<V: Vector>(terms: &[[V; SPAN]; SPAN]) -> [[V; TILE]; TILE] {
    both_ways!(terms, output_line, SPAN, TILE)
}

#[inline(always)]
fn input_line<V: Vector>(x: [V; SPAN]) -> [V; SPAN] {
    let (two, four) = (V::splat(2.0), V::splat(4.0));
    let (even, odd) = (x[4] - four * x[2], x[3] - four * x[1]);
    let (near, far) = (x[4] - x[2], two * (x[3] - x[1]));
    let (first, last) = (four * (x[0] - x[2]) + near, x[5] - x[3] - two * far);
    [first, even + odd, even - odd, near + far, near - far, last]
}

#[inline(always)]
fn filter_line<V: Vector>(w: [V; 3]) -> [V; SPAN] {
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
fn output_line<V: Vector>(m: [V; SPAN]) -> [V; TILE] {
    let (sum, gap, far_sum, far_gap) = (m[1] + m[2], m[1] - m[2], m[3] + m[4], m[3] - m[4]);
    [
        m[0] + sum + far_sum,
        gap + V::splat(2.0) * far_gap,
        sum + V::splat(4.0) * far_sum,
        gap + V::splat(8.0) * far_gap + m[5],
    ]
}
