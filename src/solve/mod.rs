//! Answering a life-and-death problem.

mod frame;

pub use frame::{Frame, outer_side};
