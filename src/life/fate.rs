//! What becomes of a group.

use crate::board::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Lives,
    Seki,
    Ko,
    Dies,
}

/// What happens to a group with best play.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub fate: Fate,
    /// It starts with the first player's move, or pass, and the players take turns.
    pub line: Vec<Move>,
}
