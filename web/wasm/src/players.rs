//! The seats as JSON.

use kosumi::engine::{Level, Rank};
use kosumi::sitting::{Opponent, Seats};
use serde::{Deserialize, Serialize};

use crate::wire::parse;

const FRIEND: &str = "friend";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Players {
    /// `friend`, a level or a rank.
    pub opponent: String,
    pub follows_results: bool,
    /// The person's colour against the computer.
    person: String,
}

impl From<Seats> for Players {
    fn from(Seats { opponent, level, rank, follows_results, person }: Seats) -> Self {
        let opponent = match (opponent, rank) {
            (Opponent::Friend, _) => FRIEND.into(),
            (Opponent::Computer, Some(rank)) => rank.to_string(),
            (Opponent::Computer, None) => level.name().into(),
        };
        Self { opponent, follows_results, person: person.to_string() }
    }
}

impl Players {
    pub fn seats(&self) -> Result<Seats, String> {
        let seats = Seats { person: parse(&self.person)?, ..Seats::default() };
        if self.opponent == FRIEND {
            return Ok(Seats { opponent: Opponent::Friend, ..seats });
        }
        if let Some(level) = Level::named(&self.opponent) {
            return Ok(Seats { level, ..seats });
        }
        let rank = Rank::to_play(&self.opponent).map_err(|why| why.to_string())?;
        Ok(Seats { rank: Some(rank), follows_results: self.follows_results, ..seats })
    }
}
