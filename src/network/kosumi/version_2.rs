//! A network of version 2 or 3, whose blocks run on coarse convolutions.

use super::{RawOutput, size_feature};
use crate::board::Move;
use crate::network::evaluation::Evaluation;
use crate::network::input::Input;
use crate::network::layers::{
    Activation, Convolution, Dense, Filters, Function, ResidualBlock, Workspace, tanh,
};

/// Predicts a person's move from their rank, the planes and the trunk.
pub struct Imitator {
    pub stem: Filters,
    pub from_rank: Dense,
    pub from_trunk: Convolution,
    pub blocks: Vec<ResidualBlock>,
    pub tip: Activation,
    pub policy: Convolution,
}

const STONES_PER_UNIT: f32 = 15.0;

/// Each convolution's bias is part of the activations that read its result.
pub struct Weights {
    pub stem: Filters,
    pub blocks: Vec<ResidualBlock>,
    pub tip: Activation,
    pub head: Convolution,
    pub features: Activation,
    /// The policy and the ownership.
    pub per_point: Convolution,
    pub per_point_bias: Vec<f32>,
    pub hidden: Dense,
    pub overall: Dense,
    pub imitator: Option<Imitator>,
}

impl Weights {
    pub fn channels(&self) -> usize {
        self.tip.channels
    }

    pub fn evaluate(&self, inputs: &[Input], workspace: &mut Workspace) -> Vec<Evaluation> {
        self.run_trunk(inputs, workspace);
        self.run_heads(inputs, workspace)
    }

    /// With the logit of each move for a person this many stones above 1 dan, who never passes.
    pub fn imitate(
        &self,
        input: &Input,
        stones: f32,
        workspace: &mut Workspace,
    ) -> Option<(Evaluation, Vec<(Move, f32)>)> {
        let (imitator, inputs) = (self.imitator.as_ref()?, std::slice::from_ref(input));
        self.run_trunk(inputs, workspace);
        let rank = stones / STONES_PER_UNIT;
        let bias = imitator.from_rank.of(&[rank, rank * rank]);
        let mut x = workspace.stem(&imitator.stem, [(&input.planes[..], bias)].into_iter());
        workspace.add_convolution(&imitator.from_trunk, &mut x);
        let evaluation = self.run_heads(inputs, workspace).pop()?;
        workspace.add_blocks(&imitator.blocks, &mut x);
        workspace.activate(&imitator.tip, &x);
        let policy = workspace.convolve(&imitator.policy);
        let logits: Vec<f32> = workspace.channel(&policy, 0, 0).collect();
        [x, policy].into_iter().for_each(|tensor| workspace.recycle(tensor));
        Some((evaluation, input.moves(&logits, f32::MIN)))
    }

    /// Leaves its last layer active.
    fn run_trunk(&self, inputs: &[Input], workspace: &mut Workspace) {
        let boards = inputs.iter().map(|input| (&input.planes[..], Vec::new()));
        let mut trunk = workspace.stem(&self.stem, boards);
        workspace.add_blocks(&self.blocks, &mut trunk);
        workspace.activate(&self.tip, &trunk);
        workspace.recycle(trunk);
    }

    fn run_heads(&self, inputs: &[Input], workspace: &mut Workspace) -> Vec<Evaluation> {
        let head = workspace.convolve(&self.head);
        workspace.activate(&self.features, &head);
        workspace.recycle(head);
        let per_point = workspace.convolve(&self.per_point);

        let interpret = |(board, input): (usize, &Input)| {
            let mut pooled: Vec<f32> =
                workspace.means(board).chain(workspace.maxima(board)).collect();
            pooled.extend(workspace.means(board).map(|mean| mean * size_feature(input.size)));
            let mut hidden = self.hidden.of(&pooled);
            Function::Relu.apply_to_all(&mut hidden);
            let channel = |i: usize| {
                workspace.channel(&per_point, board, i).map(move |x| x + self.per_point_bias[i])
            };
            let (policy, ownership) = (channel(0).collect(), channel(1).map(tanh).collect());
            RawOutput { policy, ownership, overall: self.overall.of(&hidden) }.interpret(input)
        };
        let evaluations = inputs.iter().enumerate().map(interpret).collect();
        workspace.recycle(per_point);
        evaluations
    }
}
