//! A matrix of 8-bit weights times a strip of tokens.
//!
//! A few channels are far larger than the rest, and would leave those no bits. So inputs and
//! weights are both scaled and turned by a Hadamard matrix, which spreads them out and cancels in
//! the product. Each token then has one scale, and so has each output.

use super::matrix::Matrix;
use super::multiply::Multiply;
use super::rounding::{Rms, Round, Rounded};
use super::weights::Weights;
use crate::network::kernel::{Aligned, Backend, LANES};

/// No input is scaled by less than this share of the largest factor.
const LEAST_BALANCE: f32 = 1.0 / 30.0;

pub struct Linear {
    /// The factor of each input before the rotation.
    balance: Vec<f32>,
    /// With one, inputs are first divided by their root mean square.
    norm: Option<Rms>,
    weights: Weights,
}

impl Linear {
    /// `typical` says how large each input tends to be, as far as that is known.
    pub fn new(matrix: &Matrix, typical: &[f32], norm: Option<Rms>) -> Self {
        // The rounding error grows with the product of the two sides' lengths, which is least when
        // each input is as large as its weights.
        let mut balance = matrix.input_lengths();
        // Rust 1.89 turns `typical.get(i)` in this loop into loads past the slice's end.
        for (factor, size) in balance.iter_mut().zip(typical) {
            *factor /= size.max(1e-6);
        }
        balance.iter_mut().for_each(|factor| *factor = factor.sqrt());
        let mut sorted = balance.clone();
        sorted.sort_by(f32::total_cmp);
        let middle = sorted[sorted.len() * 3 / 4].max(1e-9);
        for factor in &mut balance {
            *factor = (*factor / middle).clamp(LEAST_BALANCE, 1.0 / LEAST_BALANCE);
        }
        Self { weights: Weights::new(matrix, &balance), balance, norm }
    }

    /// Padded, as are the outputs.
    pub fn inputs(&self) -> usize {
        self.balance.len()
    }

    pub fn outputs(&self) -> usize {
        self.weights.steps_and_starts.len() * LANES
    }

    pub fn scale_output(&mut self, output: usize, factor: f32) {
        self.weights.steps_and_starts[output / LANES].0.0[output % LANES] *= factor;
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
        Multiply { weights: &self.weights, input, first, outputs, adds: false }.run_on(backend);
    }

    /// Adds all its outputs to `stream`.
    pub fn add_to(&self, input: &Rounded, stream: &mut [Aligned], backend: Backend) {
        let outputs = &mut stream[..self.outputs()];
        Multiply { weights: &self.weights, input, first: 0, outputs, adds: true }.run_on(backend);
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
                    let most = 0.03 * length(output) * length(token / 2);
                    assert!(error < most, "{} is {error} off at {output}, {token}", backend.name());
                }
            }
        }
    }
}
