//! The statistics of a node's moves, and how playouts pick one: by RAVE, steered by the prior.
//!
//! A move's place is its bitboard cell, so a playout's moves update a node under a bit mask.
//! The loops over a block are written for the compiler to vectorise.

mod puct;

use super::params::Params;
use super::tree::NodeId;
use crate::board::{Bitboard, WORD_BITS};

/// Four blocks cover one word of a bitboard. Each leaves its last vector lane unused.
const CELLS: usize = WORD_BITS / 4;
const WIDTH: usize = 16;
/// Beyond this many results a mean follows the recent ones, as an `f32` would stop moving.
const HORIZON: f32 = 262_144.0;
/// The prior of a move that may not be chosen.
const BARRED: f32 = -1e20;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block {
    visits: [i32; WIDTH],
    /// The mean reward for the mover. A visit still under way counts as a loss.
    value: [f32; WIDTH],
    rave_count: [f32; WIDTH],
    rave_value: [f32; WIDTH],
    prior: [f32; WIDTH],
    child: [Option<NodeId>; WIDTH],
}

#[derive(Default)]
pub struct Edges {
    blocks: Vec<Block>,
    visits: u64,
    own: puct::Own,
}

/// One move's statistics.
#[derive(Clone, Copy)]
pub struct Edge {
    pub cell: u16,
    pub visits: u32,
    pub value: f32,
    pub prior: f32,
    pub child: Option<NodeId>,
}

impl Edges {
    /// The heap that edges for this many cells take.
    pub fn bytes(cells: usize) -> usize {
        cells.div_ceil(CELLS) * size_of::<Block>()
    }

    /// Starts afresh with every move barred.
    #[inline(always)]
    pub fn reset(&mut self, cells: usize) {
        let blank = Block {
            visits: [0; WIDTH],
            value: [0.0; WIDTH],
            rave_count: [1.0; WIDTH],
            rave_value: [0.0; WIDTH],
            prior: [BARRED; WIDTH],
            child: [None; WIDTH],
        };
        self.blocks.clear();
        self.blocks.resize(cells.div_ceil(CELLS), blank);
        (self.visits, self.own) = (0, puct::Own::default());
    }

    /// Allows exactly these moves, given with their priors, which add up to one, and the
    /// logarithms of those. Moves that were allowed already keep their statistics.
    #[inline(always)]
    pub fn allow(&mut self, moves: &[(u16, f32, f32)], params: &Params) {
        let uniform = -(moves.len() as f32).ln();
        for &(cell, _, logarithm) in moves {
            let (block, i) = self.slot(cell);
            if block.prior[i] < 0.0 && block.visits[i] == 0 {
                block.rave_count[i] = params.prior_results.max(1.0);
                block.rave_value[i] = 0.5 + params.prior_slope * (logarithm - uniform).max(-5.0);
            }
        }
        for block in &mut self.blocks {
            block.prior = [BARRED; WIDTH];
        }
        for &(cell, prior, _) in moves {
            let (block, i) = self.slot(cell);
            block.prior[i] = prior;
        }
    }

    #[inline(always)]
    fn slot(&mut self, cell: u16) -> (&mut Block, usize) {
        (&mut self.blocks[usize::from(cell) / CELLS], usize::from(cell) % CELLS)
    }

    /// Picks the most promising move and counts a visit to it.
    #[inline(always)]
    pub fn visit_best(&mut self, params: &Params) -> Edge {
        self.visits += 1;
        let exploration = (params.exploration * (self.visits as f32).sqrt()).max(1e-3);
        let bias = 1.0 / params.rave_equivalence;
        // A positive float orders like its bits, so the low bits can carry the cell.
        let mut best = [0u32; WIDTH];
        for (number, block) in self.blocks.iter().enumerate() {
            for (i, best) in best.iter_mut().enumerate() {
                let (visits, raves) = (block.visits[i] as f32, block.rave_count[i]);
                let trust = raves / (raves + visits + raves * visits * bias);
                let value = block.value[i] + trust * (block.rave_value[i] - block.value[i]);
                let urgency = 2.0 + value + exploration * block.prior[i] / (1.0 + visits);
                let urgency = if urgency > 0.0 { urgency } else { 0.0 };
                *best = (*best).max(urgency.to_bits() & !31 | number as u32);
            }
        }
        let mut winner = 0;
        for key in best {
            winner = winner.max(key);
        }
        let mut lanes = 0u32;
        for (i, key) in best.into_iter().enumerate() {
            lanes |= u32::from(key == winner) << i;
        }
        self.visit(winner as usize & 31, lanes.trailing_zeros() as usize % WIDTH)
    }

    #[inline(always)]
    fn visit(&mut self, number: usize, i: usize) -> Edge {
        let block = &mut self.blocks[number];
        block.visits[i] = block.visits[i].saturating_add(1);
        block.value[i] -= block.value[i] / (block.visits[i] as f32).min(HORIZON);
        block.edge(number, i)
    }

    /// Ends a visit to `cell` with the mover's `reward`.
    #[inline(always)]
    fn reward_move(&mut self, cell: u16, reward: f32) {
        let (block, i) = self.slot(cell);
        block.value[i] += reward / (block.visits[i] as f32).min(HORIZON);
    }

    /// The same, and the reward also goes to all `played` points.
    #[inline(always)]
    pub fn reward<const N: usize>(&mut self, cell: u16, played: Bitboard<N>, reward: f32) {
        self.reward_move(cell, reward);
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let bits = (played.0[number / 4] >> (number % 4 * CELLS)) as u32 & ((1 << CELLS) - 1);
            for i in 0..WIDTH {
                let weight = if bits & 1 << i != 0 { 1.0 } else { 0.0 };
                let count = block.rave_count[i] + weight;
                block.rave_count[i] = if count < HORIZON { count } else { HORIZON };
                block.rave_value[i] += weight * (reward - block.rave_value[i]) / count;
            }
        }
    }

    #[inline(always)]
    pub fn child_mut(&mut self, cell: u16) -> &mut Option<NodeId> {
        let (block, i) = self.slot(cell);
        &mut block.child[i]
    }

    pub fn children(&self) -> impl Iterator<Item = NodeId> {
        self.blocks.iter().flat_map(|block| block.child).flatten()
    }

    /// The moves that may be chosen.
    pub fn allowed(&self) -> impl Iterator<Item = Edge> {
        let blocks = self.blocks.iter().enumerate();
        let all = blocks.flat_map(|(number, block)| (0..CELLS).map(move |i| block.edge(number, i)));
        all.filter(|edge| edge.prior >= 0.0)
    }
}

impl Block {
    #[inline(always)]
    fn edge(&self, number: usize, i: usize) -> Edge {
        Edge {
            cell: (number * CELLS + i) as u16,
            visits: self.visits[i] as u32,
            value: self.value[i],
            prior: self.prior[i],
            child: self.child[i],
        }
    }
}

impl Edge {
    /// Higher for the move that should rather be played: visits first, then value.
    pub fn merit(&self) -> f64 {
        f64::from(self.visits) + f64::from(self.value) * 0.9
    }
}
