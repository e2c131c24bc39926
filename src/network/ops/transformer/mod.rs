//! A transformer's layers, in which each point is a token.
//!
//! Values lie in strips of sixteen tokens, one to a lane, with a vector for each channel. Norms,
//! rotations and the softmax then need no sum across lanes, and threads can share out the strips.

mod attention;
mod feed_forward;
mod layer;
mod linear;
mod matrix;
mod multiply;
mod rotation;
mod rounding;
mod schedule;
mod weights;

pub use attention::{AttentionShape, Rope};
pub use layer::{Layer, TokenNorm};
pub use schedule::{Strips, Team};
