//! The 128-bit vectors that every processor has: SSE2 on x86-64, and NEON on ARM.

use wide::bytemuck::cast;
use wide::{i16x8, i32x4};

use super::{Accumulator, Sums};
use crate::network::weights::Filters;

#[derive(Clone, Copy)]
pub struct Quarters([i32x4; 4]);

impl Accumulator for Quarters {
    #[inline(always)]
    fn zero() -> Self {
        Self([i32x4::ZERO; 4])
    }

    #[inline(always)]
    fn add_products(mut self, activations: [u8; 4], filters: &Filters) -> Self {
        let activations: i16x8 = cast([activations; 4]);
        let (low, high) = bytes_apart(activations);
        let filters: [i16x8; 4] = cast(filters.0);
        for quarter in 0..4 {
            let filters = bytes_apart(filters[quarter]);
            self.0[quarter] += filters.0.dot(low) + filters.1.dot(high);
        }
        self
    }

    #[inline(always)]
    fn sums(self) -> Sums {
        cast(self.0)
    }
}

/// The low and the high byte of each lane, with its sign.
#[inline(always)]
fn bytes_apart(lanes: i16x8) -> (i16x8, i16x8) {
    ((lanes << 8) >> 8, lanes >> 8)
}
