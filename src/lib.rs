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

// The modules are open to the front ends in `main.rs`. Only the names below them are promised.
#[doc(hidden)]
pub mod board;
#[doc(hidden)]
pub mod clock;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod life;
#[doc(hidden)]
pub mod network;
#[doc(hidden)]
pub mod playout;
#[doc(hidden)]
pub mod review;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod sgf;
#[doc(hidden)]
pub mod sitting;
#[doc(hidden)]
pub mod solve;
#[doc(hidden)]
pub mod tactics;

pub use board::{Color, Move, ParseError, Point, Size};
pub use engine::{Action, Candidate, Engine, Level, Report as Analysis, Request, Settings};
pub use rules::{Game, IllegalMove, Rules, Score, UnknownRules};
pub use sgf::SgfError;
