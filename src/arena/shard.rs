//! One run's share of a match's games.

use std::str::FromStr;

use super::terms::pair_of;

/// Share `index` of `count`, from 1: every `count`th pair of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub(super) fn holds(self, game: u32) -> bool {
        pair_of(game) % self.count == self.index - 1
    }

    /// Whether a long enough match has a game that both hold.
    pub(super) fn overlaps(self, other: Self) -> bool {
        let (mut common, mut rest) = (self.count, other.count);
        while rest > 0 {
            (common, rest) = (rest, common % rest);
        }
        self.index.abs_diff(other.index).is_multiple_of(common)
    }

    pub(super) fn name(self) -> String {
        format!("{}-of-{}", self.index, self.count)
    }

    pub(super) fn file_name(self) -> String {
        match self {
            Self::WHOLE => "results.jsonl".to_owned(),
            _ => format!("results-{}.jsonl", self.name()),
        }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err("expected K/N with K from 1 to N, such as 2/8"),
        }
    }
}
