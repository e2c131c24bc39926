//! A fast Go engine for plain CPUs.

mod board;
mod cli;
mod clock;
mod engine;
mod gtp;
mod rules;
mod search;
mod sgf;

pub use cli::run;
#[cfg(fuzzing)]
pub use gtp::fuzzing;
