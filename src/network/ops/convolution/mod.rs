//! 1×1 and 3×3 convolutions, as products of matrices of 16-bit or 8-bit integers.
//!
//! Inputs are rounded at scales that are found as it runs, so nothing is calibrated.

mod byte_rows;
mod convolve;
mod gemm;
mod short_rows;
mod tiles;
mod weights;
mod winograd;

pub use convolve::{Convolve, Scratch};
pub use weights::{Convolution, LARGEST_BYTE, offset_sums, to_weight_bytes};
