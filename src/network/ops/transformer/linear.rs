//! A matrix of 8-bit weights times a band of tokens.
//!
//! Both sides are rotated first. Each token then has one scale, and so has each output.

use std::ops::Range;

use super::band::Band;
use super::matrix::Matrix;
use super::multiply::Multiply;
use super::rounding::{Rms, Round, Rounded};
use super::weights::Weights;
use crate::network::kernel::{Backend, LANES};
use crate::network::ops::rotation::balance;

/// One thread's buffers.
#[derive(Default)]
pub struct Scratch {
    pub rounded: Rounded,
    /// The input of a layer's last matrix.
    pub hidden: Band,
    /// What is used as soon as it is made.
    pub passing: Band,
}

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
        let balance = balance(matrix.input_lengths(), typical);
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

    pub fn round(&self, input: &Band, output: &mut Rounded, backend: Backend) {
        backend.run(Round { input, balance: &self.balance, norm: self.norm, output });
    }

    /// Replaces the first channels of `results` with these outputs.
    pub fn multiply(
        &self,
        input: &Rounded,
        outputs: Range<usize>,
        results: &mut Band,
        backend: Backend,
    ) {
        Multiply { weights: &self.weights, input, outputs, results, adds: false }.run_on(backend);
    }

    /// Adds all its outputs to `results`.
    pub fn add_to(&self, input: &Rounded, results: &mut Band, backend: Backend) {
        let outputs = 0..self.outputs();
        Multiply { weights: &self.weights, input, outputs, results, adds: true }.run_on(backend);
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
            let source = |token: usize| token / 2 % outputs;
            let value =
                |token: usize, input: usize| of(source(token))[input] * [1.0, -1.0][token % 2];
            let length = |output: usize| of(output).iter().map(|it| it * it).sum::<f32>().sqrt();
            let widths =
                |backend: Backend| (1..=backend.strips_at_once()).map(move |it| (backend, it));
            for (backend, strips) in Backend::available().into_iter().flat_map(widths) {
                let (mut rounded, mut found) =
                    (Rounded::default(), Band::of(strips, outputs, |_, _| 1.0));
                layer.round(&Band::of(strips, inputs, value), &mut rounded, backend);
                layer.add_to(&rounded, &mut found, backend);
                for (output, token) in
                    (0..outputs * strips * LANES).map(|at| (at % outputs, at / outputs))
                {
                    let exact: f32 = (0..inputs).map(|i| of(output)[i] * value(token, i)).sum();
                    let error =
                        (found.strip(token / LANES)[output].0[token % LANES] - 1.0 - exact).abs();
                    let most = 0.03 * length(output) * length(source(token));
                    assert!(error < most, "{} is {error} off at {output}, {token}", backend.name());
                }
            }
        }
    }
}
