//! The forward pass of a version 1 network, from planes to raw outputs.

use super::version_1_weights::{Floats, Weights};
use super::{RawOutput, size_feature};
use crate::board::Size;
use crate::network::evaluation::Evaluation;
use crate::network::input::Input;
use crate::network::kernel::{Backend, GROUP, Kernel, Vector};
use crate::network::layers::bytes::{Activations, ByteConvolution, Grid, Sums, convolve};
use crate::network::layers::tanh;

/// Activations stay within seven bits, so that AVX2 adds two products without saturating.
const MOST_ACTIVE: f32 = 127.0;

/// One thread's buffers for one board size. Points are in reading order.
pub struct ForwardPass<'a> {
    weights: &'a Weights,
    size: Size,
    grid: Grid,
    /// The input: for each point, a bit for each plane.
    pub planes: Vec<u32>,
    unpacked: Vec<Activations>,
    /// The input of the next convolution.
    active: Vec<Activations>,
    sums: Vec<Sums>,
    trunk: Vec<Floats>,
    pooled: Vec<f32>,
    dense: Vec<f32>,
    pub output: RawOutput,
}

impl<'a> ForwardPass<'a> {
    pub fn new(weights: &'a Weights, size: Size) -> Self {
        let (grid, groups, area) =
            (Grid::new(size.side()), weights.channels() / GROUP, size.area());
        Self {
            weights,
            size,
            planes: vec![0; area],
            unpacked: grid.layer(1),
            active: grid.layer(groups),
            sums: vec![[0; GROUP]; area * groups],
            trunk: vec![[0.0; GROUP]; area * groups],
            pooled: Vec::new(),
            dense: Vec::new(),
            output: RawOutput {
                policy: vec![0.0; area],
                ownership: vec![0.0; area],
                overall: Vec::new(),
            },
            grid,
        }
    }

    pub fn evaluate(&mut self, input: &Input, backend: Backend) -> Evaluation {
        self.planes.copy_from_slice(&input.planes);
        backend.run(&mut *self);
        self.output.interpret(input)
    }

    #[inline(always)]
    fn unpack(&mut self) {
        for (&place, &bits) in self.grid.places.iter().zip(&self.planes) {
            let mut unpacked = [0; GROUP];
            for (plane, activation) in unpacked.iter_mut().enumerate() {
                *activation = u8::from(bits & 1 << plane != 0);
            }
            self.unpacked[place] = unpacked;
        }
    }

    /// Adds a layer's sums to the trunk, which then becomes the next input.
    #[inline(always)]
    fn add_to_trunk(&mut self, layer: &ByteConvolution, gain: &[Floats]) {
        let groups = gain.len();
        for (group, &gain) in gain.iter().enumerate() {
            let (scale, bias) = (layer.scale[group], layer.bias[group]);
            for (point, place) in self.grid.places.iter().enumerate() {
                let at = point * groups + group;
                let (sums, mut trunk, mut gained) = (self.sums[at], self.trunk[at], gain);
                for i in 0..GROUP {
                    trunk[i] += sums[i] as f32 * scale[i] + bias[i];
                    gained[i] *= trunk[i];
                }
                self.trunk[at] = trunk;
                self.active[place * groups + group] = quantise(gained);
            }
        }
    }

    /// Makes a layer's sums the next input. `self.dense` holds a further bias, if any.
    #[inline(always)]
    fn activate(&mut self, layer: &ByteConvolution) {
        let groups = layer.scale.len();
        for (group, &scale) in layer.scale.iter().enumerate() {
            let mut bias = layer.bias[group];
            if let Some(further) = self.dense.as_chunks::<GROUP>().0.get(group) {
                bias.iter_mut().zip(further).for_each(|(bias, further)| *bias += further);
            }
            for (point, place) in self.grid.places.iter().enumerate() {
                let (sums, mut values) = (self.sums[point * groups + group], bias);
                for i in 0..GROUP {
                    values[i] += sums[i] as f32 * scale[i];
                }
                self.active[place * groups + group] = quantise(values);
            }
        }
        self.dense.clear();
    }

    /// Each active channel's mean over the board, and then each one's maximum.
    #[inline(always)]
    fn pool(&mut self) {
        let channels = self.weights.channels();
        let (groups, share) = (channels / GROUP, 1.0 / self.size.area() as f32);
        self.pooled.resize(2 * channels, 0.0);
        for group in 0..groups {
            // The largest board's 361 points of at most 127 fit in sixteen bits.
            let (mut sums, mut maxima) = ([0u16; GROUP], [0u8; GROUP]);
            for place in &self.grid.places {
                let active = self.active[place * groups + group];
                for i in 0..GROUP {
                    sums[i] = sums[i].wrapping_add(active[i].into());
                    maxima[i] = maxima[i].max(active[i]);
                }
            }
            let pooled = self.pooled.as_chunks_mut().0;
            pooled[group] = sums.map(|sum| f32::from(sum) * share);
            pooled[groups + group] = maxima.map(f32::from);
        }
    }

    #[inline(always)]
    fn finish(&mut self) {
        let Weights { per_point, hidden, overall, .. } = self.weights;
        let (scale, bias) = (per_point.scale[0], per_point.bias[0]);
        for ((policy, owner), sums) in
            self.output.policy.iter_mut().zip(&mut self.output.ownership).zip(&self.sums)
        {
            *policy = sums[0] as f32 * scale[0] + bias[0];
            *owner = sums[1] as f32 * scale[1] + bias[1];
        }
        for owner in &mut self.output.ownership {
            *owner = tanh(*owner);
        }
        self.pool();
        let (channels, size) = (self.weights.channels(), size_feature(self.size));
        self.pooled.extend_from_within(..channels);
        self.pooled[2 * channels..].iter_mut().for_each(|mean| *mean *= size);
        hidden.apply(&self.pooled, &mut self.dense);
        self.dense.iter_mut().for_each(|value| *value = value.max(0.0));
        overall.apply(&self.dense, &mut self.output.overall);
        self.dense.clear();
    }
}

impl Kernel for &mut ForwardPass<'_> {
    #[inline(always)]
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(self) {
        let weights = self.weights;
        macro_rules! convolve {
            ($layer:expr, $input:ident) => {
                convolve::<V, POINTS, GROUPS>($layer, &self.grid, &self.$input, &mut self.sums)
            };
        }
        self.unpack();
        self.trunk.fill([0.0; GROUP]);
        convolve!(&weights.stem, unpacked);
        self.add_to_trunk(&weights.stem, weights.gain(0));
        for (number, block) in weights.blocks.iter().enumerate() {
            if let Some(from_pool) = &block.from_pool {
                self.pool();
                from_pool.apply(&self.pooled, &mut self.dense);
            }
            convolve!(&block.first, active);
            self.activate(&block.first);
            convolve!(&block.second, active);
            self.add_to_trunk(&block.second, weights.gain(number + 1));
        }
        convolve!(&weights.head, active);
        self.activate(&weights.head);
        convolve!(&weights.per_point, active);
        self.finish();
    }
}

/// A ReLU, rounded to seven bits.
#[inline(always)]
fn quantise(values: Floats) -> Activations {
    // Adding this leaves the rounded number in the low bits. A cast would not vectorise.
    const ROUNDER: f32 = (1 << 23) as f32;
    let mut active = [0; GROUP];
    for i in 0..GROUP {
        let positive = if values[i] > 0.0 { values[i] } else { 0.0 };
        let capped = if positive < MOST_ACTIVE { positive } else { MOST_ACTIVE };
        active[i] = (capped + ROUNDER).to_bits() as u8;
    }
    active
}
