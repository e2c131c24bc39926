//! A fast Go engine for plain CPUs.

mod arena;
mod board;
mod cli;
mod clock;
mod engine;
#[cfg(fuzzing)]
pub mod fuzzing;
mod gtp;
mod learn;
mod playout;
mod review;
mod rules;
mod search;
mod sgf;
mod tactics;

pub use cli::run;
