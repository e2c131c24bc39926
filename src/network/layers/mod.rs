//! The layers that both families of networks are made of.
//!
//! Values between layers are floats. A convolution rounds its input to 16 bits, or a coarse one
//! to 8, at scales that it finds as it runs. So a network needs no calibration.

mod activation;
pub mod bytes;
mod coarse;
mod convolution;
mod dense;
mod filters;
mod product;
mod stem;
mod tensor;
#[cfg(test)]
mod tests;
mod tiles;
mod winograd;
mod workspace;

pub use activation::{Activation, Function, tanh};
pub use coarse::{CoarseConvolution, ResidualBlock};
pub use convolution::Convolution;
pub use dense::Dense;
pub use filters::Filters;
pub use tensor::{BAND, Tensor};
pub use workspace::Workspace;
