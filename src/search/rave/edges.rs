//! The statistics of a node's moves, and how playouts pick one: by RAVE, steered by the prior.
//!
//! A move's place is its bitboard location, so a playout's moves update a node under a bit mask.
//! The loops over a block are written for the compiler to vectorise.

use crate::board::{Bitboard, Color, WORD_BITS};
use crate::search::edges::{Appraisal, Edge, Edges, NodeId, Selection};
use crate::search::moves::Proposal;
use crate::search::params::Params;
use crate::search::tally::{Estimate, Tally};
use crate::search::utility::for_player;

/// Four blocks cover one word of a bitboard. Each leaves its last vector lane unused.
const LOCATIONS: usize = WORD_BITS / 4;
const WIDTH: usize = 16;
/// Beyond this many results a mean follows the recent ones, as an `f32` would stop moving.
const HORIZON: f32 = 262_144.0;
/// The prior of a move that may not be chosen.
const BARRED: f32 = -1e20;
/// What the allocator adds to an aligned allocation, at most.
const HEAP_OVERHEAD: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block {
    visits: [i32; WIDTH],
    /// The mean utility for the mover. A visit in flight counts as a loss until its result comes,
    /// which saves the scan a further array. No other node reads this value.
    value: [f32; WIDTH],
    rave_count: [f32; WIDTH],
    rave_value: [f32; WIDTH],
    prior: [f32; WIDTH],
    child: [Option<NodeId>; WIDTH],
}

#[derive(Default)]
pub struct RaveEdges {
    blocks: Vec<Block>,
    visits: u64,
    /// The playouts that went through the node.
    pub tally: Tally,
    /// Only at the root: the same for each location, since a move may have no node.
    by_move: Vec<Tally>,
}

impl Edges for RaveEdges {
    fn bytes(locations: usize) -> usize {
        locations.div_ceil(LOCATIONS) * size_of::<Block>() + HEAP_OVERHEAD
    }

    /// Every move is barred at first.
    #[inline(always)]
    fn reset(&mut self, locations: usize) {
        let blank = Block {
            visits: [0; WIDTH],
            value: [0.0; WIDTH],
            rave_count: [1.0; WIDTH],
            rave_value: [0.0; WIDTH],
            prior: [BARRED; WIDTH],
            child: [None; WIDTH],
        };
        self.blocks.clear();
        self.blocks.resize(locations.div_ceil(LOCATIONS), blank);
        (self.visits, self.tally, self.by_move) = Default::default();
    }

    #[inline(always)]
    fn select(&mut self, params: &Params) -> Selection {
        self.visits += 1;
        let exploration = (params.exploration * (self.visits as f32).sqrt()).max(1e-3);
        let bias = 1.0 / params.rave_equivalence;
        // A positive float orders like its bits, so the low bits can carry the location.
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
        Selection::Move(self.visit(winner as usize & 31, lanes.trailing_zeros() as usize % WIDTH))
    }

    fn cancel(&mut self, _played: Option<u16>) {
        unreachable!("playouts never collide, and are always finished");
    }

    fn allowed(&self) -> impl Iterator<Item = Edge> {
        let blocks = self.blocks.iter().enumerate();
        let all =
            blocks.flat_map(|(number, block)| (0..LOCATIONS).map(move |i| block.edge(number, i)));
        all.filter(|edge| edge.prior >= 0.0)
    }

    fn links(&mut self) -> impl Iterator<Item = (u32, &mut Option<NodeId>)> {
        let blocks = self.blocks.iter_mut();
        blocks.flat_map(|block| {
            block.visits.map(|visits| visits as u32).into_iter().zip(&mut block.child)
        })
    }

    #[inline(always)]
    fn link(&mut self, location: u16) -> Option<&mut Option<NodeId>> {
        let (block, i) = self.slot(location);
        Some(&mut block.child[i])
    }

    fn appraise(&self, edge: &Edge, _chosen: &Edge, mover: Color, _: &Params) -> Appraisal {
        let own = &self.by_move[usize::from(edge.location)];
        // A kept tree has no figures for a move that has no node.
        let estimate = if own.count > 0 { own.mean() } else { self.tally.mean() };
        let win_rate = for_player(mover, estimate.win_rate);
        let win_rate_bound = wilson_lower_bound(win_rate, own.count);
        Appraisal {
            estimate,
            win_rate_bound,
            utility_bound: edge.value - (win_rate - win_rate_bound),
        }
    }
}

impl RaveEdges {
    pub fn become_root(&mut self, tally_of: impl Fn(NodeId) -> Tally) {
        let children = self.blocks.iter().flat_map(|block| &block.child[..LOCATIONS]);
        self.by_move = children.map(|child| child.map(&tally_of).unwrap_or_default()).collect();
    }

    /// Adds a playout that went through the move at `location`.
    #[inline(always)]
    pub fn count(&mut self, location: u16, estimate: &Estimate) {
        self.tally.add(estimate);
        if let Some(tally) = self.by_move.get_mut(usize::from(location)) {
            tally.add(estimate);
        }
    }

    /// Allows exactly these moves, which must be normalised. Those that were allowed already keep
    /// their statistics.
    #[inline(always)]
    pub fn allow(&mut self, moves: &[Proposal], params: &Params) {
        let uniform = -(moves.len() as f32).ln();
        for &Proposal { location, logit, .. } in moves {
            let (block, i) = self.slot(location);
            if block.prior[i] < 0.0 && block.visits[i] == 0 {
                block.rave_count[i] = params.prior_results.max(1.0);
                block.rave_value[i] = 0.5 + params.prior_slope * (logit - uniform).max(-5.0);
            }
        }
        for block in &mut self.blocks {
            block.prior = [BARRED; WIDTH];
        }
        for &Proposal { location, prior, .. } in moves {
            let (block, i) = self.slot(location);
            block.prior[i] = prior;
        }
    }

    #[inline(always)]
    fn slot(&mut self, location: u16) -> (&mut Block, usize) {
        (&mut self.blocks[usize::from(location) / LOCATIONS], usize::from(location) % LOCATIONS)
    }

    #[inline(always)]
    fn visit(&mut self, number: usize, i: usize) -> Edge {
        let block = &mut self.blocks[number];
        block.visits[i] = block.visits[i].saturating_add(1);
        block.value[i] -= block.value[i] / (block.visits[i] as f32).min(HORIZON);
        block.edge(number, i)
    }

    /// Ends a visit to `location` with the mover's `reward`, which also goes to all `played` points.
    #[inline(always)]
    pub fn reward<const N: usize>(&mut self, location: u16, played: Bitboard<N>, reward: f32) {
        let (block, i) = self.slot(location);
        block.value[i] += reward / (block.visits[i] as f32).min(HORIZON);
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let bits =
                (played.0[number / 4] >> (number % 4 * LOCATIONS)) as u32 & ((1 << LOCATIONS) - 1);
            for i in 0..WIDTH {
                let weight = if bits & 1 << i != 0 { 1.0 } else { 0.0 };
                let count = block.rave_count[i] + weight;
                block.rave_count[i] = if count < HORIZON { count } else { HORIZON };
                block.rave_value[i] += weight * (reward - block.rave_value[i]) / count;
            }
        }
    }
}

impl Block {
    #[inline(always)]
    fn edge(&self, number: usize, i: usize) -> Edge {
        Edge {
            location: (number * LOCATIONS + i) as u16,
            visits: self.visits[i] as u32,
            value: self.value[i],
            prior: self.prior[i],
            child: self.child[i],
        }
    }
}

/// The lower end of a win rate's 95% interval.
fn wilson_lower_bound(rate: f32, count: u64) -> f32 {
    let (z, count) = (1.96f32, count.max(1) as f32);
    let spread = z * (rate * (1.0 - rate) / count + z * z / (4.0 * count * count)).sqrt();
    ((rate + z * z / (2.0 * count) - spread) / (1.0 + z * z / count)).clamp(0.0, 1.0)
}
