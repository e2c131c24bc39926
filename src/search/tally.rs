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

    pub fn of_moments(win_rate: f32, margin: f32, mean_square: f32) -> Self {
        let deviation = (mean_square - margin.powi(2)).max(0.0).sqrt();
        Self { win_rate: win_rate.clamp(0.0, 1.0), margin, deviation }
    }

    /// Of the margin.
    #[inline(always)]
    pub fn mean_square(&self) -> f32 {
        self.margin.powi(2) + self.deviation.powi(2)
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
        self.margin_squared += f64::from(estimate.mean_square());
    }

    /// The mean of its simulations, or an even game if it has none.
    pub fn mean(&self) -> Estimate {
        let mean = |sum: f64| (sum / self.count.max(1) as f64) as f32;
        let win_rate = if self.count == 0 { 0.5 } else { mean(self.wins) };
        Estimate::of_moments(win_rate, mean(self.margin), mean(self.margin_squared))
    }
}
