//! Dividing a tensor by its root mean square.

use super::tensor::{Grid, Tensor};
use crate::network::kernel::{Kernel, Vector};

pub struct RmsNorm {
    pub channels: usize,
    pub epsilon: f32,
    /// Whether the mean is over the whole board, and not each point's own.
    pub is_spatial: bool,
}

pub struct Normalise<'a> {
    pub norm: &'a RmsNorm,
    pub grid: &'a Grid,
    pub tensor: &'a mut Tensor,
}

impl Kernel for Normalise<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { norm, grid, tensor } = self;
        for board in 0..tensor.boards {
            for places in grid.places.chunks(if norm.is_spatial { grid.places.len() } else { 1 }) {
                let mut squares = V::zero();
                for pack in 0..tensor.packs {
                    for &place in places {
                        for half in &tensor.pack(board, pack)[place] {
                            squares = squares + V::load(half) * V::load(half);
                        }
                    }
                }
                let sum: f32 = squares.to_aligned::<f32>().0.iter().sum();
                let mean = sum / (norm.channels * places.len()) as f32;
                let factor = V::splat((mean + norm.epsilon).sqrt().recip());
                for pack in 0..tensor.packs {
                    for &place in places {
                        for half in &mut tensor.pack_mut(board, pack)[place] {
                            *half = (V::load(half) * factor).to_aligned();
                        }
                    }
                }
            }
        }
    }
}
