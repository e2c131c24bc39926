//! The best-first search of a fight. Lines that reach one position share its node.
//!
//! At the first ko of a line, the line forks: each player gets a turn at being the one with more
//! threats, who may retake at once. So a ko is worth half of what a clean kill or life is.

mod findings;
mod node;
mod search;

pub use search::Graph;
