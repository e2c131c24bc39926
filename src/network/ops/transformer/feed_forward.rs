//! The gated feed-forward layer, SwiGLU: `down(SiLU(up x) * gate x)`.

use std::f32::consts::LOG2_E;

use super::band::Band;
use super::linear::{Linear, Scratch};
use super::matrix::{Matrix, ROTATED};
use super::rounding::Rms;
use crate::network::kernel::{Backend, Kernel, Vector};
use crate::network::ops::filters::Filters;
use crate::network::ops::functions::quick_exp2;

/// The hidden channels that are made at once.
const GROUP: usize = 32;

pub struct FeedForward {
    /// A group of `up`'s outputs and the same of `gate`'s, in turn.
    up_and_gate: Linear,
    down: Linear,
}

impl FeedForward {
    /// `gains` are the norm's.
    pub fn new(norm: Rms, gains: &[f32], [up, gate, down]: [&Filters; 3]) -> Self {
        let both =
            Matrix::new(up.inputs, 2 * up.outputs.next_multiple_of(ROTATED), |input, output| {
                let (half, hidden) =
                    (output / GROUP % 2, output / (2 * GROUP) * GROUP + output % GROUP);
                if hidden < up.outputs {
                    gains[input] * [up, gate][half].weight(input, hidden)
                } else {
                    0.0
                }
            });
        let lengths = both.output_lengths();
        let groups = lengths.chunks(2 * GROUP).map(|group| group.split_at(GROUP));
        let typical: Vec<f32> =
            groups.flat_map(|(up, gate)| up.iter().zip(gate).map(|(x, y)| x * y)).collect();
        let down =
            Matrix::new(down.inputs, down.outputs, |input, output| down.weight(input, output));
        Self {
            up_and_gate: Linear::new(&both, &[], Some(norm)),
            down: Linear::new(&down, &typical, None),
        }
    }

    pub fn products_per_token(&self) -> usize {
        [&self.up_and_gate, &self.down].iter().map(|it| it.inputs() * it.outputs()).sum()
    }

    pub fn add_to(&self, stream: &mut Band, scratch: &mut Scratch, backend: Backend) {
        let (Self { up_and_gate, down }, Scratch { rounded, hidden, passing }) = (self, scratch);
        hidden.reshape(stream.strips, down.inputs());
        passing.reshape(stream.strips, 2 * GROUP);
        up_and_gate.round(stream, rounded, backend);
        for first in (0..down.inputs()).step_by(GROUP) {
            up_and_gate.multiply(rounded, 2 * first..2 * (first + GROUP), passing, backend);
            backend.run(Gate { group: passing, first, hidden });
        }
        down.round(hidden, rounded, backend);
        down.add_to(rounded, stream, backend);
    }
}

struct Gate<'a> {
    group: &'a Band,
    /// The channel of `hidden` that its results begin at.
    first: usize,
    hidden: &'a mut Band,
}

impl Kernel for Gate<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for strip in 0..self.group.strips {
            let (up, gate) = self.group.strip(strip)[..2 * GROUP].split_at(GROUP);
            let hidden = &mut self.hidden.strip_mut(strip)[self.first..][..GROUP];
            for i in 0..GROUP {
                let x = V::load(&up[i]);
                let power = quick_exp2((x * V::splat(-LOG2_E)).min(V::splat(60.0)));
                hidden[i] = (x * V::load(&gate[i]) / (power + V::splat(1.0))).to_aligned();
            }
        }
    }
}
