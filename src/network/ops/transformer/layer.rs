//! The steps that a transformer takes each band through.

use super::attention::Attention;
use super::band::Band;
use super::feed_forward::FeedForward;
use super::linear::{Linear, Scratch};
use super::matrix::Matrix;
use super::projection::{AttentionShape, Projection, Rope};
use super::rounding::Rms;
use crate::network::kernel::{Backend, Kernel, Vector};
use crate::network::ops::activation::Activation;
use crate::network::ops::filters::Filters;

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
        [query, key, value, output]: [&Filters; 4],
    ) -> [Self; 2] {
        let (projection, scales) =
            Projection::new(shape, rope, norm.rms(), &norm.gains, [query, key, value]);
        [Self::Project(projection), Self::Attend(Attention::new(shape, scales, output))]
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
    pub(super) fn round(&self, stream: &Band, scratch: &mut Scratch, backend: Backend) {
        let Scratch { rounded, hidden: output, .. } = scratch;
        output.reshape_padded(stream.strips, self.activation.channels, self.linear.inputs());
        backend.run(Activate { layer: &self.activation, input: stream, output });
        self.linear.round(output, rounded, backend);
    }
}

struct Activate<'a> {
    layer: &'a Activation,
    input: &'a Band,
    output: &'a mut Band,
}

impl Kernel for Activate<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for strip in 0..self.input.strips {
            let (input, output) = (self.input.strip(strip), self.output.strip_mut(strip));
            for channel in 0..self.layer.channels {
                let (scale, shift) = self.layer.scale_and_shift(channel);
                let value = V::load(&input[channel]).mul_add(V::splat(scale), V::splat(shift));
                output[channel] = self.layer.function.apply(value).to_aligned();
            }
        }
    }
}
