//! The forward pass of any model.

use std::sync::Arc;

use super::evaluation::Evaluation;
use super::features::{self, Input};
use super::game_state::GameState;
use super::kernel::{Backend, Precision};
use super::model::{Block, Family, Head, Model, Pooling, Residual, Statistic, Trunk};
use super::ops::{Dense, Pack, Team, Tensor, Workspace};
use super::outputs::RawOutput;
use crate::board::{Move, Size, Symmetry};

/// Asked between the blocks of a forward pass, which is given up once it answers true.
pub type StopCheck<'a> = &'a mut dyn FnMut() -> bool;

/// What the imitator's input for a rank is counted in.
const STONES_PER_UNIT: f32 = 15.0;

/// Runs a model on boards of one size.
pub struct Executor {
    model: Arc<Model>,
    workspace: Workspace,
}

impl Executor {
    pub(super) fn new(model: &Arc<Model>, size: Size, backend: Backend) -> Self {
        Self { model: Arc::clone(model), workspace: Workspace::new(size, backend) }
    }

    pub fn size(&self) -> Size {
        self.workspace.grid.size
    }

    pub fn runs(&self, model: &Arc<Model>, backend: Backend) -> bool {
        Arc::ptr_eq(&self.model, model) && self.workspace.backend == backend
    }

    /// The threads that share each pass through a transformer's layers.
    pub fn set_team(&mut self, team: Team) {
        self.workspace.team = team;
    }

    /// Shows the network the board as seen through `view`.
    pub fn evaluate<const N: usize>(&mut self, state: &GameState<N>, view: Symmetry) -> Evaluation {
        let mut batch = self.evaluate_batch(&[(state, view)], &mut || false);
        batch.pop().expect("nothing interrupted it")
    }

    /// One evaluation for each state, or none at all if it was interrupted.
    pub fn evaluate_batch<const N: usize>(
        &mut self,
        states: &[(&GameState<N>, Symmetry)],
        interrupt: StopCheck,
    ) -> Vec<Evaluation> {
        let input = |&(state, view): &(&GameState<N>, Symmetry)| match self.model.family {
            Family::Kosumi => features::kosumi::input(state, view),
            Family::KataGo { assumes_suicide, .. } => {
                features::katago::input(state, view, assumes_suicide)
            }
        };
        let inputs: Vec<Input> = states.iter().map(input).collect();
        self.evaluate_inputs(&inputs, interrupt)
    }

    pub(super) fn evaluate_inputs(
        &mut self,
        inputs: &[Input],
        interrupt: StopCheck,
    ) -> Vec<Evaluation> {
        let Self { model, workspace } = self;
        if inputs.is_empty() {
            return Vec::new();
        }
        let stem = run_stem(&model.trunk, inputs, workspace);
        if run_blocks_and_tip(&model.trunk, stem, workspace, interrupt) {
            run_heads(model, inputs, workspace)
        } else {
            Vec::new()
        }
    }

    /// An evaluation, and the logits of its moves for a person this many stones above 1 dan, who
    /// never passes. There is none from a model with no imitator.
    pub fn imitate(
        &mut self,
        state: &GameState,
        view: Symmetry,
        stones: f32,
    ) -> Option<(Evaluation, Vec<(Move, f32)>)> {
        self.imitate_input(features::kosumi::input(state, view), stones)
    }

    pub(super) fn imitate_input(
        &mut self,
        input: Input,
        stones: f32,
    ) -> Option<(Evaluation, Vec<(Move, f32)>)> {
        let Self { model, workspace } = self;
        let (imitator, rank) = (model.imitator.as_ref()?, stones / STONES_PER_UNIT);
        let inputs = &[Input { globals: vec![rank, rank * rank], ..input }];
        let stem = run_stem(&model.trunk, inputs, workspace);
        run_blocks_and_tip(&model.trunk, stem, workspace, &mut || false);
        let mut stem = run_stem(&imitator.trunk, inputs, workspace);
        workspace.add_convolution(&imitator.from_trunk, &mut stem);
        let evaluation = run_heads(model, inputs, workspace).pop()?;
        run_blocks_and_tip(&imitator.trunk, stem, workspace, &mut || false);
        let policy = workspace.convolve(&imitator.policy);
        let logits = policy.channel(&workspace.grid, 0, 0);
        workspace.recycle(policy);
        Some((evaluation, inputs[0].moves(&logits, f32::MIN)))
    }

    /// The multiplications so far, in the precision that most of them have.
    pub fn products(&self) -> (u64, Precision) {
        match self.workspace.products {
            [shorts, bytes] if shorts > bytes => (shorts + bytes / 2, Precision::Shorts),
            [shorts, bytes] => (2 * shorts + bytes, Precision::Bytes),
        }
    }
}

fn run_stem(trunk: &Trunk, inputs: &[Input], workspace: &mut Workspace) -> Tensor {
    let globals = inputs.iter().map(|input| &input.globals);
    let biases = biases(trunk.from_globals.as_ref(), globals, workspace);
    workspace.stem(&trunk.stem, inputs.iter().map(|input| &input.planes[..]), &biases)
}

/// Leaves the tip active, unless it was interrupted, when it returns false.
fn run_blocks_and_tip(
    trunk: &Trunk,
    mut x: Tensor,
    workspace: &mut Workspace,
    interrupt: StopCheck,
) -> bool {
    let is_whole = run_blocks(&trunk.blocks, &mut x, workspace, interrupt);
    if let Some(norm) = &trunk.tip_norm {
        workspace.normalise(norm, &mut x);
    }
    workspace.activate(&trunk.tip, &x, 0, &[]);
    workspace.recycle(x);
    is_whole
}

fn run_blocks(
    blocks: &[Block],
    x: &mut Tensor,
    workspace: &mut Workspace,
    interrupt: StopCheck,
) -> bool {
    blocks.iter().all(|block| match block {
        // A small block takes little longer than asking would.
        Block::Residual(block) => {
            run_residual(block, x, workspace, interrupt) && (x.packs < 4 || !interrupt())
        }
        Block::Transformer(layers) => workspace.transform(layers, x, interrupt),
    })
}

fn run_residual(
    block: &Residual,
    x: &mut Tensor,
    workspace: &mut Workspace,
    interrupt: StopCheck,
) -> bool {
    workspace.activate(&block.entry, x, 0, &[]);
    let mut inner = workspace.convolve(&block.first);
    let (_, biases) = pool(block.pooling.as_ref(), &inner, block.middle.packs(), workspace);
    let is_whole = run_blocks(&block.nested, &mut inner, workspace, interrupt);
    workspace.activate(&block.middle, &inner, 0, &biases);
    workspace.recycle(inner);
    workspace.add_convolution(&block.second, x);
    is_whole
}

/// The tip must be active.
fn run_heads(model: &Model, inputs: &[Input], workspace: &mut Workspace) -> Vec<Evaluation> {
    let (x, mut first_pack) = (workspace.convolve(&model.to_heads), 0);
    let mut outputs = vec![RawOutput::default(); inputs.len()];
    for head in &model.heads {
        run_head(head, (&x, first_pack), &mut outputs, workspace);
        let branch = head.pooling.as_ref().and_then(|pooling| pooling.branch.as_ref());
        first_pack += head.activation.packs() + branch.map_or(0, |it| it.packs());
    }
    workspace.recycle(x);
    outputs.into_iter().zip(inputs).map(|(output, input)| output.interpret(model, input)).collect()
}

fn run_head(
    head: &Head,
    (x, first_pack): (&Tensor, usize),
    outputs: &mut [RawOutput],
    workspace: &mut Workspace,
) {
    let (pooled, biases) =
        pool(head.pooling.as_ref(), x, first_pack + head.activation.packs(), workspace);
    workspace.activate(&head.activation, x, first_pack, &biases);
    let per_point = workspace.convolve(&head.per_point);
    for (board, output) in outputs.iter_mut().enumerate() {
        for (channel, bias) in head.per_point_bias.iter().enumerate() {
            let mut values = per_point.channel(&workspace.grid, board, channel);
            values.iter_mut().for_each(|value| *value += bias);
            output.per_point.push(values);
        }
        let mut values = pooled.get(board).cloned().unwrap_or_default();
        values.extend(statistics(head.statistics, board, workspace));
        if let Some(hidden) = &head.hidden {
            values = hidden.of(&values, workspace.backend);
        }
        output
            .overall
            .extend(head.overall.iter().map(|layer| layer.of(&values, workspace.backend)));
    }
    workspace.recycle(per_point);
}

/// Each board's statistics, and the biases that they give. A branch is `x` from `first_pack` on.
fn pool(
    pooling: Option<&Pooling>,
    x: &Tensor,
    first_pack: usize,
    workspace: &mut Workspace,
) -> (Vec<Vec<f32>>, Vec<Pack>) {
    let Some(pooling) = pooling else { return Default::default() };
    if let Some(branch) = &pooling.branch {
        workspace.activate(branch, x, first_pack, &[]);
    }
    let pooled: Vec<_> =
        (0..x.boards).map(|board| statistics(pooling.statistics, board, workspace)).collect();
    let biases = biases(Some(&pooling.to_bias), pooled.iter(), workspace);
    (pooled, biases)
}

/// Those of the active channels.
fn statistics(wanted: &[Statistic], board: usize, workspace: &Workspace) -> Vec<f32> {
    let (means, maxima) = (workspace.active.means(board), workspace.active.maxima(board));
    let above = |side: f32| ((workspace.grid.size.area() as f32).sqrt() - side) / 10.0;
    let mut found = Vec::with_capacity(wanted.len() * means.len());
    for &statistic in wanted {
        let (values, factor) = match statistic {
            Statistic::Mean => (means, 1.0),
            Statistic::Maximum => (maxima, 1.0),
            Statistic::MeanBySide(side) => (means, above(side)),
            Statistic::MeanBySideSquared(side) => (means, above(side) * above(side) - 0.1),
        };
        found.extend(values.iter().map(|value| value * factor));
    }
    found
}

fn biases<'a>(
    layer: Option<&Dense>,
    boards: impl Iterator<Item = &'a Vec<f32>>,
    workspace: &Workspace,
) -> Vec<Pack> {
    let mut biases = Vec::new();
    if let Some(layer) = layer {
        boards.for_each(|input| layer.append(input, &mut biases, workspace.backend));
    }
    biases
}
