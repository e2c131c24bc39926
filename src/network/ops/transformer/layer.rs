//! The steps that a transformer takes each strip through.

use super::attention::{self, Attention, AttentionShape, Projection, Rope};
use super::feed_forward::FeedForward;
use super::linear::Linear;
use super::matrix::Matrix;
use super::rounding::{Rms, Rounded};
use crate::network::kernel::{Aligned, Backend, Kernel, Vector};
use crate::network::ops::activation::Activation;
use crate::network::ops::filters::Filters;
use crate::network::ops::tensor::grow;

pub enum Layer {
    /// Sets the residual stream aside, and starts a narrower one: a nested bottleneck.
    Narrow(Pointwise),
    /// Adds to the stream that was set aside, and goes on with that.
    Widen(Pointwise),
    Project(Projection),
    Attend(Attention),
    FeedForward(FeedForward),
}

/// The RMS norm with which attention and a feed-forward layer begin.
pub struct TokenNorm {
    pub epsilon: f32,
    pub gains: Vec<f32>,
}

impl TokenNorm {
    fn rms(&self) -> Rms {
        Rms { channels: self.gains.len(), epsilon: self.epsilon }
    }
}

impl Layer {
    /// The matrices are those of the queries, the keys, the values and the output.
    pub fn attention(
        shape: AttentionShape,
        rope: &Rope,
        norm: &TokenNorm,
        matrices: [&Filters; 4],
    ) -> [Self; 2] {
        let (projection, attention) =
            attention::halves(shape, rope, norm.rms(), &norm.gains, matrices);
        [Self::Project(projection), Self::Attend(attention)]
    }

    /// The matrices are those called up, gate and down.
    pub fn feed_forward(norm: &TokenNorm, matrices: [&Filters; 3]) -> Self {
        Self::FeedForward(FeedForward::new(norm.rms(), &norm.gains, matrices))
    }

    /// The filters must have 1×1 windows.
    pub fn bottleneck(
        narrow: (Activation, &Filters),
        inner: Vec<Self>,
        widen: (Activation, &Filters),
    ) -> Vec<Self> {
        let [narrow, widen] = [narrow, widen].map(|(activation, filters)| {
            let matrix =
                Matrix::new(filters.inputs, filters.outputs, |from, to| filters.weight(from, to));
            Pointwise { activation, linear: Linear::new(&matrix, &[], None) }
        });
        [Self::Narrow(narrow)].into_iter().chain(inner).chain([Self::Widen(widen)]).collect()
    }

    /// Its 8-bit multiplications, or their worth.
    pub fn products_per_token(&self, tokens: usize) -> usize {
        match self {
            Self::Narrow(it) | Self::Widen(it) => it.linear.inputs() * it.linear.outputs(),
            Self::Project(it) => it.products_per_token(),
            Self::Attend(it) => it.products_per_token(tokens),
            Self::FeedForward(it) => it.products_per_token(),
        }
    }
}

/// An activation and a 1×1 convolution.
pub struct Pointwise {
    activation: Activation,
    pub(super) linear: Linear,
}

impl Pointwise {
    pub(super) fn round(
        &self,
        stream: &[Aligned],
        rounded: &mut Rounded,
        floats: &mut Vec<Aligned>,
        backend: Backend,
    ) {
        grow(floats, self.linear.inputs());
        let (output, padding) =
            floats[..self.linear.inputs()].split_at_mut(self.activation.channels);
        padding.fill(Aligned::default());
        backend.run(Activate { layer: &self.activation, input: stream, output });
        self.linear.round(floats, rounded, backend);
    }
}

struct Activate<'a> {
    layer: &'a Activation,
    input: &'a [Aligned],
    output: &'a mut [Aligned],
}

impl Kernel for Activate<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for (channel, output) in self.output.iter_mut().enumerate() {
            let (scale, shift) = self.layer.scale_and_shift(channel);
            let value = V::load(&self.input[channel]).mul_add(V::splat(scale), V::splat(shift));
            *output = self.layer.function.apply(value).to_aligned();
        }
    }
}
