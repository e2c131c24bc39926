//! The settings by KataGo's names, and what those choose beside the engine's own.

use std::str::FromStr;

use serde_json::Value;

use kosumi::board::{ByColor, Color};
use kosumi::engine::{Rank, Settings};

#[derive(Clone, Copy)]
pub struct Parameters {
    pub names: &'static [&'static str],
    pub get: fn(&Settings, &Choices, &str) -> Option<Value>,
    /// A refusal changes nothing.
    pub set: fn(&mut Settings, &mut Choices, &str, &str) -> Result<(), Refusal>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { names: &[], get: |_, _, _| None, set: |_, _, _, _| Err(Refusal::Unknown) }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("there is no such setting")]
    Unknown,
    #[error("kosumi lacks this setting of KataGo's, and goes on without it")]
    Lacking,
    #[error("must be {0}")]
    Value(&'static str),
}

#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Whose side the figures are from. `None` is the player to move.
    pub perspective: Option<Color>,
    /// The most moves of a variation after its first.
    pub variation_length: Option<usize>,
    /// The engine has only the lesser of this and the limit on visits.
    pub most_playouts: Option<u64>,
    /// For when resigning is allowed.
    pub resign_below: Option<f32>,
    pub ignores_history: bool,
    /// In place of that, in an analysis that runs until it is stopped.
    pub ignores_history_when_live: bool,
    pub doublings: Option<f32>,
    /// Who has those. `None` is the player to move.
    pub stronger_player: Option<Color>,
    pub human: Option<HumanProfile>,
}

impl Choices {
    /// Makes `settings` right for a search with `color` to move.
    pub fn prepare(&self, settings: &mut Settings, color: Color, is_live: bool) {
        settings.tuning.ignores_history =
            if is_live { self.ignores_history_when_live } else { self.ignores_history };
        if let Some(doublings) = self.doublings {
            let is_weaker = self.stronger_player == Some(!color);
            settings.doublings = Some(if is_weaker { -doublings } else { doublings });
        }
        if let Some(human) = &self.human {
            settings.rank = Some(human.ranks[color]).filter(|&rank| rank <= Rank::STRONGEST);
        }
    }
}

/// KataGo's name for whom to imitate, such as `rank_5k`.
#[derive(Clone, Debug)]
pub struct HumanProfile {
    pub name: String,
    pub ranks: ByColor<Rank>,
}

impl FromStr for HumanProfile {
    type Err = Refusal;

    fn from_str(name: &str) -> Result<Self, Refusal> {
        const TOP: Rank = Rank::dan(9);
        let rank = |text: &str| text.parse().ok().filter(|it| (Rank::WEAKEST..=TOP).contains(it));
        let ranks = match name.split('_').collect::<Vec<_>>()[..] {
            ["rank" | "preaz", both] => rank(both).map(|it| [it; 2]),
            ["rank" | "preaz", black, white] => rank(black).zip(rank(white)).map(Into::into),
            ["proyear", year] => year.parse::<u16>().is_ok_and(|it| it >= 1800).then_some([TOP; 2]),
            _ => None,
        };
        let ranks = ranks.ok_or(Refusal::Value("like rank_5k, preaz_2d_1k or proyear_1990"))?;
        Ok(Self { name: name.into(), ranks: ByColor(ranks) })
    }
}

/// A setting's value as a config file would have it.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
