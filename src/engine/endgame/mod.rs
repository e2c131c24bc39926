//! The end of a game: when to pass, and which stones are dead.

mod abandoned;
mod dead_stones;
mod outlook;
mod passing;

pub use dead_stones::{JUDGING_TIME, judge, judging_playouts};
pub use outlook::Outlook;
pub use passing::choose;
