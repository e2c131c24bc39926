//! Evaluating by playouts, and choosing moves by RAVE: each playout also counts for every move
//! that the player made later in it.

mod edges;
mod lanes;

pub use edges::RaveEdges;

use super::edges::Edge;
use super::evaluator::Evaluator;
use super::learned::{RaveWeights, Situation};
use super::moves::{Proposal, normalise, repeating_captures};
use super::params::Params;
use super::root::Root;
use super::simulation::{Leaves, Simulator};
use super::tally::{Estimate, Tally};
use super::tree::Tree;
use super::utility::{Utility, for_player};
use crate::board::{Bitboard, Color, Move, Symmetry, to_location, to_move};
use crate::playout::{Client, Kernel, MAX_LINE, Replies, Rng, Start, Vector};
use crate::rules::Position;
use lanes::{Lanes, Probe, Scored};

/// How far a pass is below the best-looking stone, in the logarithm of its prior.
const PASS_HANDICAP: f32 = 6.0;

pub struct Rave<'a, const N: usize> {
    root: &'a Root<'a, N>,
    situation: Situation<N>,
    params: &'a Params,
    weights: &'a RaveWeights,
    proposals: Vec<Proposal>,
    /// The latest positions of the game, then those on the way to a new node.
    earlier: Vec<Position<N>>,
}

impl<'a, const N: usize> Rave<'a, N> {
    pub fn new(root: &'a Root<'a, N>) -> Self {
        let tuning = root.task.tuning;
        Self {
            root,
            situation: Situation::of(root.task.game, root.task.color),
            params: &tuning.params,
            weights: tuning.rave_weights.as_deref().unwrap_or_else(|| RaveWeights::built_in()),
            proposals: Vec::new(),
            earlier: root.earlier.clone(),
        }
    }

    /// The sensible moves that are not `barred`, and a pass.
    #[inline(never)]
    fn propose(&mut self, situation: &Situation<N>, barred: Bitboard<N>) {
        self.root.task.tuning.playout_backend.run(Proposing { rave: self, situation, barred });
    }

    fn playouts(&self) -> impl FnOnce(Option<Replies>, &mut dyn Client<N>, &mut Rng) + use<'a, N> {
        let start = Start::new(&self.situation.position, self.situation.to_move);
        let (backend, tables) = (self.root.task.tuning.playout_backend, &self.weights.tables);
        move |replies, client, rng| start.play_informed(backend, tables, replies, client, None, rng)
    }
}

/// A kernel of its own, so that the root and the other nodes share one copy.
struct Proposing<'a, 'root, const N: usize> {
    rave: &'a mut Rave<'root, N>,
    situation: &'a Situation<N>,
    barred: Bitboard<N>,
}

impl<const N: usize> Kernel for Proposing<'_, '_, N> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Rave { params, weights, proposals, .. } = self.rave;
        proposals.clear();
        let mut top = f32::MIN;
        self.situation.describe_moves(|point, features| {
            if !self.barred.contains(point) {
                let logit = weights.prior.logit(&features) * params.prior_sharpness;
                top = top.max(logit);
                proposals.push(Proposal::new::<N>(point.into(), logit));
            }
        });
        let logit = if proposals.is_empty() { 0.0 } else { top - PASS_HANDICAP };
        proposals.push(Proposal::new::<N>(Move::Pass, logit));
    }
}

impl<const N: usize> Evaluator<N> for Rave<'_, N> {
    fn fork(&self) -> Self {
        Self::new(self.root)
    }

    /// In a close game almost only the win counts. In a decided one, points around the expected
    /// score count as much.
    fn choose_utility(&mut self, kept: Option<&RaveEdges>, rng: &mut Rng) -> Utility {
        let mut expected = kept.map_or_else(Tally::default, |edges| edges.tally);
        if let Some(mut probe) = Probe::if_needed(self.root, &mut expected) {
            self.playouts()(None, &mut probe, rng);
        }
        let (komi, Estimate { win_rate, margin, .. }) = (self.root.komi, expected.mean());
        let (score_share, centre) = if win_rate.max(1.0 - win_rate) < self.params.decided_from {
            (self.params.score_share, komi)
        } else {
            (self.params.decided_score_share, margin)
        };
        Utility { komi, score_share, centre, spread: self.situation.position.size().side() as f32 }
    }

    fn open_root(
        &mut self,
        edges: &mut RaveEdges,
        tree: &Tree<RaveEdges>,
        _utility: &Utility,
        view: Symmetry,
        rng: &mut Rng,
    ) -> Option<Scored<N>> {
        self.propose(&{ self.situation }, self.root.barred(view));
        self.root.settle(&mut self.proposals, rng);
        edges.allow(&self.proposals, self.params);
        edges.become_root(|child| tree.node(child).edges.tally);
        None
    }

    fn evaluate(&mut self, leaves: &mut Leaves<N, Self>, rng: &mut Rng) {
        let (size, weight) = (self.situation.position.size(), self.params.reply_weight);
        let replies = (weight > 0.0).then(|| Replies::new::<N>(size, self.root.komi, weight));
        let play = self.playouts();
        let mut lanes = Lanes::new(self.root.task, self, leaves);
        play(replies, &mut lanes, rng);
        lanes.hand_in();
    }
}

impl<const N: usize> Simulator<N> for Rave<'_, N> {
    type Edges = RaveEdges;
    type Finding = Scored<N>;

    #[inline(always)]
    fn is_final(&self, line: &[u16]) -> bool {
        let pass = to_location::<N>(Move::Pass);
        line.len() == MAX_LINE || matches!(*line, [.., one, two] if one == pass && two == pass)
    }

    #[inline(always)]
    fn deserves_node(&self, edge: &Edge) -> bool {
        edge.visits as f32 >= self.params.expand_after
    }

    #[inline(always)]
    fn expand(&mut self, line: &[u16], _parent: &RaveEdges, edges: &mut RaveEdges) {
        let mut situation = self.situation;
        self.earlier.truncate(self.root.earlier.len());
        for &location in line {
            self.earlier.push(situation.position);
            situation.advance(to_move::<N>(location));
        }
        let barred = repeating_captures(&situation.position, situation.to_move, &self.earlier);
        self.propose(&situation, barred);
        if !self.root.task.restrictions.is_empty() {
            self.proposals.retain(|it| self.root.permits(it.location, line.len()));
        }
        if self.proposals.is_empty() {
            self.proposals.push(Proposal::new::<N>(Move::Pass, 0.0));
        }
        normalise(&mut self.proposals);
        edges.allow(&self.proposals, self.params);
    }

    #[inline(always)]
    fn back_up(
        &mut self,
        edges: &mut RaveEdges,
        mover: Color,
        played: Option<u16>,
        playout: &mut Scored<N>,
    ) {
        let (Some(location), first) = (played, &mut playout.game.played_first) else { return };
        if let Move::Place(point) = to_move::<N>(location) {
            first[mover] |= Bitboard::single(point);
            first[!mover] -= Bitboard::single(point);
        }
        edges.count(location, &playout.estimate);
        edges.reward(location, first[mover], for_player(mover, playout.black_utility));
    }
}
