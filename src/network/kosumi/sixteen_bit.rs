//! A version 2 network, which runs on the layers that KataGo's networks use too.

use super::{RawOutput, size_feature};
use crate::network::evaluation::Evaluation;
use crate::network::input::Input;
use crate::network::layers::{Activation, Convolution, Dense, Filters, Function, Workspace, tanh};

/// Each convolution's bias is part of the activations that read its result.
pub struct Block {
    pub entry: Activation,
    pub first: Convolution,
    /// From the entry's mean and maximum over the board to a further bias of `first`.
    pub from_pool: Option<Dense>,
    pub middle: Activation,
    pub second: Convolution,
}

pub struct Weights {
    pub stem: Filters,
    pub blocks: Vec<Block>,
    pub tip: Activation,
    pub head: Convolution,
    pub features: Activation,
    /// The policy and the ownership.
    pub per_point: Convolution,
    pub per_point_bias: Vec<f32>,
    pub hidden: Dense,
    pub overall: Dense,
}

impl Weights {
    pub fn channels(&self) -> usize {
        self.tip.channels
    }

    pub fn evaluate(&self, inputs: &[Input], workspace: &mut Workspace) -> Vec<Evaluation> {
        let boards = inputs.iter().map(|input| (&input.planes[..], Vec::new()));
        let mut trunk = workspace.stem(&self.stem, boards);
        for block in &self.blocks {
            workspace.activate(&block.entry, &trunk);
            let biases: Vec<_> = (0..inputs.len())
                .filter_map(|board| Some(block.from_pool.as_ref()?.of(&pool(workspace, board))))
                .collect();
            let middle = workspace.convolve(&block.first);
            workspace.activate_part(&block.middle, &middle, 0, &biases);
            workspace.recycle(middle);
            workspace.add_convolution(&block.second, &mut trunk);
        }
        workspace.activate(&self.tip, &trunk);
        workspace.recycle(trunk);
        let head = workspace.convolve(&self.head);
        workspace.activate(&self.features, &head);
        workspace.recycle(head);
        let per_point = workspace.convolve(&self.per_point);

        let interpret = |(board, input): (usize, &Input)| {
            let mut pooled = pool(workspace, board);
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

fn pool(workspace: &Workspace, board: usize) -> Vec<f32> {
    workspace.means(board).chain(workspace.maxima(board)).collect()
}
