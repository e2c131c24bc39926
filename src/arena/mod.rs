//! Matches between GTP engines, their statistics, and regression scripts.

mod counting;
mod error;
mod game_clock;
mod game_file;
pub mod openings;
mod played;
mod player;
mod progress;
mod referee;
mod regress;
mod report;
mod results;
pub mod run;
mod schedule;
mod script;
mod shard;
mod sprt;
mod statistics;
mod store;
mod terms;

pub use game_clock::TimeSpec;
pub use regress::Regression;
pub use schedule::Match;
pub use shard::Shard;
pub use sprt::{Hypotheses, Sprt};
pub use terms::MatchTerms;
