//! KataGo's model file: a header, then each layer's name, sizes and weights in the order of use.
//!
//! Each layer is rounded as soon as it is read, so loading takes little more memory than running.

mod blocks;
mod layers;
mod model;
mod tokens;

pub use model::read;
