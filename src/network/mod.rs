//! Neural networks that judge positions: our own and KataGo's.
//!
//! `formats` reads a file into a `model`, which the `executor` runs with `ops` on a `kernel`.
//! Everything else asks the [`service`].

// The test build does not inline `zip`, which makes a kernel several times as slow.
#![allow(clippy::needless_range_loop)]

mod cost;
mod evaluation;
mod executor;
pub mod features;
mod formats;
mod game_state;
mod handle;
mod kernel;
mod model;
mod ops;
mod outputs;
pub mod service;
#[cfg(test)]
pub mod tests;

pub use cost::Cost;
pub use formats::BadNetwork;
pub use handle::Network;
pub use kernel::{Backend, Precision};
