//! What a run's simulations add up to at the root, and the report made from that.

use std::time::Duration;

use super::edges::Edge;
use super::expand::to_move;
use super::prior::Scene;
use super::report::{Candidate, Report};
use super::run::{Judge, Run};
use super::tally::{Estimate, Tally};
use super::tree::lock;
use crate::board::{Bitboard, Color, Move, Point, WORD_BITS};
use crate::network::Evaluation;
use crate::playout::Outcome;

const OWNED: i8 = 127;
const LONGEST_VARIATION: usize = 20;
/// A move with fewer visits is too uncertain to extend a variation.
const FEWEST_VISITS_IN_VARIATION: u32 = 4;

pub struct Summary<const N: usize> {
    /// For each cell, the simulations that began with that move.
    pub by_move: Vec<Tally>,
    /// For each bit, the playouts in which Black ended up with it less those in which White did.
    ownership: [[i32; 64]; N],
    /// The playouts in `ownership`. An evaluation counts as `OWNED` of them.
    counted: i32,
    pub playouts: u64,
}

impl<const N: usize> Summary<N> {
    pub fn new(by_move: Vec<Tally>) -> Self {
        Self { by_move, ownership: [[0; 64]; N], counted: 0, playouts: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, cell: u16, outcome: &Outcome<N>, komi: f32) {
        self.by_move[usize::from(cell)].add(outcome.margin(), komi);
        self.playouts += 1;
        if self.counted == i32::MAX {
            return;
        }
        self.counted += 1;
        for (word, sums) in self.ownership.iter_mut().enumerate() {
            for (half, sums) in sums.chunks_exact_mut(32).enumerate() {
                let bits = |color| (outcome.area[color].0[word] >> (32 * half)) as u32;
                let (black, white) = (bits(Color::Black), bits(Color::White));
                for (bit, sum) in sums.iter_mut().enumerate() {
                    *sum += (black >> bit & 1) as i32 - (white >> bit & 1) as i32;
                }
            }
        }
    }

    pub fn add_estimate(&mut self, cell: u16, estimate: &Estimate) {
        self.by_move[usize::from(cell)].add_estimate(estimate);
        self.playouts += 1;
    }

    /// A game that two passes have ended adds none: its count would show dead stones as alive.
    pub fn add_ownership(&mut self, scene: &Scene<N>, evaluation: &Evaluation) {
        let Some(counted) = self.counted.checked_add(OWNED.into()) else { return };
        self.counted = counted;
        for (point, &share) in scene.position.size().points().zip(&evaluation.ownership) {
            let cell = Bitboard::<N>::cell(point);
            self.ownership[cell / WORD_BITS][cell % WORD_BITS] +=
                scene.to_move.sign() as i32 * (share * f32::from(OWNED)) as i32;
        }
    }

    fn ownership(&self, point: Point) -> f32 {
        let cell = Bitboard::<N>::cell(point);
        self.ownership[cell / WORD_BITS][cell % WORD_BITS] as f32 / self.counted.max(1) as f32
    }
}

impl<const N: usize> Run<'_, N> {
    /// The root's moves, best first.
    pub fn ranking(&self) -> Vec<Edge> {
        let root = self.tree.node(self.root);
        let mut edges: Vec<Edge> = root.edges.allowed().collect();
        edges.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
        if let Judge::Network(_) = self.judge {
            // Visits lag behind values, so a well-tried move that is surely better comes first.
            let doubt = self.params.caution * root.edges.deviation();
            let at_least = |i: usize| edges[i].value - doubt / (edges[i].visits as f32).sqrt();
            let tried = edges.iter().take_while(|it| it.visits > edges[0].visits / 5).count();
            let surest = (0..tried).rev().max_by(|&a, &b| at_least(a).total_cmp(&at_least(b)));
            edges[..=surest.unwrap_or(0)].rotate_right(1);
        }
        edges
    }

    pub fn report(&self, elapsed: Duration) -> Report {
        let (color, ranking) = (self.scene.to_move, self.ranking());
        let visited = ranking.iter().filter(|edge| edge.visits > 0).count().max(1);
        let variations: Vec<_> =
            ranking[..visited].iter().map(|&edge| self.variation(edge)).collect();
        let overall = self.tree.node(self.root).tally;
        let summary = lock(&self.summary);
        let candidates: Vec<Candidate> = (ranking.iter().zip(variations))
            .map(|(edge, variation)| {
                // A kept tree has no figures for a move that was too little visited for a node.
                let own = &summary.by_move[usize::from(edge.cell)];
                let tally = if own.count > 0 { own } else { &overall };
                let win_rate = tally.win_rate(color);
                Candidate {
                    mv: to_move::<N>(edge.cell),
                    visits: edge.visits.into(),
                    win_rate,
                    lower_bound: wilson_lower_bound(win_rate, own.count),
                    prior: edge.prior,
                    score_lead: color.sign() * (tally.margin() - self.aim.komi),
                    score_deviation: tally.deviation(),
                    variation,
                }
            })
            .collect();
        let points = self.scene.position.size().points();
        Report {
            color,
            visits: candidates.iter().map(|candidate| candidate.visits).sum(),
            playouts: summary.playouts,
            elapsed,
            win_rate: candidates[0].win_rate,
            score_lead: candidates[0].score_lead,
            score_deviation: candidates[0].score_deviation,
            ownership: points.map(|point| color.sign() * summary.ownership(point) + 0.0).collect(),
            candidates,
        }
    }

    fn variation(&self, first: Edge) -> Vec<(Move, u64)> {
        let most_visited_reply = |edge: &Edge| {
            let reply = self.tree.node(edge.child?).edges.allowed().max_by_key(|edge| edge.visits);
            reply.filter(|reply| reply.visits >= FEWEST_VISITS_IN_VARIATION)
        };
        let line = std::iter::successors(Some(first), most_visited_reply).take(LONGEST_VARIATION);
        line.map(|edge| (to_move::<N>(edge.cell), edge.visits.into())).collect()
    }
}

fn wilson_lower_bound(rate: f32, count: u64) -> f32 {
    let (z, count) = (1.96f32, count.max(1) as f32);
    let spread = z * (rate * (1.0 - rate) / count + z * z / (4.0 * count * count)).sqrt();
    ((rate + z * z / (2.0 * count) - spread) / (1.0 + z * z / count)).clamp(0.0, 1.0)
}
