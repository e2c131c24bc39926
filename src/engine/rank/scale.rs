//! Kyu and dan.

use std::fmt;
use std::str::FromStr;

/// The stones that it is above 1 dan: 1 kyu is -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(i8);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a rank from {} to {}, such as 12k or 2 dan", Rank::WEAKEST, Rank::STRONGEST)]
pub struct BadRank;

impl Rank {
    /// Of those that the engine can play at.
    pub const WEAKEST: Self = Self::kyu(25);
    pub const STRONGEST: Self = Self::dan(3);

    pub const fn kyu(number: i8) -> Self {
        Self(-number)
    }

    pub const fn dan(number: i8) -> Self {
        Self(number - 1)
    }

    pub fn stones(self) -> f32 {
        self.0.into()
    }

    pub fn playable() -> impl Iterator<Item = Self> {
        (Self::WEAKEST.0..=Self::STRONGEST.0).map(Self)
    }

    /// Reads one that the engine can play at.
    pub fn to_play(text: &str) -> Result<Self, BadRank> {
        text.parse().ok().filter(|rank| Self::playable().any(|it| it == *rank)).ok_or(BadRank)
    }

    pub fn nearest_playable(self) -> Self {
        self.clamp(Self::WEAKEST, Self::STRONGEST)
    }

    /// As far as the engine can play.
    pub fn raised_by(self, stones: i8) -> Self {
        Self(self.0.saturating_add(stones)).nearest_playable()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_is_read_as_people_write_it() {
        for text in ["12k", "12K", "12 kyu", " 12Kyu ", "12-kyu"] {
            assert_eq!(Rank::to_play(text), Ok(Rank::kyu(12)), "{text}");
        }
        assert_eq!(Rank::to_play("2dan").map(|it| it.to_string()), Ok("2d".into()));
        for text in ["", "k", "12", "0k", "0d", "-3k", "26k", "9d", "3p", "1.5d", "999k", "12k!"] {
            assert_eq!(Rank::to_play(text), Err(BadRank), "{text}");
        }
    }

    #[test]
    fn one_stone_above_1_kyu_is_1_dan() {
        assert_eq!(Rank::kyu(1).raised_by(1), Rank::dan(1));
        assert_eq!(Rank::kyu(24).raised_by(-3), Rank::WEAKEST);
    }
}
