//! What each family's outputs mean.

use super::evaluation::{Evaluation, Extras, LOGISTIC_DEVIATION, Outcome};
use super::features::Input;
use super::model::{Family, Model, Units};
use super::ops::tanh;

/// What the heads give, in their order, for the board as the network saw it.
#[derive(Clone, Default)]
pub struct RawOutput {
    /// The policy's logits come first, then the optimistic policy's if any, and the ownership last.
    pub per_point: Vec<Vec<f32>>,
    /// The logits of a pass come first.
    pub overall: Vec<Vec<f32>>,
}

impl RawOutput {
    pub fn interpret(mut self, model: &Model, input: &Input) -> Evaluation {
        let mut ownership = self.per_point.pop().unwrap_or_default();
        ownership.iter_mut().for_each(|owner| *owner = tanh(*owner));
        let (outcome, extras) = match &model.family {
            Family::Kosumi => kosumi_value(&self.overall[0], &ownership),
            Family::KataGo { units, .. } => {
                katago_value([&self.overall[1], &self.overall[2]], units, model.version, input)
            }
        };
        let moves = input.moves(&self.per_point[0], self.overall[0][0]);
        let optimistic =
            self.per_point.get(1).map(|logits| input.moves(logits, self.overall[0][1]));
        let optimistic = optimistic.into_iter().flatten().map(|(_, logit)| logit).collect();
        Evaluation { moves, optimistic, ownership: input.unturn(&ownership), outcome, extras }
            .made_finite()
    }
}

/// After the logit of a pass, `overall` has a correction of the margin, the logarithm of the
/// sharpness, the lean, and from version 2 on the logarithm of the margin's error.
fn kosumi_value(overall: &[f32], ownership: &[f32]) -> (Outcome, Extras) {
    let area = ownership.len() as f32;
    let side = area.sqrt();
    let outcome = Outcome {
        margin: (ownership.iter().sum::<f32>() + overall[1] * side).clamp(-area, area),
        sharpness: overall[2].clamp(-4.0, 4.0).exp() * 3.0 / side,
        lean: overall[3],
    };
    let score_error = overall.get(4).map_or(0.0, |error| error.clamp(-5.0, 2.0).exp() * side);
    (outcome, Extras { score_error, ..Extras::default() })
}

/// `logits` are those of a win, a loss and no result.
fn katago_value(
    [logits, scores]: [&[f32]; 2],
    units: &Units,
    version: usize,
    input: &Input,
) -> (Outcome, Extras) {
    let no_result = if input.may_have_no_result { logits[2] } else { f32::MIN };
    let top = logits[0].max(logits[1]).max(no_result);
    let odds = [logits[0], logits[1], no_result].map(|logit| (logit - top).exp());
    let [win, loss, no_result] = odds.map(|one| one / odds.iter().sum::<f32>());
    let [win, loss] = [win, loss].map(|chance| (chance + no_result / 2.0).max(1e-7));
    let lead = scores[2] * units.lead * (1.0 - no_result);
    let sharpness = LOGISTIC_DEVIATION / (softplus(scores[1]) * units.deviation).max(0.1);
    let margin = lead - input.komi_on_area;
    let lean = (win / loss).ln() - (margin + input.smooth_komi) * sharpness;
    let error = |output: usize, unit: f32| match (version, scores.get(output)) {
        (14.., Some(&raw)) => softplus(raw / 2.0) * unit.sqrt(),
        (10.., Some(&raw)) => (softplus(raw) * unit).sqrt(),
        _ => 0.0,
    };
    let extras = Extras {
        no_result,
        self_play_surplus: scores[0] * units.score * (1.0 - no_result) - lead,
        variance_time: softplus(scores[3]) * units.variance_time,
        value_error: error(4, units.value_error),
        score_error: error(5, units.score_error),
    };
    (Outcome { margin, sharpness, lean }, extras)
}

fn softplus(x: f32) -> f32 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}
