//! The tree search.

mod report;

pub use report::{Candidate, Report, Restriction, Watcher};
