//! A player's strength in kyu and dan.

use std::fmt;
use std::str::FromStr;

/// The stones that it is above 1 dan: 1 kyu is -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(i8);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a rank is a number and then k, kyu, d or dan, such as 12k or 3d")]
pub struct BadRank;

impl Rank {
    pub const fn kyu(number: i8) -> Self {
        Self(-number)
    }

    pub const fn dan(number: i8) -> Self {
        Self(number - 1)
    }

    pub fn stones(self) -> f32 {
        self.0.into()
    }
}

impl FromStr for Rank {
    type Err = BadRank;

    fn from_str(text: &str) -> Result<Self, BadRank> {
        let text = text.trim().to_ascii_lowercase();
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = text[..text.len() - unit.len()].parse().ok().filter(|&number| number > 0);
        match unit.trim_start_matches([' ', '-']) {
            "k" | "kyu" => number.map(Self::kyu),
            "d" | "dan" => number.map(Self::dan),
            _ => None,
        }
        .ok_or(BadRank)
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 < 0 { write!(f, "{}k", -self.0) } else { write!(f, "{}d", self.0 + 1) }
    }
}
