//! What becomes of a group.

use crate::board::{Color, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Lives,
    Seki,
    Ko,
    /// The first player must win a ko more than once: it has two steps, or needs an approach move.
    ApproachKo,
    Dies,
}

impl Fate {
    /// From the best for the first player to the worst.
    pub(super) fn preferences(first: Color, owner: Color) -> [Self; 5] {
        if first == owner {
            [Self::Lives, Self::Seki, Self::Ko, Self::ApproachKo, Self::Dies]
        } else {
            [Self::Dies, Self::Ko, Self::ApproachKo, Self::Seki, Self::Lives]
        }
    }

    /// Those that the first player would rather have.
    pub(super) fn better_ones(self, first: Color, owner: Color) -> impl Iterator<Item = Self> {
        Self::preferences(first, owner).into_iter().take_while(move |&it| it != self)
    }

    /// Whether the first player could do no worse.
    pub fn is_a_failure(self, first: Color, owner: Color) -> bool {
        self == if first == owner { Self::Dies } else { Self::Lives }
    }

    pub fn is_alive(self) -> bool {
        matches!(self, Self::Lives | Self::Seki)
    }
}

/// What happens to a group with best play.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub fate: Fate,
    /// It starts with the first player's move, or pass, and the players take turns.
    pub line: Vec<Move>,
    /// Whether the exact solver has shown that this is the fate, and that the line reaches it.
    pub is_proved: bool,
}
