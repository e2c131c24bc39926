//! A matrix of 8-bit weights times a strip of tokens.
//!
//! A few channels are far larger than the rest, and would leave those no bits. So inputs and
//! weights are both scaled and turned by a Hadamard matrix, which spreads them out and cancels in
//! the product. Each token then has one scale, and so has each output.

use super::matrix::{Matrix, ROTATED};
use crate::network::kernel::{
    Aligned, BYTE_OFFSET, Backend, Kernel, LANES, ROUNDER, Vector, unrolled,
};
use crate::network::ops::convolution::{LARGEST_BYTE, offset_sums, to_weight_bytes};
use crate::network::ops::tensor::grow;

/// No input is scaled by less than this share of the largest factor.
const LEAST_BALANCE: f32 = 1.0 / 30.0;

pub struct Linear {
    /// The factor of each input before the rotation.
    balance: Vec<f32>,
    /// With one, inputs are first divided by their root mean square.
    norm: Option<Rms>,
    /// By sixteen outputs, then four inputs.
    weights: Vec<Aligned<u32>>,
    /// For each output, what one unit of a weight is worth, and what makes up for [`BYTE_OFFSET`].
    steps_and_starts: Vec<(Aligned, Aligned<u32>)>,
}

#[derive(Clone, Copy)]
pub struct Rms {
    pub channels: usize,
    pub epsilon: f32,
}

/// A strip's inputs, rounded.
#[derive(Default)]
pub struct Rounded {
    rotated: Vec<Aligned>,
    /// By four inputs.
    bytes: Vec<Aligned<u32>>,
    /// What one unit is worth for each token.
    units: Aligned,
}

impl Linear {
    /// `typical` says how large each input tends to be, as far as that is known.
    pub fn new(matrix: &Matrix, typical: &[f32], norm: Option<Rms>) -> Self {
        // The rounding error grows with the product of the two sides' lengths, which is least when
        // each input is as large as its weights.
        let mut balance = matrix.input_lengths();
        for (i, factor) in balance.iter_mut().enumerate() {
            *factor = (*factor / typical.get(i).map_or(1.0, |size| size.max(1e-6))).sqrt();
        }
        let mut sorted = balance.clone();
        sorted.sort_by(f32::total_cmp);
        let middle = sorted[sorted.len() * 3 / 4].max(1e-9);
        for factor in &mut balance {
            *factor = (*factor / middle).clamp(LEAST_BALANCE, 1.0 / LEAST_BALANCE);
        }
        let weights = Vec::with_capacity(matrix.panels().len() * matrix.inputs / 4);
        let mut layer = Self { balance, norm, weights, steps_and_starts: Vec::new() };
        Backend::fastest().run(Quantise { matrix, layer: &mut layer });
        layer
    }

    /// Padded, as are the outputs.
    pub fn inputs(&self) -> usize {
        self.balance.len()
    }

    pub fn outputs(&self) -> usize {
        self.steps_and_starts.len() * LANES
    }

    pub fn scale_output(&mut self, output: usize, factor: f32) {
        self.steps_and_starts[output / LANES].0.0[output % LANES] *= factor;
    }

    pub fn round(&self, input: &[Aligned], output: &mut Rounded, backend: Backend) {
        backend.run(Round { layer: self, input: &input[..self.inputs()], output });
    }

    /// Replaces `outputs` with as many of its own, from the one numbered `first`.
    pub fn multiply(
        &self,
        input: &Rounded,
        first: usize,
        outputs: &mut [Aligned],
        backend: Backend,
    ) {
        backend.run(Multiply { layer: self, input, first, outputs, adds: false });
    }

    /// Adds all its outputs to `stream`.
    pub fn add_to(&self, input: &Rounded, stream: &mut [Aligned], backend: Backend) {
        let outputs = &mut stream[..self.outputs()];
        backend.run(Multiply { layer: self, input, first: 0, outputs, adds: true });
    }
}

#[inline(always)]
fn hadamard<V: Vector>(x: [V; 8]) -> [V; 8] {
    let x = unrolled!(i in 8 => if i & 1 == 0 { x[i] + x[i ^ 1] } else { x[i ^ 1] - x[i] });
    let x = unrolled!(i in 8 => if i & 2 == 0 { x[i] + x[i ^ 2] } else { x[i ^ 2] - x[i] });
    unrolled!(i in 8 => if i & 4 == 0 { x[i] + x[i ^ 4] } else { x[i ^ 4] - x[i] })
}

/// Scales and rotates `input`, which makes it eight times as long. Returns each lane's sum of
/// squares before that, and its largest magnitude after.
#[inline(always)]
fn rotate<V: Vector>(input: &[Aligned], factors: &[f32], output: &mut [Aligned]) -> (V, V) {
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

struct Quantise<'a> {
    matrix: &'a Matrix,
    layer: &'a mut Linear,
}

impl Kernel for Quantise<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { matrix, layer } = self;
        let factors: Vec<f32> =
            layer.balance.iter().map(|it| 1.0 / (it * ROTATED as f32)).collect();
        let mut rotated = vec![Aligned::default(); matrix.inputs];
        for panel in matrix.panels() {
            let mut largest = rotate::<V>(panel, &factors, &mut rotated).1;
            for [first, second] in rotated.as_chunks().0 {
                let sum = V::load(first) + V::load(second);
                largest = largest.max(sum).max(V::zero() - sum);
            }
            let (scale, mut start) = (V::splat(LARGEST_BYTE) / largest, V::zero());
            for four in rotated.as_chunks::<4>().0 {
                let (bytes, sums) = to_weight_bytes(
                    unrolled!(i in 4 => V::load(&four[i]) * scale + V::splat(ROUNDER)),
                );
                layer.weights.push(bytes);
                start = offset_sums(start, sums);
            }
            let step = largest / V::splat(LARGEST_BYTE);
            layer.steps_and_starts.push((step.to_aligned(), start.to_aligned()));
        }
    }
}

struct Round<'a> {
    layer: &'a Linear,
    input: &'a [Aligned],
    output: &'a mut Rounded,
}

impl Kernel for Round<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { layer, input, output: Rounded { rotated, bytes, units } } = self;
        grow(rotated, input.len());
        grow(bytes, input.len() / 4);
        let rotated = &mut rotated[..input.len()];
        let (squares, largest) = rotate::<V>(input, &layer.balance, rotated);
        let (scale, rounder) =
            (V::splat(LARGEST_BYTE) / largest, V::splat(ROUNDER + f32::from(BYTE_OFFSET)));
        for (four, bytes) in rotated.as_chunks::<4>().0.iter().zip(bytes) {
            let x = unrolled!(i in 4 => V::load(&four[i]).mul_add(scale, rounder));
            // The rounder's own bits are shifted out of all but the first.
            let low = x[0]
                .xor(V::splat(ROUNDER))
                .xor(x[1].shift_left(8).xor(V::splat_word(ROUNDER.to_bits() << 8)));
            let all = low.xor(x[2].shift_left(16)).xor(x[3].shift_left(24));
            *bytes = if V::OFFSETS_BYTES { all } else { all.xor(V::splat_word(0x8080_8080)) }
                .to_aligned();
        }
        let mut unit = largest / V::splat(LARGEST_BYTE);
        if let Some(Rms { channels, epsilon }) = layer.norm {
            unit = unit / (squares / V::splat(channels as f32) + V::splat(epsilon)).sqrt();
        }
        *units = unit.to_aligned();
    }
}

/// The rows of a product whose sums stay in registers, where each is one vector.
#[inline(always)]
pub const fn tile_rows<V: Vector>() -> usize {
    if V::COLUMNS == 2 { LANES } else { 4 }
}

/// `$body` for each `$row` of such a tile.
macro_rules! for_tile_rows {
    ($row:ident in $vector:ty => $body:expr) => {
        unrolled!($row in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => {
            if const { tile_rows::<$vector>() == LANES } || $row < 4 { $body }
        })
    };
}
pub(super) use for_tile_rows;

struct Multiply<'a> {
    layer: &'a Linear,
    input: &'a Rounded,
    first: usize,
    outputs: &'a mut [Aligned],
    adds: bool,
}

impl Kernel for Multiply<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { layer, input, first, outputs, adds } = self;
        let (bytes, units) = (&input.bytes[..layer.inputs() / 4], V::load(&input.units));
        for (number, outputs) in outputs.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let panel = first / LANES + number;
            let weights = &layer.weights[panel * bytes.len()..][..bytes.len()];
            let (steps, starts) = &layer.steps_and_starts[panel];
            for top in (0..LANES).step_by(tile_rows::<V>()) {
                let (top, mut sums) = (top.min(LANES - tile_rows::<V>()), [V::zero(); LANES]);
                if V::OFFSETS_BYTES {
                    for_tile_rows!(row in V => sums[row] = V::splat_word(starts.0[top + row]));
                }
                for word in 0..bytes.len() {
                    let (inputs, weights) = (V::load(&bytes[word]), &weights[word].0);
                    for_tile_rows!(row in V => {
                        sums[row] = sums[row].add_byte_products(inputs, V::splat_word(weights[top + row]));
                    });
                }
                for_tile_rows!(row in V => {
                    let (sum, output) = (sums[row].to_floats() * units, &mut outputs[top + row]);
                    let step = V::splat(steps.0[top + row]);
                    *output = if adds { sum.mul_add(step, V::load(output)) } else { sum * step }.to_aligned();
                });
            }
        }
    }
}
