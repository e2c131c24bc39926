//! Judging every move of a game.

mod analyst;
mod annotate;
mod costliest;
mod erase;
mod judge;
#[cfg(test)]
mod tests;
mod verdict;

pub use analyst::FreshSearches;
pub use annotate::annotate;
pub use costliest::{Costly, Lost};
pub use verdict::{Review, Standing, Verdict};
