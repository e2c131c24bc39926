//! Running review and solve over the files that a user names.

mod ledger;
mod plan;
pub mod review;
pub mod solve;

pub use plan::{Format, Paths};
