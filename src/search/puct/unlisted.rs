//! The moves of a node that the search has had no use for yet, which stay in its prediction.

use std::sync::Arc;

use crate::network::service::Prediction;
use crate::search::params::Params;

pub struct Unlisted {
    prediction: Arc<Prediction>,
    /// A bit for each location.
    locations: [u64; 6],
    /// The sum of all the node's moves' weights, which a prior is a share of.
    total: f32,
    /// A move that is as likely as the best, whatever the network says.
    promoted: Option<u16>,
}

impl Unlisted {
    /// `weights` has the weight of each number of steps. If no move is allowed, `fallback` is.
    pub fn new(
        prediction: Arc<Prediction>,
        weights: &[f32; 256],
        (promoted, fallback): (Option<u16>, u16),
        is_allowed: impl Fn(u16) -> bool,
    ) -> Self {
        let mut moves = Self { prediction, locations: [0; 6], total: 0.0, promoted };
        for (location, _) in moves.prediction.moves().filter(|&(location, _)| is_allowed(location))
        {
            moves.locations[usize::from(location / 64)] |= 1 << (location % 64);
            moves.total += weights[usize::from(moves.steps(location))];
        }
        if moves.locations == [0; 6] {
            moves.locations[usize::from(fallback / 64)] = 1 << (fallback % 64);
            return Self { total: 1.0, promoted: Some(fallback), ..moves };
        }
        Self { total: moves.total.max(f32::MIN_POSITIVE), ..moves }
    }

    /// Its location and its prior.
    pub fn take_likeliest(&mut self, params: &Params) -> Option<(u16, f32)> {
        let mut best = None;
        for (first, mut word) in (0..).step_by(64).zip(self.locations) {
            while word != 0 {
                let location = first + word.trailing_zeros() as u16;
                word &= word - 1;
                let steps = self.steps(location);
                best = Some(best.map_or((steps, location), |best| (steps, location).min(best)));
            }
        }
        best.map(|(_, location)| (location, self.take(location, params)))
    }

    /// Its prior.
    pub fn take(&mut self, location: u16, params: &Params) -> f32 {
        self.locations[usize::from(location / 64)] &= !(1 << (location % 64));
        (Prediction::logit(self.steps(location)) * params.policy_sharpness).exp() / self.total
    }

    fn steps(&self, location: u16) -> u8 {
        if self.promoted == Some(location) { 0 } else { self.prediction.steps(location) }
    }
}
