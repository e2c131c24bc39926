//! The rules of Go: legal moves, history, counting and handicap.

mod closing;
pub mod diagram;
mod game;
mod handicap;
mod katago;
mod position;
#[cfg(test)]
pub mod reference;
mod rule_set;
mod score;
#[cfg(test)]
mod tests;

pub use game::{Button, Game, Turn};
pub use handicap::{HandicapError, HandicapMoves, fixed_handicap, star_points};
pub use position::{IllegalMove, Position};
pub use rule_set::{Counting, HandicapBonus, KoRule, Rules, Tax, UnknownRules};
pub use score::{Score, Status, area_as_it_stands};
