//! What makes two runs the same match.

use serde::{Deserialize, Serialize};

use super::game_clock::TimeSpec;
use super::played::Side;
use crate::gtp::controller::EngineCommand;
use kosumi::board::{Color, Move, Size};
use kosumi::rules::Game;

/// The settings that decide a match's games.
#[derive(Clone, Debug)]
pub struct MatchTerms {
    pub engines: [EngineCommand; 2],
    /// The board before the first move, with its komi and rules. With a handicap, B has Black.
    pub start: Game,
    pub time: Option<TimeSpec>,
    pub max_moves: usize,
    /// Each is legal from `start`.
    pub openings: Vec<Vec<Move>>,
}

impl MatchTerms {
    pub(super) fn engine(&self, side: Side) -> &EngineCommand {
        &self.engines[side as usize]
    }

    pub(super) fn playing(&self, color: Color, game: u32) -> Side {
        Side::playing(color, if self.start.handicap() > 0 { 2 } else { game })
    }

    /// Both games of a pair share an opening, and the list starts again when it runs out.
    pub(super) fn opening(&self, game: u32) -> &[Move] {
        let index = (pair_of(game) as usize).checked_rem(self.openings.len());
        index.map_or(&[], |index| &self.openings[index])
    }

    pub fn stored(&self) -> StoredTerms {
        StoredTerms {
            a: self.engine(Side::A).to_string(),
            b: self.engine(Side::B).to_string(),
            size: self.start.size(),
            komi: self.start.komi(),
            handicap: self.start.handicap(),
            rules: self.start.rules().name().unwrap_or_default().to_owned(),
            time: self.time.map(|time| time.to_string()),
            max_moves: self.max_moves,
            openings: self.openings.iter().map(|moves| spell(moves.iter().copied())).collect(),
        }
    }
}

/// Games count from 1 and pairs from 0: games 1 and 2 are pair 0.
pub(super) fn pair_of(game: u32) -> u32 {
    (game - 1) / 2
}

pub(super) fn spell(moves: impl Iterator<Item = Move>) -> String {
    moves.map(|mv| mv.to_string()).collect::<Vec<_>>().join(" ")
}

/// [`MatchTerms`] as a results file holds them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredTerms {
    pub a: String,
    pub b: String,
    pub size: Size,
    pub komi: f64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub handicap: usize,
    pub rules: String,
    pub time: Option<String>,
    pub max_moves: usize,
    pub openings: Vec<String>,
}

pub(super) fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl StoredTerms {
    /// Names the first setting that `wanted` has otherwise.
    pub(super) fn difference(&self, wanted: &Self) -> Option<String> {
        let settings = |terms: &Self| {
            [
                ("engine A", terms.a.clone()),
                ("engine B", terms.b.clone()),
                ("--size", terms.size.to_string()),
                ("--handicap", terms.handicap.to_string()),
                ("--komi", terms.komi.to_string()),
                ("--rules", terms.rules.clone()),
                ("--time", terms.time.clone().unwrap_or_else(|| "none".to_owned())),
                ("--max-moves", terms.max_moves.to_string()),
            ]
        };
        let mut both = settings(self).into_iter().zip(settings(wanted));
        match both.find(|(ours, theirs)| ours != theirs) {
            Some(((name, ours), (_, theirs))) => {
                Some(format!("{name} is `{ours}`, not `{theirs}`"))
            }
            None => (self.openings != wanted.openings).then(|| "the openings differ".to_owned()),
        }
    }
}
