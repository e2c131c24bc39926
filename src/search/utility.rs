//! What a search maximises: the chance to win, with a share for the score.

use super::tally::Estimate;
use crate::board::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Utility {
    /// How much more area than White Black needs for a draw.
    pub komi: f32,
    pub score_share: f32,
    /// The margin that earns half of the score's share.
    pub centre: f32,
    /// How far beyond `centre` a margin earns three quarters of it.
    pub spread: f32,
}

impl Utility {
    /// Whether values found under `other` can be mixed with those under this one. Their centres may
    /// be `most_drift` spreads apart.
    pub fn is_like(&self, other: &Self, most_drift: f32) -> bool {
        (self.komi, self.score_share) == (other.komi, other.score_share)
            && (self.centre - other.centre).abs() < self.spread * most_drift
    }

    /// For Black, from 0 to 1.
    #[inline(always)]
    pub fn of(&self, estimate: &Estimate) -> f32 {
        let surplus = estimate.margin - self.centre;
        let score = 0.5 + 0.5 * surplus / (surplus.abs() + self.spread);
        (1.0 - self.score_share) * estimate.win_rate + self.score_share * score
    }

    /// What one more point would add to that.
    pub fn per_point(&self, estimate: &Estimate) -> f32 {
        let surplus = estimate.margin - self.centre;
        self.score_share * 0.5 * self.spread / (surplus.abs() + self.spread).powi(2)
    }
}

/// Turns Black's share of something into this player's, and back.
#[inline(always)]
pub fn for_player(color: Color, black_share: f32) -> f32 {
    if color == Color::Black { black_share } else { 1.0 - black_share }
}
