//! Gradient ascent with a step scaled for each weight.

/// RMSProp, but a weight that is seldom touched keeps a small step, and all are drawn back to
/// where they began. So a rare pattern stays near its default and does not wander with noise.
pub struct Optimiser {
    pub gradient: Vec<f32>,
    origin: Vec<f32>,
    mean_square: Vec<f32>,
    steps: i32,
    /// The gradient size below which a weight's step shrinks.
    floor: f32,
    /// The pull towards the origin, in units of the gradient.
    pull: f32,
}

impl Optimiser {
    const MEMORY: f32 = 0.995;

    pub fn new(origin: Vec<f32>, floor: f32, pull: f32) -> Self {
        let zeros = vec![0.0; origin.len()];
        Self { gradient: zeros.clone(), origin, mean_square: zeros, steps: 0, floor, pull }
    }

    /// Moves `weights` along the gradient gathered so far, and clears it.
    pub fn step(&mut self, weights: &mut [f32], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let warmed_up = 1.0 - Self::MEMORY.powi(self.steps);
        for (i, weight) in weights.iter_mut().enumerate() {
            let gradient =
                std::mem::take(&mut self.gradient[i]) - self.pull * (*weight - self.origin[i]);
            self.mean_square[i] +=
                (1.0 - Self::MEMORY) * (gradient * gradient - self.mean_square[i]);
            *weight += rate * gradient
                / (self.mean_square[i] / warmed_up + self.floor * self.floor).sqrt();
        }
    }
}
