//! Whether a group lives, and how a game is counted.
//!
//! There is one of each: the `exact` solver, for a group in an `enclosure`; the `reader`, which
//! searches the `graph` of a `fight` with a network and lets the solver check it; and the `count`.
//! `facts`, `dead_stones`, `status` and `study` put them to work for a search, a finished game, one
//! group and a problem.

mod borders;
mod count;
mod dead_stones;
mod effort;
mod enclosure;
mod exact;
mod facts;
mod fate;
mod fight;
mod frame;
mod graph;
mod ownership;
mod proofs;
mod reader;
mod scout;
mod stake;
mod status;
mod study;
mod table;

pub use count::{Count, Dispute, Doubt, DoubtKind, Sum};
pub use dead_stones::Judgement;
pub use effort::Effort;
pub use facts::facts;
pub use fate::{Fate, Reading};
pub use frame::{Frame, outer_side};
pub use ownership::Ownership;
pub use scout::Scout;
pub use stake::Stake;
pub use status::GroupStatus;
pub use study::{Attempt, Solution, Study};
