//! A fully connected layer, for the few values that a whole board has.

use super::filters::Filters;
use super::functions::Function;
use super::tensor::{Pack, to_packs};
use crate::network::kernel::{Backend, Kernel, Vector};

pub struct Dense {
    weights: Filters,
    bias: Vec<Pack>,
    pub function: Function,
}

impl Dense {
    /// `weights` have a 1×1 window.
    pub fn new(weights: Filters, bias: &[f32]) -> Self {
        debug_assert_eq!(weights.outputs, bias.len());
        Self { weights, bias: to_packs(bias).collect(), function: Function::Identity }
    }

    pub fn unbiased(weights: Filters) -> Self {
        let bias = vec![0.0; weights.outputs];
        Self::new(weights, &bias)
    }

    pub fn followed_by(self, function: Function) -> Self {
        Self { function, ..self }
    }

    pub fn inputs(&self) -> usize {
        self.weights.inputs
    }

    pub fn outputs(&self) -> usize {
        self.weights.outputs
    }

    /// Adds its outputs to the end of `output`, as whole packs.
    pub fn append(&self, input: &[f32], output: &mut Vec<Pack>, backend: Backend) {
        backend.run(Apply { layer: self, input, output });
    }

    pub fn of(&self, input: &[f32], backend: Backend) -> Vec<f32> {
        let mut packs = Vec::with_capacity(self.bias.len());
        self.append(input, &mut packs, backend);
        let halves: Vec<_> = packs.as_flattened().iter().map(|half| half.0).collect();
        let mut output = halves.into_flattened();
        output.truncate(self.outputs());
        output
    }
}

struct Apply<'a> {
    layer: &'a Dense,
    input: &'a [f32],
    output: &'a mut Vec<Pack>,
}

impl Kernel for Apply<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Dense { weights, bias, function } = self.layer;
        for (pack, bias) in bias.iter().enumerate() {
            let (mut low, mut high) = (V::load(&bias[0]), V::load(&bias[1]));
            for (input, &value) in self.input.iter().enumerate() {
                let weights = weights.at(0, input, pack);
                low = low + V::load(&weights[0]) * V::splat(value);
                high = high + V::load(&weights[1]) * V::splat(value);
            }
            self.output.push([function.apply(low).to_aligned(), function.apply(high).to_aligned()]);
        }
    }
}
