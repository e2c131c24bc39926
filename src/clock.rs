//! Time controls, and how long a move may take.

use std::time::Duration;

/// How long to think about one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// What an ordinary move should take.
    pub usual: Duration,
    /// What a close decision may take. The margin for lag is already off it.
    pub most: Duration,
}

/// One player's clock. The default has no limit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clock {}

impl Clock {
    /// The time for the next move if the player has about `moves_left` more to make.
    pub fn allowance(&self, _moves_left: u32) -> Option<Allowance> {
        None
    }

    /// Charges one move that took `elapsed`.
    pub fn spend(&mut self, _elapsed: Duration) {}
}
