//! A transformer's layers, in which each point is a token.
//!
//! Values lie in strips of sixteen tokens, one to a lane, with a vector for each channel. Norms,
//! rotations and the softmax then need no sum across lanes, and threads can share out bands of strips.

mod attention;
mod band;
mod feed_forward;
mod layer;
mod linear;
mod matrix;
mod multiply;
mod projection;
mod rotation;
mod rounding;
mod schedule;
mod softmax;
mod weights;

pub use layer::{Layer, TokenNorm};
pub use projection::{AttentionShape, Rope};
pub use schedule::{Strips, Team};
