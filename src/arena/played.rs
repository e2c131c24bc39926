//! One finished game, as a results file holds it.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use kosumi::board::Color;

/// One of a match's two engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    A,
    B,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// A has Black in the odd games.
    pub fn playing(color: Color, game: u32) -> Self {
        if (game % 2 == 1) == (color == Color::Black) { Self::A } else { Self::B }
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Count,
    MoveLimit,
    Resignation,
    Time,
    Crash,
    Hang,
    IllegalMove,
    /// An error, or nonsense, in reply to a proper command.
    BadReply,
}

impl Ending {
    /// Whether the loser broke a rule or broke down.
    pub fn is_forfeit(self) -> bool {
        !matches!(self, Self::Count | Self::MoveLimit | Self::Resignation)
    }
}

/// The time that one engine took in one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    /// What it answered to `name` and `version`.
    pub name: String,
    /// The requests for a move that it answered.
    pub moves: u32,
    /// The real time of those requests.
    pub seconds: f64,
    pub longest_move_seconds: f64,
    pub cpu_seconds: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayedGame {
    /// Counted from 1.
    pub game: u32,
    pub black: Side,
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// As in SGF: `B+2.5`, `W+R`, `B+T`, `W+F` or `0`.
    pub result: String,
    pub ending: Ending,
    /// The cause of a forfeit, or how a dispute was settled.
    pub reason: Option<String>,
    pub a: Effort,
    pub b: Effort,
    /// Every move, the opening's too, with Black's first unless there is a handicap.
    pub moves: String,
}

impl PlayedGame {
    pub(super) fn effort(&self, side: Side) -> &Effort {
        match side {
            Side::A => &self.a,
            Side::B => &self.b,
        }
    }

    /// What A won: 2 for a win, 1 for a draw.
    pub(super) fn half_points(&self) -> usize {
        self.winner.map_or(1, |winner| if winner == Side::A { 2 } else { 0 })
    }
}

impl fmt::Display for PlayedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "game {}: {winner} wins, {}", self.game, self.result)?,
            None => write!(f, "game {}: a draw", self.game)?,
        }
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))
    }
}
