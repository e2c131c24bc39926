//! Our own networks. `train/student.py` is the same shape in floating point.
//!
//! They are told neither the rules nor the komi, so one answer holds for all.

pub mod file;
mod input;
#[cfg(test)]
mod tests;
pub mod version_1;
pub mod version_1_weights;
pub mod version_2;

pub use input::{input, planes};

use super::evaluation::{Evaluation, Extras, Outcome};
use super::input::Input;
use crate::board::Size;

/// What the heads give, for the board as the network saw it.
#[derive(Clone, Debug, PartialEq)]
pub struct RawOutput {
    /// Each point's logit.
    policy: Vec<f32>,
    /// From -1 to 1.
    ownership: Vec<f32>,
    /// The logit of a pass, a correction of the margin, the logarithm of the sharpness, the lean,
    /// and from version 2 on the logarithm of the margin's error.
    overall: Vec<f32>,
}

impl RawOutput {
    fn interpret(&self, input: &Input) -> Evaluation {
        let (side, area) = (input.size.side() as f32, input.size.area() as f32);
        let Self { policy, ownership, overall } = self;
        let error = overall.get(4).map_or(0.0, |error| error.clamp(-5.0, 2.0).exp() * side);
        Evaluation {
            moves: input.moves(policy, overall[0]),
            ownership: input.unturn(ownership),
            outcome: Outcome {
                margin: (ownership.iter().sum::<f32>() + overall[1] * side).clamp(-area, area),
                sharpness: overall[2].clamp(-4.0, 4.0).exp() * 3.0 / side,
                lean: overall[3],
            },
            extras: Extras { score_error: error, ..Extras::default() },
        }
    }
}

/// How the last dense layers are told the board's size.
fn size_feature(size: Size) -> f32 {
    (size.side() as f32 - 9.0) / 10.0
}
