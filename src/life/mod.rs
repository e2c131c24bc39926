//! Whether a group lives, and which stones are dead when a game ends.
//!
//! `questions` and `dead_stones` are the two ways in. Both let a network take a first look
//! (`scout`), mark out a `fight` and hand it to the `reader`, which searches its `graph` and tries
//! a `proof`.

mod abandoned;
mod dead_stones;
mod enclosure;
mod fate;
mod fight;
mod frame;
mod graph;
mod ownership;
mod proof;
mod questions;
mod reader;
mod scout;
mod table;
mod walled_in;

pub use dead_stones::{JUDGING_TIME, judge, judging_playouts};
pub use fate::{Fate, Reading};
pub use frame::{Frame, outer_side};
pub use ownership::Ownership;
pub use questions::{GroupStatus, Solution};
pub use reader::Effort;
pub use scout::Scout;
