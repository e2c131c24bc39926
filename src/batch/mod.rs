//! Running review, score and solve over the files that a user names.

mod destinations;
mod ledger;
mod paths;
mod plan;
pub mod review;
pub mod score;
pub mod solve;
mod source;

pub use paths::{Format, Paths};
