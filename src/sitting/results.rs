//! A person's results, and the opponent whose rank follows them.

use serde::{Deserialize, Serialize};

use super::seats::{Opponent, Seats};
use super::state::{End, NextRank, Sitting};
use crate::board::Size;
use crate::engine::Rank;

const FORMAT: u32 = 1;
const FIRST_RANK: Rank = Rank::kyu(18);
/// Each like result in a row moves the rank by one stone more, up to this.
const LARGEST_STEP: usize = 3;

/// It is stored as JSON.
#[derive(Serialize, Deserialize)]
pub struct Results {
    format: u32,
    games: Vec<Played>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    /// Tells a game that ended again, after an undo or a recount, from a new one.
    pub id: u64,
    pub rank: String,
    pub size: Size,
    pub won: bool,
}

impl Default for Results {
    fn default() -> Self {
        Self { format: FORMAT, games: Vec::new() }
    }
}

impl Results {
    pub fn parse(text: &str) -> Result<Self, String> {
        let stored: serde_json::Value = serde_json::from_str(text).map_err(|it| it.to_string())?;
        if stored["format"] != FORMAT {
            return Err(format!("its format is {}; this kosumi reads {FORMAT}", stored["format"]));
        }
        Self::deserialize(stored).map_err(|it| it.to_string())
    }

    pub fn add(&mut self, game: Played) {
        self.games.retain(|it| it.id != game.id);
        self.games.push(game);
    }

    pub fn next_rank(&self) -> Result<Rank, String> {
        let Some(last) = self.games.last() else { return Ok(FIRST_RANK) };
        let alike = self.games.iter().rev().take_while(|it| it.won == last.won);
        let streak = alike.take(LARGEST_STEP).count() as i8;
        let rank = last.rank.parse::<Rank>().map_err(|it| it.to_string())?;
        Ok(rank.raised_by(if last.won { streak } else { -streak }))
    }
}

impl Sitting {
    /// Hands `keep` the result of a game that has ended, unless it had hardly begun. That gives
    /// back the next game's rank.
    pub fn rate(&mut self, id: u64, keep: impl FnOnce(Played) -> Result<Rank, String>) {
        let Seats { opponent, rank, follows_results, person, .. } = self.seats;
        let winner = self.end.and_then(|end| match end {
            End::Resigned(loser) => Some(!loser),
            End::Counted(_) => self.score().winner(),
        });
        let size = self.game.size();
        let was_played = self.is_touched && self.game.turns().len() >= size.side();
        let counts =
            follows_results && self.is_rated && opponent == Opponent::Computer && was_played;
        self.next_rank = rank.zip(winner).filter(|_| counts).map(|(rank, winner)| {
            if !self.game.is_even() {
                return NextRank::NotEven;
            }
            let played = Played { id, rank: rank.to_string(), size, won: winner == person };
            keep(played).map_or_else(NextRank::NotKept, NextRank::Moved)
        });
    }
}
