//! A node's moves when a network evaluates: how it picks one, and what they add up to.
//!
//! Most nodes try a few of their hundreds of moves. So only those are listed, with the likeliest of
//! the rest as the last.

use std::cmp::Reverse;

use super::bias::Shape;
use super::unlisted::Unlisted;
use super::value::Value;
use crate::board::Color;
use crate::network::service::Prediction;
use crate::search::edges::{Appraisal, Edge, Edges, NodeId, Selection, by_merit};
use crate::search::moves::Proposal;
use crate::search::params::Params;
use crate::search::tally::Estimate;
use crate::search::utility::for_player;

/// The deviation of the utilities below an ordinary node, and the visits that this guess is worth.
const USUAL_DEVIATION: f32 = 0.2;
const GUESSED_VISITS: f32 = 2.0;
/// The visits from which `cpuct` grows.
const CPUCT_BASE: f32 = 500.0;
/// The prior of a move that a kept root has tried, and may no longer choose.
const BARRED: f32 = -1.0;

struct Listed {
    location: u16,
    /// Visits that have begun and have no result yet.
    in_flight: u16,
    visits: u32,
    /// The mean of their weights. A sum would stop growing after some millions.
    weight: f32,
    prior: f32,
    child: Option<NodeId>,
    value: Value,
}

impl Listed {
    fn new(location: u16, prior: f32) -> Self {
        Self {
            location,
            in_flight: 0,
            visits: 0,
            weight: 1.0,
            prior,
            child: None,
            value: Value::default(),
        }
    }

    fn total_weight(&self) -> f32 {
        self.weight * self.visits as f32
    }

    /// The same with the visits in flight.
    fn begun(&self) -> f32 {
        self.weight * (self.visits as f32 + f32::from(self.in_flight))
    }

    fn edge(&self) -> Edge {
        let Self { location, visits, prior, child, value, .. } = *self;
        Edge { location, visits, value: value.utility, prior, child }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Unevaluated,
    BeingEvaluated,
    Open,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum SecondOpinion {
    #[default]
    Unwanted,
    /// Once the node has enough visits.
    Wanted,
    Asked,
    Given(Value),
}

/// Utilities are the mover's.
#[derive(Default)]
pub struct PuctEdges {
    state: State,
    listed: Vec<Listed>,
    unlisted: Option<Unlisted>,
    pub shape: Option<Shape>,
    /// The network's value for the node's own position.
    pub predicted: Value,
    predicted_weight: f32,
    pub second_opinion: SecondOpinion,
    /// A move is tried as soon as this, times its prior, times the visits so far comes to one.
    pub breadth: f32,
    /// The latest result of [`Self::revalue`].
    value: Value,
    /// The utilities that came back through the node, and their squared distances from its value.
    pub results: f32,
    squares: f32,
    /// If an earlier node for this position was recycled: its weight and its value.
    inherited: (f32, Value),
}

impl PuctEdges {
    /// Takes over what the move to this node knows from an earlier one.
    pub fn inherit(&mut self, parent: &Self, via: u16) {
        if let Some(it) = parent.listed.iter().find(|it| it.location == via) {
            self.inherited = (it.total_weight(), it.value.for_opponent());
        }
    }

    /// Its value, and the evaluations behind that.
    pub fn value(&self) -> (Value, f32) {
        (self.value, self.results + f32::from(self.state == State::Open))
    }

    pub fn open(
        &mut self,
        (predicted, weight): (Value, f32),
        shape: Option<Shape>,
        moves: Option<Unlisted>,
    ) {
        self.predicted_weight = weight;
        (self.state, self.predicted, self.shape, self.unlisted) =
            (State::Open, predicted, shape, moves);
        if self.results == 0.0 {
            self.value = predicted;
        }
    }

    /// Takes the priors of `moves` in place of the first ones. Tried moves keep their statistics.
    pub fn reconsider(&mut self, value: Value, mut moves: Unlisted, params: &Params) {
        self.listed.retain(|it| it.begun() > 0.0 || it.child.is_some());
        for it in &mut self.listed {
            it.prior = moves.take(it.location, params);
        }
        (self.second_opinion, self.unlisted) = (SecondOpinion::Given(value), Some(moves));
        self.list_next(params);
    }

    fn list_next(&mut self, params: &Params) {
        let next = self.unlisted.as_mut().and_then(|it| it.take_likeliest(params));
        self.listed.extend(next.map(|(location, prior)| Listed::new(location, prior)));
    }

    /// Allows exactly these moves. Those that were listed already keep their statistics.
    pub fn list_all(&mut self, moves: &[Proposal]) {
        self.listed.iter_mut().for_each(|it| it.prior = BARRED);
        let known = self.listed.len();
        for &Proposal { location, prior, .. } in moves {
            match self.listed[..known].iter_mut().find(|it| it.location == location) {
                Some(listed) => listed.prior = prior,
                None => self.listed.push(Listed::new(location, prior)),
            }
        }
        self.listed.sort_by(|a, b| b.prior.total_cmp(&a.prior));
    }

    fn open_moves(&self) -> impl Iterator<Item = &Listed> {
        self.listed.iter().take_while(|it| it.prior >= 0.0)
    }

    /// How widely the utilities below the node differ.
    fn deviation(&self) -> f32 {
        let guessed = GUESSED_VISITS * USUAL_DEVIATION.powi(2);
        ((self.squares + guessed) / (self.results + GUESSED_VISITS)).sqrt()
    }

    /// The place of the move with the highest value plus bonus.
    fn most_urgent(&self, params: &Params) -> usize {
        let (mut visits, mut tried_prior) = (0.0, 0.0f32);
        for it in self.open_moves().filter(|it| it.begun() > 0.0) {
            (visits, tried_prior) = (visits + it.begun(), tried_prior + it.prior);
        }
        let untried = params.fpu_from_prediction * (1.0 - tried_prior * tried_prior);
        let expected = self.value.utility + untried * (self.predicted.utility - self.value.utility);
        let first_play_urgency = expected - params.fpu_reduction * tried_prior.sqrt();
        let cpuct = (params.cpuct + params.cpuct_log * (1.0 + visits / CPUCT_BASE).ln())
            * (1.0 + params.cpuct_deviation * (self.deviation() / USUAL_DEVIATION - 1.0));
        let exploration = (cpuct * (visits + 0.5).sqrt()).max(1e-3);
        let (mut best, mut most) = (0, f32::MIN);
        for (place, it) in self.open_moves().enumerate() {
            let urgency = if it.begun() == 0.0 {
                if self.breadth * it.prior * self.results >= 1.0 {
                    return place;
                }
                first_play_urgency + exploration * it.prior
            } else {
                // A virtual loss: here, and only here, each visit in flight counts as lost.
                let value = it.value.utility * (it.total_weight() / it.begun());
                value + exploration * it.prior / (1.0 + it.begun())
            };
            if urgency > most {
                (best, most) = (place, urgency);
            }
        }
        best
    }

    fn find(&mut self, location: u16) -> Option<&mut Listed> {
        self.listed.iter_mut().find(|it| it.location == location)
    }

    /// Ends a visit to `location` that has `found` this, with its weight. `below` is what the move's node now makes
    /// the move worth, if the visit went through one.
    pub fn end_visit(
        &mut self,
        location: u16,
        (found, weight): (Value, f32),
        below: Option<Value>,
    ) {
        self.results += 1.0;
        self.squares += (found.utility - self.value.utility).powi(2);
        let Some(it) = self.find(location) else { return };
        it.in_flight -= 1;
        it.visits = it.visits.saturating_add(1);
        it.weight += (weight - it.weight) / it.visits as f32;
        it.value =
            below.unwrap_or_else(|| it.value + (found - it.value) * weight / it.total_weight());
    }

    /// The node's value: a mean over its moves and its own prediction, which is raised by
    /// `correction`. The better moves weigh more than their visits, as the others were only tried.
    pub fn revalue(&mut self, correction: f32, params: &Params) -> Value {
        let (mut visits, mut weighted, mut weights) = (0.0, Value::default(), f32::MIN_POSITIVE);
        for it in self.open_moves().filter(|it| it.visits > 0) {
            let (count, gain) = (it.total_weight(), it.value.utility - self.value.utility);
            let lead = params.value_weighting * gain * count.sqrt().sqrt();
            let weight = count * (1.0 + lead / (1.0 + lead.abs()));
            (visits, weighted, weights) =
                (visits + count, weighted + it.value * weight, weights + weight);
        }
        let (earlier_visits, earlier_value) = self.inherited;
        let mut own = self.predicted.raised_by(correction) * self.predicted_weight
            + earlier_value * earlier_visits;
        let mut own_weight = self.predicted_weight + earlier_visits;
        if let SecondOpinion::Given(value) = self.second_opinion {
            own = own + value * params.second_opinion_weight;
            own_weight += params.second_opinion_weight;
        }
        self.value = (own + weighted / weights * visits) / (own_weight + visits);
        self.value
    }

    /// The lower confidence bound of a move's utility.
    fn bound(&self, edge: &Edge, params: &Params) -> f32 {
        edge.value - params.lcb_errors * self.deviation() / (edge.visits.max(1) as f32).sqrt()
    }

    fn estimate_after(&self, edge: &Edge) -> Estimate {
        let listed = self.listed.iter().find(|it| it.location == edge.location && it.visits > 0);
        listed.map_or(self.value, |it| it.value).estimate()
    }
}

impl Edges for PuctEdges {
    /// A node has one parent, so on average it lists one tried move, and some room to spare.
    fn bytes(locations: usize) -> usize {
        Prediction::bytes(locations) + 4 * size_of::<Listed>()
    }

    fn reset(&mut self, _locations: usize) {
        *self = Self::default();
    }

    fn select(&mut self, params: &Params) -> Selection {
        match self.state {
            State::Unevaluated => {
                self.state = State::BeingEvaluated;
                return Selection::Leaf { is_revisit: false };
            }
            State::BeingEvaluated => return Selection::Collision,
            State::Open => {}
        }
        // A cycle has ended the game here.
        if self.listed.is_empty() && self.unlisted.is_none() {
            return Selection::Leaf { is_revisit: false };
        }
        if self.second_opinion == SecondOpinion::Wanted
            && self.results >= params.second_opinion_after
        {
            self.second_opinion = SecondOpinion::Asked;
            return Selection::Leaf { is_revisit: true };
        }
        if self.listed.last().is_none_or(|last| last.begun() > 0.0) {
            self.list_next(params);
        }
        let place = self.most_urgent(params);
        self.listed[place].in_flight += 1;
        Selection::Move(self.listed[place].edge())
    }

    fn cancel(&mut self, played: Option<u16>) {
        match played {
            Some(location) => self.find(location).into_iter().for_each(|it| it.in_flight -= 1),
            None if self.state == State::Open => self.second_opinion = SecondOpinion::Wanted,
            None => self.state = State::Unevaluated,
        }
    }

    fn allowed(&self) -> impl Iterator<Item = Edge> {
        self.open_moves().map(|it| it.edge())
    }

    fn links(&mut self) -> impl Iterator<Item = (u32, &mut Option<NodeId>)> {
        self.listed.iter_mut().map(|it| (it.visits, &mut it.child))
    }

    fn link(&mut self, location: u16) -> Option<&mut Option<NodeId>> {
        self.find(location).map(|it| &mut it.child)
    }

    /// Visits lag behind values. So of the well-tried moves, the one with the best lower confidence
    /// bound comes first.
    fn ranking(&self, params: &Params) -> Vec<Edge> {
        let mut edges = by_merit(self);
        let weight = |edge: &Edge| {
            self.listed
                .iter()
                .find(|it| it.location == edge.location)
                .map_or(0.0, Listed::total_weight)
        };
        let visited = edges.partition_point(|it| it.visits > 0);
        if self.open_moves().any(|it| it.weight != 1.0) {
            edges[..visited].sort_by_cached_key(|edge| Reverse(weight(edge).to_bits()));
        }
        let bound = |i: usize| self.bound(&edges[i], params);
        let tried = edges
            .iter()
            .take_while(|it| weight(it) > weight(&edges[0]) / params.lcb_visit_ratio)
            .count();
        let surest = (0..tried).rev().max_by(|&a, &b| bound(a).total_cmp(&bound(b)));
        edges[..=surest.unwrap_or(0)].rotate_right(1);
        edges
    }

    /// The bounds of the win rates are those of the utilities, all shifted alike so that the chosen
    /// move's lies as far below its win rate as it does below its utility.
    fn appraise(&self, edge: &Edge, chosen: &Edge, mover: Color, params: &Params) -> Appraisal {
        let win_rate = |edge| for_player(mover, self.estimate_after(edge).win_rate);
        let utility_bound = self.bound(edge, params);
        let shifted = utility_bound + (win_rate(chosen) - chosen.value);
        let win_rate_bound = shifted.min(win_rate(edge)).max(0.0);
        Appraisal { estimate: self.estimate_after(edge), win_rate_bound, utility_bound }
    }
}
