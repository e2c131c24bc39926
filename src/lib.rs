//! A fast Go engine for plain CPUs.
//!
//! Most people want the `kosumi` program. This library has its rules and its engine:
//!
//! ```
//! use kosumi::{Action, Color, Engine, Game, Level, Settings};
//!
//! let mut settings = Settings::default();
//! settings.level = Level::Medium;
//! let mut engine = Engine::new(Game::default(), settings);
//! engine.game.play(Color::Black, "E5".parse()?)?;
//! if let Action::Play(answer) = engine.choose(Color::White) {
//!     engine.game.play(Color::White, answer)?;
//! }
//! assert_eq!(engine.game.count().to_string(), "W+6.5");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The test profile has debug assertions off, since the standard library's own make the playout
// loops very slow to compile. These make the unit tests check ours all the same.
#[cfg(test)]
macro_rules! debug_assert {
    ($($condition:tt)*) => { assert!($($condition)*) };
}
#[cfg(test)]
macro_rules! debug_assert_eq {
    ($($values:tt)*) => { assert_eq!($($values)*) };
}

mod analysis;
mod arena;
mod board;
mod cli;
mod clock;
mod engine;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod gtp;
mod katago_settings;
mod learn;
mod network;
mod playout;
mod review;
mod rules;
mod search;
mod sgf;
mod solve;
mod tactics;

pub use board::{Color, Move, ParseError, Point, Size};
pub use cli::run;
pub use engine::{Action, Candidate, Engine, Level, Report as Analysis, Request, Settings};
pub use rules::{Game, IllegalMove, Rules, Score, UnknownRules};
pub use sgf::SgfError;
