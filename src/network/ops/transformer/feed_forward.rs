//! The gated feed-forward layer, SwiGLU: `down(SiLU(up x) * gate x)`.

use std::f32::consts::LOG2_E;

use super::linear::Linear;
use super::matrix::{Matrix, ROTATED};
use super::rounding::{Rms, Rounded};
use crate::network::kernel::{Aligned, Backend, Kernel, Vector};
use crate::network::ops::filters::Filters;
use crate::network::ops::functions::quick_exp2;
use crate::network::ops::tensor::grow;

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
                    (output / ROTATED % 2, output / (2 * ROTATED) * ROTATED + output % ROTATED);
                if hidden < up.outputs {
                    gains[input] * [up, gate][half].weight(input, hidden)
                } else {
                    0.0
                }
            });
        let lengths = both.output_lengths();
        let groups = lengths.chunks(2 * ROTATED).map(|group| group.split_at(ROTATED));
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

    pub fn add_to(
        &self,
        stream: &mut [Aligned],
        rounded: &mut Rounded,
        floats: &mut Vec<Aligned>,
        backend: Backend,
    ) {
        let Self { up_and_gate, down } = self;
        grow(floats, down.inputs() + ROTATED);
        up_and_gate.round(stream, rounded, backend);
        for first in (0..down.inputs()).step_by(ROTATED) {
            let group = &mut floats[first..][..2 * ROTATED];
            up_and_gate.multiply(rounded, 2 * first, group, backend);
            backend.run(Gate(group));
        }
        down.round(floats, rounded, backend);
        down.add_to(rounded, stream, backend);
    }
}

/// Leaves the result in the first half.
struct Gate<'a>(&'a mut [Aligned]);

impl Kernel for Gate<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let (up, gate) = self.0[..2 * ROTATED].split_at_mut(ROTATED);
        for i in 0..ROTATED {
            let x = V::load(&up[i]);
            let power = quick_exp2((x * V::splat(-LOG2_E)).min(V::splat(60.0)));
            up[i] = (x * V::load(&gate[i]) / (power + V::splat(1.0))).to_aligned();
        }
    }
}
