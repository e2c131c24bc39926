//! How long a network takes, reckoned from its shape and never from a timer.

use std::time::Duration;

use super::kernel::{Backend, Precision};
use super::model::{Block, Model};
use super::ops::{Convolution, PACK};
use crate::board::Size;

/// The products a second of a core between one with AVX2 and one with AVX-512.
const NOMINAL_SPEED: f64 = 150e9;

/// The work of one evaluation, which grows with the board's area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Cost {
    /// Multiplications of 8 bits, or their worth.
    pub products_per_point: u64,
}

impl Cost {
    pub(super) fn of(model: &Model) -> Self {
        let products = of_blocks(&model.trunk.blocks) + of_convolution(&model.to_heads);
        Self { products_per_point: products as u64 }
    }

    /// The same on every machine, so that a count which comes from it repeats.
    pub fn evaluations_in(self, time: Duration, size: Size) -> u64 {
        self.evaluations_at(NOMINAL_SPEED, time, size)
    }

    /// Nearer to what one core makes with this back end.
    pub fn evaluations_with(self, backend: Backend, time: Duration, size: Size) -> u64 {
        let speed = match backend.name() {
            "portable" => 10e9,
            "relaxed-simd" => 30e9,
            "avx512-vnni" | "amx" => 230e9,
            _ => 85e9,
        };
        self.evaluations_at(speed, time, size)
    }

    fn evaluations_at(self, speed: f64, time: Duration, size: Size) -> u64 {
        (time.as_secs_f64() * speed / self.products_per_point as f64 / size.area() as f64) as u64
    }
}

fn of_blocks(blocks: &[Block]) -> usize {
    let of_block = |block: &Block| match block {
        Block::Residual(it) => {
            of_convolution(&it.first) + of_blocks(&it.nested) + of_convolution(&it.second)
        }
        Block::Transformer(layers) => {
            layers.iter().map(|layer| layer.products_per_token(Size::MAX.area())).sum()
        }
    };
    blocks.iter().map(of_block).sum()
}

fn of_convolution(layer: &Convolution) -> usize {
    let pairs = layer.input_packs * layer.output_packs() * PACK * PACK;
    // Winograd's method takes 36 products for each of the 25 tiles that cover 361 points.
    let products = if layer.width == 1 { pairs } else { pairs * 5 / 2 };
    if layer.precision == Precision::Shorts { 2 * products } else { products }
}
