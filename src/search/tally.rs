//! Results of simulations: what one is worth, and their sums.

use super::params::Params;
use crate::board::{Color, Size};
use crate::rules::Position;

/// How a game is expected to end, from Black's side.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub win_rate: f32,
    /// Black's area less White's.
    pub margin: f32,
    pub deviation: f32,
}

impl Estimate {
    /// The result of a game that has ended, with every stone alive.
    pub fn count<const N: usize>(position: &Position<N>, komi: f32) -> Self {
        let [black, white] = Color::BOTH.map(|color| position.area(color).count() as f32);
        Self { win_rate: win(black - white, komi), margin: black - white, deviation: 0.0 }
    }
}

/// Sums over simulations, from Black's side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub count: u64,
    wins: f64,
    margin: f64,
    margin_squared: f64,
}

impl Tally {
    /// Adds a game that Black ended with `margin` more area than White.
    #[inline(always)]
    pub fn add(&mut self, margin: f32, komi: f32) {
        self.count += 1;
        self.wins += f64::from(win(margin, komi));
        self.margin += f64::from(margin);
        self.margin_squared += f64::from(margin * margin);
    }

    pub fn add_estimate(&mut self, estimate: &Estimate) {
        self.count += 1;
        self.wins += f64::from(estimate.win_rate);
        self.margin += f64::from(estimate.margin);
        self.margin_squared += f64::from(estimate.margin.powi(2) + estimate.deviation.powi(2));
    }

    pub fn win_rate(&self, color: Color) -> f32 {
        if self.count == 0 {
            return 0.5;
        }
        0.5 + color.sign() * ((self.wins / self.count as f64) as f32 - 0.5)
    }

    /// Black's mean area less White's.
    pub fn margin(&self) -> f32 {
        (self.margin / self.count.max(1) as f64) as f32
    }

    pub fn deviation(&self) -> f32 {
        let mean_square = (self.margin_squared / self.count.max(1) as f64) as f32;
        (mean_square - self.margin().powi(2)).max(0.0).sqrt()
    }
}

/// One for a Black win, and a half for a draw.
#[inline(always)]
fn win(margin: f32, komi: f32) -> f32 {
    0.5 * (f32::from(u8::from(margin > komi)) + f32::from(u8::from(margin >= komi)))
}

/// What the search tries to get. In a close game that is almost only the win. In a decided one
/// nearly all moves win, or lose, alike, so points around the expected score count as much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub komi: f32,
    score_share: f32,
    centre: f32,
    /// The margin from `centre` that earns half of what the score can.
    spread: f32,
}

impl Aim {
    /// The aim for a position whose simulations have so far come to `expected`.
    pub fn new(komi: f32, expected: &Tally, size: Size, params: &Params) -> Self {
        let spread = size.side() as f32;
        let win_rate = expected.win_rate(Color::Black);
        if win_rate.max(1.0 - win_rate) < params.decided_from {
            Self { komi, score_share: params.score_share, centre: komi, spread }
        } else {
            Self {
                komi,
                score_share: params.decided_score_share,
                centre: expected.margin(),
                spread,
            }
        }
    }

    /// The network's margin is steady enough to count for as much in every game.
    pub fn for_network(komi: f32, expected: &Tally, size: Size, params: &Params) -> Self {
        let (centre, spread) = (expected.margin(), size.side() as f32);
        Self { komi, score_share: params.network_score_share, centre, spread }
    }

    /// Whether rewards earned under `other` can be mixed with those under this aim.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.komi, self.score_share) == (other.komi, other.score_share)
            && (self.centre - other.centre).abs() < self.spread / 4.0
    }

    /// Black's reward, from 0 to 1.
    #[inline(always)]
    pub fn reward(&self, margin: f32) -> f32 {
        self.expected_reward(&Estimate { win_rate: win(margin, self.komi), margin, deviation: 0.0 })
    }

    #[inline(always)]
    pub fn expected_reward(&self, estimate: &Estimate) -> f32 {
        let surplus = estimate.margin - self.centre;
        let score = 0.5 + 0.5 * surplus / (surplus.abs() + self.spread);
        (1.0 - self.score_share) * estimate.win_rate + self.score_share * score
    }
}
