//! Who plays whom.

use std::str::FromStr;

use crate::board::Color;
use crate::engine::{Level, Rank};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Opponent {
    /// The engine, at the chosen level
    Computer,
    /// Another person at this terminal
    Friend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RankChoice {
    Fixed(Rank),
    /// It follows the player's results.
    Auto,
}

impl RankChoice {
    pub fn fixed(self) -> Option<Rank> {
        match self {
            Self::Fixed(rank) => Some(rank),
            Self::Auto => None,
        }
    }
}

impl FromStr for RankChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self::Auto);
        }
        Rank::to_play(text).map(Self::Fixed).map_err(|error| error.to_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seats {
    pub opponent: Opponent,
    pub level: Level,
    /// With one, the level only says how good the hints are.
    pub rank: Option<Rank>,
    /// Whether the next game's rank depends on this one's result.
    pub follows_results: bool,
    /// The person's colour against the computer.
    pub person: Color,
}

impl Default for Seats {
    fn default() -> Self {
        Self {
            opponent: Opponent::Computer,
            level: Level::default(),
            rank: None,
            follows_results: false,
            person: Color::Black,
        }
    }
}

impl Seats {
    pub fn is_computer(self, color: Color) -> bool {
        self.opponent == Opponent::Computer && color != self.person
    }

    /// Such as "Hard" or "12k".
    pub fn strength(self) -> String {
        let auto = if self.follows_results { " (auto)" } else { "" };
        self.rank.map_or(level_name(self.level).into(), |rank| format!("{rank}{auto}"))
    }

    /// Black's and White's names in a record, from which the seats can be told again.
    pub fn names(self) -> [String; 2] {
        Color::BOTH.map(|color| match self.opponent {
            Opponent::Friend => format!("Player {}", color as u8 + 1),
            Opponent::Computer if color == self.person => "Player".into(),
            Opponent::Computer => format!(
                "kosumi ({})",
                self.rank.map_or(self.level.name().into(), |it| it.to_string())
            ),
        })
    }
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Easy => "Easy",
        Level::Medium => "Medium",
        Level::Hard => "Hard",
        Level::Max => "Max",
    }
}
