//! The operations that every network is made of. Values between them are floats.

mod activation;
mod convolution;
mod dense;
mod filters;
mod functions;
mod norm;
mod rotation;
mod stem;
mod tensor;
#[cfg(test)]
mod tests;
mod transformer;
mod workspace;

pub use activation::Activation;
pub use convolution::Convolution;
pub use dense::Dense;
pub use filters::Filters;
pub use functions::{Function, tanh};
pub use norm::RmsNorm;
pub use stem::WIDEST as WIDEST_STEM;
pub use tensor::{PACK, Pack, Tensor};
pub use transformer::{AttentionShape, Layer, Rope, Team, TokenNorm};
pub use workspace::Workspace;
