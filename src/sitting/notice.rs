//! One piece of news for the players.

use crate::board::{Bitboard, Color, Point};
use crate::tactics::Effect;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
}

impl Notice {
    /// Control characters, as a file name may hold, are replaced so that they stay text.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into().replace(char::is_control, "?"), is_warning: false }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::plain(text) }
    }

    pub(super) fn hint(point: Option<Point>, effect: Option<Effect>) -> Self {
        Self::plain(match point {
            Some(point) => format!("Hint: try {point}{}.", which_does(effect)),
            None => "Hint: pass. No move gains anything.".into(),
        })
    }

    pub(super) fn dead_stones(owner: Color, dead: Bitboard) -> Self {
        let first = dead.first().map(|point| point.to_string()).unwrap_or_default();
        let (stones, them) = match dead.count() {
            1 => (format!("The {owner} stone at {first} looks dead, but counts"), "it"),
            count => {
                (format!("{count} {owner} stones, as at {first}, look dead, but count"), "them")
            }
        };
        Self::warning(format!(
            "{stones} for {} until captured. Capture {them} first, or pass again.",
            owner.name()
        ))
    }
}

/// A clause to follow a move, or nothing.
pub fn which_does(effect: Option<Effect>) -> String {
    let stones = |count: usize| counted(count as f64, "stone");
    let does = match effect {
        None => return String::new(),
        Some(Effect::Captures(count)) => format!("captures {}", stones(count)),
        Some(Effect::MakesTwoEyes) => "makes two eyes".into(),
        Some(Effect::Escapes(count)) => format!("escapes from atari with {}", stones(count)),
        Some(Effect::Ataris(count)) => format!("puts {} in atari", stones(count)),
        Some(Effect::Connects) => "connects".into(),
        Some(Effect::MakesAnEye) => "makes an eye".into(),
    };
    format!(", which {does}")
}

pub(super) fn counted(number: f64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1.0 { "" } else { "s" })
}
