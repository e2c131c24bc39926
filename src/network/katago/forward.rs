//! The forward pass of a KataGo network, and what its outputs mean.

use super::{Between, Block, Input, Pooling, Weights};
use crate::network::evaluation::{Evaluation, Extras, LOGISTIC_DEVIATION, Outcome};
use crate::network::layers::{Tensor, Workspace, tanh};
use crate::network::runner::Interrupt;

impl Weights {
    /// Leaves the last trunk layer active, unless it was interrupted, when it returns false.
    pub fn run_trunk(
        &self,
        inputs: &[Input],
        workspace: &mut Workspace,
        interrupt: Interrupt,
    ) -> bool {
        let boards =
            inputs.iter().map(|it| (&it.board.planes[..], self.from_globals.of(&it.globals)));
        let mut trunk = workspace.stem(&self.stem, boards);
        let is_whole = self.blocks.iter().all(|block| {
            block.add_to(&mut trunk, workspace);
            !interrupt()
        });
        workspace.activate(&self.tip, &trunk);
        workspace.recycle(trunk);
        is_whole
    }

    pub fn run_heads(&self, inputs: &[Input], workspace: &mut Workspace) -> Vec<Evaluation> {
        let Self { policy, value, .. } = self;
        let heads = workspace.convolve(&self.heads);
        let pooled = policy.pooling.pool(&heads, policy.activation.bands(), workspace);
        workspace.activate_part(&policy.activation, &heads, 0, &policy.pooling.biases(&pooled));
        let logits = workspace.convolve(&policy.logits);
        workspace.activate_part(
            &value.activation,
            &heads,
            heads.bands - value.activation.bands(),
            &[],
        );
        let ownership = workspace.convolve(&value.ownership);

        let interpret = |(board, input): (usize, &Input)| {
            let mut pooled = pooled[board].clone();
            if let Some((hidden, function)) = &policy.pass_hidden {
                pooled = hidden.of(&pooled);
                function.apply_to_all(&mut pooled);
            }
            let logits: Vec<f32> = workspace.channel(&logits, board, 0).collect();
            let owners: Vec<f32> = workspace.channel(&ownership, board, 0).map(tanh).collect();
            let (outcome, extras) = self.value_of(input, board, workspace);
            Evaluation {
                moves: input.board.moves(&logits, policy.pass.of(&pooled)[0]),
                ownership: input.board.unturn(&owners),
                outcome,
                extras,
            }
        };
        let evaluations = inputs.iter().enumerate().map(interpret).collect();
        [heads, logits, ownership].into_iter().for_each(|tensor| workspace.recycle(tensor));
        evaluations
    }

    /// The value head's first layer must be active.
    fn value_of(&self, input: &Input, board: usize, workspace: &Workspace) -> (Outcome, Extras) {
        let Self { value, units, .. } = self;
        let size = size_feature(workspace);
        let scaled = |scale: f32| workspace.means(board).map(move |mean| mean * scale);
        let pooled: Vec<f32> =
            [1.0, size, size * size - 0.1].into_iter().flat_map(scaled).collect();
        let mut hidden = value.hidden.of(&pooled);
        value.function.apply_to_all(&mut hidden);
        let (logits, scores) = (value.outcome.of(&hidden), value.scores.of(&hidden));

        let no_result = if input.may_have_no_result { logits[2] } else { f32::MIN };
        let top = logits[0].max(logits[1]).max(no_result);
        let odds = [logits[0], logits[1], no_result].map(|logit| (logit - top).exp());
        let [win, loss, no_result] = odds.map(|one| one / odds.iter().sum::<f32>());
        let [win, loss] = [win, loss].map(|chance| (chance + no_result / 2.0).max(1e-7));
        let lead = scores[2] * units.lead * (1.0 - no_result);
        let sharpness = LOGISTIC_DEVIATION / (softplus(scores[1]) * units.deviation).max(0.1);
        let margin = lead - input.komi_on_area;
        let lean = (win / loss).ln() - (margin + input.smooth_komi) * sharpness;

        let error = |output: usize, unit: f32| match (self.version, scores.get(output)) {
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
}

impl Block {
    fn add_to(&self, trunk: &mut Tensor, workspace: &mut Workspace) {
        workspace.activate(&self.entry, trunk);
        let mut inner = workspace.convolve(&self.first);
        let mut biases = Vec::new();
        match &self.between {
            Between::Nothing => {}
            Between::Pooling(pooling) => {
                biases = pooling.biases(&pooling.pool(&inner, self.middle.bands(), workspace));
            }
            Between::Blocks(blocks) => {
                blocks.iter().for_each(|it| it.add_to(&mut inner, workspace))
            }
        }
        workspace.activate_part(&self.middle, &inner, 0, &biases);
        workspace.recycle(inner);
        workspace.add_convolution(&self.second, trunk);
    }
}

impl Pooling {
    /// For each board: the channels' means, the same scaled by the board's size, and their maxima.
    fn pool(&self, tensor: &Tensor, first_band: usize, workspace: &mut Workspace) -> Vec<Vec<f32>> {
        workspace.activate_part(&self.activation, tensor, first_band, &[]);
        let (size, workspace) = (size_feature(workspace), &*workspace);
        let of_board = |board| {
            let by_size = workspace.means(board).map(|mean| mean * size);
            workspace.means(board).chain(by_size).chain(workspace.maxima(board)).collect()
        };
        (0..tensor.boards).map(of_board).collect()
    }

    fn biases(&self, pooled: &[Vec<f32>]) -> Vec<Vec<f32>> {
        pooled.iter().map(|of_board| self.to_bias.of(of_board)).collect()
    }
}

fn size_feature(workspace: &Workspace) -> f32 {
    (workspace.side() as f32 - 14.0) / 10.0
}

fn softplus(x: f32) -> f32 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}
