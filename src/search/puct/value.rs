//! The one value that a node or a move has.

use std::ops::{Add, Div, Mul, Sub};

use crate::search::tally::Estimate;

/// Its parts are always averaged together, with the same weights. So the win rate and the margin
/// that are reported are those behind the utility that chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    /// For the mover. The rest is from Black's side.
    pub utility: f32,
    win_rate: f32,
    margin: f32,
    mean_square: f32,
}

impl Value {
    pub fn new(utility: f32, estimate: &Estimate) -> Self {
        let Estimate { win_rate, margin, .. } = *estimate;
        Self { utility, win_rate, margin, mean_square: estimate.mean_square() }
    }

    pub fn estimate(self) -> Estimate {
        Estimate::of_moments(self.win_rate, self.margin, self.mean_square)
    }

    pub fn for_opponent(self) -> Self {
        Self { utility: 1.0 - self.utility, ..self }
    }

    pub fn raised_by(self, utility: f32) -> Self {
        Self { utility: self.utility + utility, ..self }
    }

    fn zip(self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            utility: operation(self.utility, other.utility),
            win_rate: operation(self.win_rate, other.win_rate),
            margin: operation(self.margin, other.margin),
            mean_square: operation(self.mean_square, other.mean_square),
        }
    }
}

impl Add for Value {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, f32::add)
    }
}

impl Sub for Value {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, f32::sub)
    }
}

impl Mul<f32> for Value {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        self.zip(self, |part, _| part * factor)
    }
}

impl Div<f32> for Value {
    type Output = Self;

    fn div(self, divisor: f32) -> Self {
        self.zip(self, |part, _| part / divisor)
    }
}
