//! A matrix of 8-bit weights times a strip of tokens.
//!
//! A few channels are far larger than the rest, and would leave those no bits. So inputs and
//! weights are both scaled and turned by a Hadamard matrix, which spreads them out and cancels in
//! the product. Each token then has one scale, and so has each output.

use wide::bytemuck::cast;

use super::matrix::{Matrix, ROTATED};
use super::rotation::rotate;
use super::rounding::{RUN, Rms, Round, Rounded, WEIGHT_LENGTH, finest_squares};
use crate::network::kernel::{
    Aligned, BYTE_OFFSET, Backend, Kernel, LANES, ROUNDER, Vector, unrolled,
};
use crate::network::ops::convolution::{LARGEST_BYTE, offset_sums, to_weight_bytes};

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
    /// What makes up for it in the two shorts of each run, by sixteen outputs.
    run_starts: Vec<Aligned<u32>>,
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
        let (steps_and_starts, run_starts) = Default::default();
        let mut layer = Self { balance, norm, weights, steps_and_starts, run_starts };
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
        let Self { balance, norm, .. } = self;
        backend.run(Round { input: &input[..self.inputs()], balance, norm: *norm, output });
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
            let mut step = largest / V::splat(LARGEST_BYTE);
            for run in rotated.as_chunks().0 {
                let [first, second] = finest_squares::<V>(run, WEIGHT_LENGTH);
                step = step.max(first.max(second).sqrt());
            }
            let (scale, mut start) = (V::splat(1.0) / step, V::zero());
            for run in rotated.as_chunks::<{ 4 * RUN }>().0 {
                let mut totals = V::zero();
                for four in run.as_chunks::<4>().0 {
                    let (bytes, sums) = to_weight_bytes(
                        unrolled!(i in 4 => V::load(&four[i]) * scale + V::splat(ROUNDER)),
                    );
                    layer.weights.push(bytes);
                    totals = totals.add_shorts(sums);
                }
                start = offset_sums(start, totals);
                let totals: [i16; 2 * LANES] = cast(totals.words());
                layer
                    .run_starts
                    .push(Aligned(cast(totals.map(|it| it.wrapping_mul(-BYTE_OFFSET)))));
            }
            layer.steps_and_starts.push((step.to_aligned(), start.to_aligned()));
        }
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

impl Multiply<'_> {
    /// The sums for a tile of a panel's outputs, from the one numbered `top`.
    #[inline(always)]
    fn sums<V: Vector>(&self, panel: usize, top: usize) -> [V; LANES] {
        let (Self { layer, input, .. }, mut sums) = (self, [V::zero(); LANES]);
        let bytes = &input.bytes[..layer.inputs() / 4];
        let weights = &layer.weights[panel * bytes.len()..][..bytes.len()];
        if V::OFFSETS_BYTES {
            let starts = &layer.steps_and_starts[panel].1;
            for_tile_rows!(row in V => sums[row] = V::splat_word(starts.0[top + row]));
        }
        for word in 0..bytes.len() {
            let (inputs, weights) = (V::load(&bytes[word]), &weights[word].0);
            for_tile_rows!(row in V => {
                sums[row] = sums[row].add_byte_products(inputs, V::splat_word(weights[top + row]));
            });
        }
        sums
    }

    /// The same, by way of shorts.
    #[inline(always)]
    fn sums_of_runs<V: Vector>(&self, panel: usize, top: usize) -> [V; LANES] {
        let (Self { layer, input, .. }, mut sums) = (self, [V::zero(); LANES]);
        let runs = layer.inputs() / (4 * RUN);
        let (bytes, multiples) =
            (&input.bytes.as_chunks::<RUN>().0[..runs], &input.multiples[..runs]);
        let weights = &layer.weights.as_chunks::<RUN>().0[panel * runs..][..runs];
        let starts = &layer.run_starts[panel * runs..][..runs];
        for run in 0..runs {
            let mut shorts = [V::zero(); LANES];
            for_tile_rows!(row in V => shorts[row] = V::splat_word(starts[run].0[top + row]));
            unrolled!(word in 8 => {
                let (inputs, weights) = (V::load(&bytes[run][word]), &weights[run][word].0);
                for_tile_rows!(row in V => {
                    shorts[row] = shorts[row].add_byte_products_to_shorts(inputs, V::splat_word(weights[top + row]));
                });
            });
            let multiples = V::load(&multiples[run]);
            for_tile_rows!(row in V => sums[row] = sums[row].add_words(shorts[row].multiply_shorts(multiples)));
        }
        sums
    }
}

impl Kernel for Multiply<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for number in 0..self.outputs.len() / LANES {
            let panel = self.first / LANES + number;
            for top in (0..LANES).step_by(tile_rows::<V>()) {
                let top = top.min(LANES - tile_rows::<V>());
                let sums: [V; LANES] = if V::HAS_SHORT_SUMS {
                    self.sums_of_runs(panel, top)
                } else {
                    self.sums(panel, top)
                };
                let (steps, units) =
                    (&self.layer.steps_and_starts[panel].0, V::load(&self.input.units));
                let outputs = &mut self.outputs.as_chunks_mut::<LANES>().0[number];
                for_tile_rows!(row in V => {
                    let (sum, output) = (sums[row].to_floats() * units, &mut outputs[top + row]);
                    let step = V::splat(steps.0[top + row]);
                    *output = if self.adds { sum.mul_add(step, V::load(output)) } else { sum * step }.to_aligned();
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// Each token is one output's weights or their opposite, which makes that sum as large as can be.
    #[test]
    fn every_backend_is_close_to_exact_when_inputs_and_weights_pull_the_same_way() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (inputs, outputs) in [(64, 16), (128, 48), (192, 64), (512, 112)] {
            // A lone weight is spread evenly by the rotation.
            let mut weight =
                |(i, o)| if o % 4 == 0 { f32::from(i == o) } else { rng.random_range(-1.0..1.0) };
            let weights: Vec<f32> =
                (0..inputs * outputs).map(|at| weight((at % inputs, at / inputs))).collect();
            let of = |output: usize| &weights[output * inputs..][..inputs];
            let layer = Linear::new(&Matrix::new(inputs, outputs, |i, o| of(o)[i]), &[], None);
            let value = |token: usize, input: usize| of(token / 2)[input] * [1.0, -1.0][token % 2];
            let strip: Vec<Aligned> = (0..inputs)
                .map(|input| Aligned(std::array::from_fn(|token| value(token, input))))
                .collect();
            let length = |output: usize| of(output).iter().map(|it| it * it).sum::<f32>().sqrt();
            for backend in Backend::available() {
                let (mut rounded, mut found) =
                    (Rounded::default(), vec![Aligned([1.0; LANES]); outputs]);
                layer.round(&strip, &mut rounded, backend);
                layer.add_to(&rounded, &mut found, backend);
                for (output, token) in (0..outputs * LANES).map(|at| (at / LANES, at % LANES)) {
                    let exact: f32 = (0..inputs).map(|i| of(output)[i] * value(token, i)).sum();
                    let error = (found[output].0[token] - 1.0 - exact).abs();
                    let most = 0.01 * length(output) * length(token / 2);
                    assert!(error < most, "{} is {error} off at {output}, {token}", backend.name());
                }
            }
        }
    }
}
