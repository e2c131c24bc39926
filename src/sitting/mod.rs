//! A game between people, or a person and the engine, as the terminal and the site both hold it.
//!
//! A [`Sitting`] never thinks. It says which [`Question`] the engine is to answer, on whatever
//! thread the front end has for that.

mod actions;
mod answers;
pub mod help;
mod notice;
mod question;
mod results;
mod seats;
mod state;
mod words;

pub use notice::{Notice, which_does};
pub use question::{Answer, Question};
pub use results::{Played, Results};
pub use seats::{Opponent, RankChoice, Seats, level_name};
pub use state::{End, Sitting, Upshot};
