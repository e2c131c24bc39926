//! A node's moves when a network evaluates: how it picks one, and what they add up to.
//!
//! Most nodes try a few of their hundreds of moves. So only those are listed, with the likeliest of
//! the rest as the last.

use super::bias::Shape;
use super::unlisted::Unlisted;
use crate::network::service::Prediction;
use crate::search::evaluator::{Edge, Edges, Selection, by_merit};
use crate::search::moves::Proposal;
use crate::search::params::Params;
use crate::search::tree::NodeId;

/// The deviation of the utilities below an ordinary node, and the visits that this guess is worth.
const USUAL_DEVIATION: f32 = 0.2;
const GUESSED_VISITS: f32 = 2.0;
/// The visits from which `cpuct` grows.
const CPUCT_BASE: f32 = 500.0;
/// The prior of a move that a kept root has tried, and may no longer choose.
const BARRED: f32 = -1.0;

struct Listed {
    edge: Edge,
    /// Visits that have begun and have no result yet.
    in_flight: u16,
}

impl Listed {
    fn new(location: u16, prior: f32) -> Self {
        Self { edge: Edge { location, visits: 0, value: 0.0, prior, child: None }, in_flight: 0 }
    }

    fn begun(&self) -> f32 {
        self.edge.visits as f32 + f32::from(self.in_flight)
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
    /// The mover's utility.
    Given(f32),
}

/// Utilities are the mover's.
#[derive(Default)]
pub struct PuctEdges {
    state: State,
    listed: Vec<Listed>,
    unlisted: Option<Unlisted>,
    pub shape: Option<Shape>,
    /// The network's utility for the node's own position.
    pub predicted: f32,
    pub second_opinion: SecondOpinion,
    /// The latest result of [`Self::revalue`].
    value: f32,
    /// The utilities that came back through the node, and their squared distances from its value.
    pub results: f32,
    squares: f32,
    /// If an earlier node for this position was recycled: its visits and its value.
    inherited: (f32, f32),
}

impl PuctEdges {
    /// Takes over what the move to this node knows from an earlier one.
    pub fn inherit(&mut self, via: &Edge) {
        self.inherited = (via.visits as f32, 1.0 - via.value);
    }

    pub fn open(&mut self, predicted: f32, shape: Option<Shape>, moves: Option<Unlisted>) {
        (self.state, self.predicted, self.shape, self.unlisted) =
            (State::Open, predicted, shape, moves);
        if self.results == 0.0 {
            self.value = predicted;
        }
    }

    /// Takes the priors of `moves` in place of the first ones. Tried moves keep their statistics.
    pub fn reconsider(&mut self, utility: f32, mut moves: Unlisted, params: &Params) {
        self.listed.retain(|it| it.begun() > 0.0 || it.edge.child.is_some());
        for Listed { edge, .. } in &mut self.listed {
            edge.prior = moves.take(edge.location, params);
        }
        (self.second_opinion, self.unlisted) = (SecondOpinion::Given(utility), Some(moves));
        self.list_next(params);
    }

    fn list_next(&mut self, params: &Params) {
        let next = self.unlisted.as_mut().and_then(|it| it.take_likeliest(params));
        self.listed.extend(next.map(|(location, prior)| Listed::new(location, prior)));
    }

    /// Allows exactly these moves. Those that were listed already keep their statistics.
    pub fn list_all(&mut self, moves: &[Proposal]) {
        self.listed.iter_mut().for_each(|it| it.edge.prior = BARRED);
        let known = self.listed.len();
        for &Proposal { location, prior, .. } in moves {
            match self.listed[..known].iter_mut().find(|it| it.edge.location == location) {
                Some(listed) => listed.edge.prior = prior,
                None => self.listed.push(Listed::new(location, prior)),
            }
        }
        self.listed.sort_by(|a, b| b.edge.prior.total_cmp(&a.edge.prior));
    }

    fn open_moves(&self) -> impl Iterator<Item = &Listed> {
        self.listed.iter().take_while(|it| it.edge.prior >= 0.0)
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
            (visits, tried_prior) = (visits + it.begun(), tried_prior + it.edge.prior);
        }
        let first_play_urgency = self.value - params.fpu_reduction * tried_prior.sqrt();
        let cpuct = (params.cpuct + params.cpuct_log * (1.0 + visits / CPUCT_BASE).ln())
            * (1.0 + params.cpuct_deviation * (self.deviation() / USUAL_DEVIATION - 1.0));
        let exploration = (cpuct * (visits + 0.5).sqrt()).max(1e-3);
        let (mut best, mut most) = (0, f32::MIN);
        for (place, it) in self.open_moves().enumerate() {
            let urgency = if it.begun() == 0.0 {
                first_play_urgency + exploration * it.edge.prior
            } else {
                // A virtual loss: here, and only here, each visit in flight counts as lost.
                let value = it.edge.value * (it.edge.visits as f32 / it.begun());
                value + exploration * it.edge.prior / (1.0 + it.begun())
            };
            if urgency > most {
                (best, most) = (place, urgency);
            }
        }
        best
    }

    fn find(&mut self, location: u16) -> Option<&mut Listed> {
        self.listed.iter_mut().find(|it| it.edge.location == location)
    }

    /// Ends a visit to `location` that found `utility`. `below` is what the move's node now makes the
    /// move worth, if the visit went through one.
    pub fn end_visit(&mut self, location: u16, utility: f32, below: Option<f32>) {
        self.results += 1.0;
        self.squares += (utility - self.value).powi(2);
        let Some(Listed { edge, in_flight }) = self.find(location) else { return };
        *in_flight -= 1;
        edge.visits = edge.visits.saturating_add(1);
        edge.value = below.unwrap_or(edge.value + (utility - edge.value) / edge.visits as f32);
    }

    /// The node's value: a mean over its moves and its own prediction, which is raised by
    /// `correction`. The better moves weigh more than their visits, as the others were only tried.
    pub fn revalue(&mut self, correction: f32, params: &Params) -> f32 {
        let (mut visits, mut weighted, mut weights) = (0.0, 0.0, f32::MIN_POSITIVE);
        for Listed { edge, .. } in self.open_moves().filter(|it| it.edge.visits > 0) {
            let count = edge.visits as f32;
            let lead = params.value_weighting * (edge.value - self.value) * count.sqrt().sqrt();
            let weight = count * (1.0 + lead / (1.0 + lead.abs()));
            (visits, weighted, weights) =
                (visits + count, weighted + weight * edge.value, weights + weight);
        }
        let (earlier_visits, earlier_value) = self.inherited;
        let mut own = self.predicted + correction + earlier_visits * earlier_value;
        let mut own_weight = 1.0 + earlier_visits;
        if let SecondOpinion::Given(utility) = self.second_opinion {
            own += params.second_opinion_weight * utility;
            own_weight += params.second_opinion_weight;
        }
        self.value = (own + visits * (weighted / weights)) / (own_weight + visits);
        self.value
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
        Selection::Move(self.listed[place].edge)
    }

    fn cancel(&mut self, played: Option<u16>) {
        match played {
            Some(location) => self.find(location).into_iter().for_each(|it| it.in_flight -= 1),
            None if self.state == State::Open => self.second_opinion = SecondOpinion::Wanted,
            None => self.state = State::Unevaluated,
        }
    }

    fn allowed(&self) -> impl Iterator<Item = Edge> {
        self.open_moves().map(|it| it.edge)
    }

    fn links(&mut self) -> impl Iterator<Item = (u32, &mut Option<NodeId>)> {
        self.listed.iter_mut().map(|it| (it.edge.visits, &mut it.edge.child))
    }

    fn link(&mut self, location: u16) -> Option<&mut Option<NodeId>> {
        self.find(location).map(|it| &mut it.edge.child)
    }

    /// Visits lag behind values. So of the well-tried moves, the one with the best lower confidence
    /// bound comes first.
    fn ranking(&self, params: &Params) -> Vec<Edge> {
        let mut edges = by_merit(self);
        let doubt = params.lcb_errors * self.deviation();
        let bound = |i: usize| edges[i].value - doubt / (edges[i].visits as f32).sqrt();
        let tried = edges.iter().take_while(|it| it.visits > edges[0].visits / 5).count();
        let surest = (0..tried).rev().max_by(|&a, &b| bound(a).total_cmp(&bound(b)));
        edges[..=surest.unwrap_or(0)].rotate_right(1);
        edges
    }
}
