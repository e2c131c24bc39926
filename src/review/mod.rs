//! Judging every move of a game, and explaining its mistakes.
//!
//! `judge` runs the stages. A glance at every position fills the `sheet`, `probe`s go back to the
//! suspects, and `examine` checks and explains the few moves that `ranking` lists.

mod analyst;
mod annotate;
mod drills;
mod effort;
mod erase;
mod examine;
mod finding;
mod game;
mod judge;
mod line;
mod mistake;
pub mod page;
mod phases;
mod probe;
mod quiz;
mod ranking;
mod replay;
mod sheet;
mod stake;
mod standing;
mod story;
mod strength;
mod team;
#[cfg(test)]
mod tests;
mod verdict;
mod words;

pub use annotate::annotate;
pub use drills::drill;
pub use game::ReviewedGame;
pub use judge::{Options, Progress};
pub use line::{Line, LineTurn};
pub use mistake::{Choice, Mistake, Price};
pub use phases::{Lost, mean_losses};
pub use stake::Stake;
pub use standing::{Loss, Standing};
pub use strength::{RankEstimate, RankEvidence};
pub use verdict::{Review, Verdict};
