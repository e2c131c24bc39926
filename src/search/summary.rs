//! What a run's simulations add up to at the root, and the report made from that.

use super::evaluator::{Edge, Edges, Outcome};
use super::report::{Candidate, Report};
use super::run::Run;
use super::tally::Tally;
use crate::board::{Bitboard, ByColor, Color, Move, Size, WORD_BITS, to_move};
use crate::host::lock;
use crate::network::service::OWNED;

const LONGEST_VARIATION: usize = 20;
/// A move with fewer visits is too uncertain to extend a variation.
const FEWEST_VISITS_IN_VARIATION: u32 = 4;

pub struct Summary<const N: usize> {
    /// For each location, the simulations that began with that move.
    pub by_move: Vec<Tally>,
    pub ownership: Ownership<N>,
    /// By location, or empty if that is not wanted.
    ownership_by_move: Vec<Option<Box<Ownership<N>>>>,
    pub playouts: u64,
}

impl<const N: usize> Summary<N> {
    pub fn new(locations: usize, with_ownership_by_move: bool) -> Self {
        Self {
            by_move: vec![Tally::default(); locations],
            ownership: Ownership::new(),
            ownership_by_move: vec![None; if with_ownership_by_move { locations } else { 0 }],
            playouts: 0,
        }
    }

    /// Adds a simulation that began with the move at `location`.
    #[inline(always)]
    pub fn add(&mut self, location: u16, outcome: &impl Outcome<N>) {
        self.by_move[usize::from(location)].add(outcome.estimate());
        self.playouts += 1;
        outcome.add_to(&mut self.ownership);
        if let Some(own) = self.ownership_by_move.get_mut(usize::from(location)) {
            outcome.add_to(own.get_or_insert_with(|| Box::new(Ownership::new())));
        }
    }
}

/// Who has ended up with each point. It stops counting before its sums overflow.
#[derive(Clone)]
pub struct Ownership<const N: usize> {
    /// For each bit of a bitboard, Black's share less White's.
    sums: [[i32; 64]; N],
    /// The same for the predicted shares' squares. A playout's share is always whole.
    squares: Option<[[f32; 64]; N]>,
    /// The sum of a point that was always Black's.
    total: i32,
}

impl<const N: usize> Ownership<N> {
    fn new() -> Self {
        Self { sums: [[0; 64]; N], squares: None, total: 0 }
    }

    #[inline(always)]
    pub fn add_areas(&mut self, areas: &ByColor<Bitboard<N>>) {
        let Some(total) = self.total.checked_add(1) else { return };
        self.total = total;
        for (word, sums) in self.sums.iter_mut().enumerate() {
            for (half, sums) in sums.chunks_exact_mut(32).enumerate() {
                let bits = |color| (areas[color].0[word] >> (32 * half)) as u32;
                let (black, white) = (bits(Color::Black), bits(Color::White));
                for (bit, sum) in sums.iter_mut().enumerate() {
                    *sum += (black >> bit & 1) as i32 - (white >> bit & 1) as i32;
                }
            }
        }
    }

    /// `shares` has one for each location, up to [`OWNED`] for `color`.
    pub fn add_prediction(&mut self, color: Color, shares: &[i8]) {
        let Some(total) = self.total.checked_add(OWNED.into()) else { return };
        self.total = total;
        let words = self.sums.iter_mut().zip(self.squares.get_or_insert([[0.0; 64]; N]));
        for ((sums, squares), shares) in words.zip(shares.chunks(WORD_BITS)) {
            for ((sum, square), &share) in sums.iter_mut().zip(squares).zip(shares) {
                *sum += if color == Color::Black { i32::from(share) } else { -i32::from(share) };
                *square += f32::from(share) * f32::from(share);
            }
        }
    }

    /// Each point's mean from -1 to 1 for `color`, and its standard deviation, in reading order.
    fn for_player(&self, color: Color, size: Size) -> (Vec<f32>, Vec<f32>) {
        let total = self.total.max(1) as f32;
        let at = |point| {
            let location = Bitboard::<N>::location(point);
            let (word, bit) = (location / WORD_BITS, location % WORD_BITS);
            let mean = self.sums[word][bit] as f32 / total;
            let square =
                self.squares.as_ref().map_or(1.0, |it| it[word][bit] / total / f32::from(OWNED));
            (color.sign() * mean + 0.0, (square - mean * mean).max(0.0).sqrt())
        };
        size.points().map(at).unzip()
    }
}

impl<const N: usize, E: Edges> Run<'_, N, E> {
    /// The root's moves, best first.
    pub fn ranking(&self) -> Vec<Edge> {
        self.tree.node(self.root_id).edges.ranking(self.params())
    }

    pub fn report(&self) -> Report {
        let (color, ranking) = (self.root.task.color, self.ranking());
        let visited = ranking.iter().filter(|edge| edge.visits > 0).count().max(1);
        let variations: Vec<_> =
            ranking[..visited].iter().map(|&edge| self.variation(edge)).collect();
        let size = self.root.task.game.size();
        let overall = self.tree.node(self.root_id).tally;
        let summary = lock(&self.summary);
        let candidates: Vec<Candidate> = (ranking.iter().zip(variations))
            .map(|(edge, variation)| {
                // A kept tree has no figures for a move that has no node.
                let own = &summary.by_move[usize::from(edge.location)];
                let tally = if own.count > 0 { own } else { &overall };
                let win_rate = tally.win_rate(color);
                let by_move = summary.ownership_by_move.get(usize::from(edge.location));
                let owners = by_move.map(|own| own.as_deref().unwrap_or(&summary.ownership));
                let (ownership, ownership_deviation) =
                    owners.map(|it| it.for_player(color, size)).unwrap_or_default();
                Candidate {
                    ownership,
                    ownership_deviation,
                    mv: to_move::<N>(edge.location),
                    visits: edge.visits.into(),
                    win_rate,
                    lower_bound: wilson_lower_bound(win_rate, own.count),
                    prior: edge.prior,
                    score_lead: color.sign() * (tally.margin() - self.utility.komi),
                    score_deviation: tally.deviation(),
                    variation,
                }
            })
            .collect();
        let (ownership, ownership_deviation) = summary.ownership.for_player(color, size);
        Report {
            color,
            visits: candidates.iter().map(|candidate| candidate.visits).sum(),
            playouts: summary.playouts,
            elapsed: self.root.stopwatch.elapsed(),
            win_rate: candidates[0].win_rate,
            score_lead: candidates[0].score_lead,
            score_deviation: candidates[0].score_deviation,
            ownership,
            ownership_deviation,
            candidates,
        }
    }

    fn variation(&self, first: Edge) -> Vec<(Move, u64)> {
        let most_visited_reply = |edge: &Edge| {
            let reply = self.tree.node(edge.child?).edges.allowed().max_by_key(|edge| edge.visits);
            reply.filter(|reply| reply.visits >= FEWEST_VISITS_IN_VARIATION)
        };
        let line = std::iter::successors(Some(first), most_visited_reply).take(LONGEST_VARIATION);
        line.map(|edge| (to_move::<N>(edge.location), edge.visits.into())).collect()
    }
}

fn wilson_lower_bound(rate: f32, count: u64) -> f32 {
    let (z, count) = (1.96f32, count.max(1) as f32);
    let spread = z * (rate * (1.0 - rate) / count + z * z / (4.0 * count * count)).sqrt();
    ((rate + z * z / (2.0 * count) - spread) / (1.0 + z * z / count)).clamp(0.0, 1.0)
}
