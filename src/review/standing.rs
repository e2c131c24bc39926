//! How a game stands, and what a move gives up.

use crate::board::Color;
use crate::rules::Score;

/// From Black's side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub win_rate: f32,
    pub lead: f32,
}

/// What a player gave up. A negative figure is a gain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loss {
    pub win_rate: f32,
    pub points: f32,
}

impl Standing {
    pub(super) const EVEN: Self = Self { win_rate: 0.5, lead: 0.0 };

    /// From the figures of `color`.
    pub(super) fn new(color: Color, win_rate: f32, lead: f32) -> Self {
        let win_rate = if color == Color::Black { win_rate } else { 1.0 - win_rate };
        Self { win_rate, lead: color.sign() * lead }
    }

    pub(super) fn counted(score: Score) -> Self {
        let win_rate = score.winner().map_or(0.5, |winner| f32::from(winner == Color::Black));
        Self { win_rate, lead: score.lead().clamp(-1e9, 1e9) as f32 }
    }

    pub(super) fn win_rate_of(self, color: Color) -> f32 {
        if color == Color::Black { self.win_rate } else { 1.0 - self.win_rate }
    }

    /// By which `color` chooses between moves: a whole win weighs as much as these points.
    pub(super) fn merit(self, color: Color) -> f32 {
        const POINTS_PER_WIN: f32 = 8.0;
        color.sign() * (self.lead + POINTS_PER_WIN * self.win_rate)
    }

    /// This share of the way to `other`.
    pub(super) fn towards(self, other: Self, share: f32) -> Self {
        Self {
            win_rate: self.win_rate + share * (other.win_rate - self.win_rate),
            lead: self.lead + share * (other.lead - self.lead),
        }
    }
}

impl Loss {
    pub(super) fn between(better: Standing, played: Standing, color: Color) -> Self {
        let win_rate = color.sign() * (better.win_rate - played.win_rate);
        Self { win_rate, points: color.sign() * (better.lead - played.lead) }
    }

    pub(super) fn without_gains(self) -> Self {
        Self { win_rate: self.win_rate.max(0.0), points: self.points.max(0.0) }
    }

    /// Whether it is a mistake, where less than `bar` points may be noise. Fewer points count if
    /// they decide a close game, and giving up points to make the win surer does not.
    pub(super) fn reaches(self, bar: f32) -> bool {
        (self.points >= bar && self.win_rate > -0.02)
            || (self.points >= 0.4 * bar && self.win_rate >= 0.25)
    }
}
