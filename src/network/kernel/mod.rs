//! Vectors of sixteen lanes, on whatever instructions the processor has.
//!
//! Integer sums are exact, and outside a transformer only exact products are fused with a sum. So
//! every back end gives the same bits.

mod backend;
#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
mod portable;
#[cfg(target_feature = "relaxed-simd")]
mod relaxed;
#[cfg(test)]
mod tests;
mod vector;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

pub use backend::{Backend, Precision};
pub(crate) use vector::unrolled;
pub use vector::{Aligned, BYTE_OFFSET, BYTE_WORDS, Kernel, LANES, ROUNDER, TileProduct, Vector};
