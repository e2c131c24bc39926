//! The results of simulations, and their sums.

use crate::board::Color;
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
        Self::exactly(black - white, komi)
    }

    /// A game that Black ended with `margin` more area than White. A draw is half a win.
    #[inline(always)]
    pub fn exactly(margin: f32, komi: f32) -> Self {
        let win_rate = 0.5 * (f32::from(margin > komi) + f32::from(margin >= komi));
        Self { win_rate, margin, deviation: 0.0 }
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
    #[inline(always)]
    pub fn add(&mut self, estimate: &Estimate) {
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
