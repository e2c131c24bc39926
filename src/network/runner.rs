//! Asking a network about positions.

use super::evaluation::Evaluation;
use super::kernel::{Backend, Factors};
use super::kosumi::version_1::ForwardPass;
use super::layers::Workspace;
use super::query::Query;
use super::{Model, Network, katago, kosumi};
use crate::board::{Move, Size, Symmetry};

/// Asked between the blocks of a forward pass, which is given up once it answers true.
pub type Interrupt<'a> = &'a mut dyn FnMut() -> bool;

enum Buffers<'a> {
    KosumiV1(ForwardPass<'a>, Backend),
    KosumiV2(&'a kosumi::version_2::Weights, Workspace),
    KataGo(&'a katago::Weights, Workspace),
}

/// Runs a network on one thread, for one board size.
pub struct Runner<'a>(Buffers<'a>);

impl<'a> Runner<'a> {
    pub fn new(network: &'a Network, size: Size, backend: Backend) -> Self {
        Self(match &*network.0 {
            Model::KosumiV1(weights) => Buffers::KosumiV1(ForwardPass::new(weights, size), backend),
            Model::KosumiV2(weights) => Buffers::KosumiV2(weights, Workspace::new(size, backend)),
            Model::KataGo(weights) => Buffers::KataGo(weights, Workspace::new(size, backend)),
        })
    }

    /// The positions that it takes at once to run at full speed. A large network's weights come from
    /// main memory, which keeps up only if each is used for a 19×19 board's worth of points.
    pub fn best_batch(&self) -> usize {
        match &self.0 {
            Buffers::KataGo(_, workspace) => (361 / workspace.side().pow(2)).min(4),
            _ => 1,
        }
    }

    /// Shows the network the board as seen through `view`.
    pub fn evaluate<const N: usize>(&mut self, query: &Query<N>, view: Symmetry) -> Evaluation {
        let mut batch = self.evaluate_batch(&[(query, view)], &mut || false);
        batch.pop().expect("nothing interrupted it")
    }

    /// One evaluation for each query, or none at all if it was interrupted.
    pub fn evaluate_batch<const N: usize>(
        &mut self,
        queries: &[(&Query<N>, Symmetry)],
        interrupt: Interrupt,
    ) -> Vec<Evaluation> {
        if queries.is_empty() {
            return Vec::new();
        }
        let own_inputs = queries.iter().map(|&(query, view)| kosumi::input(query, view));
        let evaluations = match &mut self.0 {
            Buffers::KosumiV1(pass, backend) => {
                own_inputs.map(|input| pass.evaluate(&input, *backend)).collect()
            }
            Buffers::KosumiV2(weights, workspace) => {
                weights.evaluate(&own_inputs.collect::<Vec<_>>(), workspace)
            }
            Buffers::KataGo(weights, workspace) => {
                let inputs = queries.iter().map(|&(query, view)| katago::Input::new(query, view));
                let inputs: Vec<_> = inputs.collect();
                if !weights.run_trunk(&inputs, workspace, interrupt) {
                    return Vec::new();
                }
                weights.run_heads(&inputs, workspace)
            }
        };
        evaluations.into_iter().map(Evaluation::made_finite).collect()
    }

    /// An evaluation, and the logits of its moves for a person this many stones above 1 dan. Only
    /// our networks of version 3 know those.
    pub fn imitate(
        &mut self,
        query: &Query,
        view: Symmetry,
        stones: f32,
    ) -> Option<(Evaluation, Vec<(Move, f32)>)> {
        let Buffers::KosumiV2(weights, workspace) = &mut self.0 else { return None };
        weights.imitate(&kosumi::input(query, view), stones, workspace)
    }

    /// A KataGo network's evaluation, and its last trunk layer at some points, which are numbered
    /// in reading order. Our own networks learn from both.
    pub fn teach(&mut self, query: &Query, points: &[usize]) -> Option<(Evaluation, Vec<f32>)> {
        let Buffers::KataGo(weights, workspace) = &mut self.0 else { return None };
        let inputs = [katago::Input::new(query, Symmetry::IDENTITY)];
        weights.run_trunk(&inputs, workspace, &mut || false);
        let mut features = Vec::new();
        for &point in points {
            features.extend((0..weights.channels()).map(|i| workspace.activation_at(0, i, point)));
        }
        Some((weights.run_heads(&inputs, workspace).pop()?.made_finite(), features))
    }

    /// The multiplications so far, and what nearly all of them are of. Version 1 does not count them.
    pub fn products(&self) -> Option<(u64, Factors)> {
        match &self.0 {
            Buffers::KosumiV1(..) => None,
            Buffers::KosumiV2(_, workspace) => Some((workspace.products, Factors::Bytes)),
            Buffers::KataGo(_, workspace) => Some((workspace.products, Factors::Shorts)),
        }
    }
}
