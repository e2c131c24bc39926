//! Evaluating with a network, and choosing moves by PUCT, as AlphaZero and KataGo do.

mod bias;
mod cycles;
mod edges;
mod ending;
#[cfg(test)]
mod tests;
mod unlisted;
mod value;

use std::sync::Arc;

pub use edges::PuctEdges;

use super::edges::Edge;
use super::evaluator::Evaluator;
use super::facts::bounded;
use super::moves::Proposal;
use super::params::Params;
use super::root::Root;
use super::simulation::{Leaves, Path, Simulator};
use super::tally::Estimate;
use super::task::Task;
use super::totals::{Finding, OwnershipSums};
use super::tree::Tree;
use super::utility::{Utility, for_player};
use crate::board::{Bitboard, Color, Move, Symmetry, to_location, to_move};
use crate::network::service::{GameState, Knowledge, Opinion, Prediction, Predictor, RootLook};
use crate::playout::Rng;
use crate::rules::Button;
use bias::{Biases, Shape};
use cycles::Trail;
use edges::SecondOpinion;
use unlisted::Unlisted;
use value::Value;

/// A line that is this long is going round a cycle, or is of no more use.
const LONGEST_LINE: usize = 200;
/// Leaves that still lack their results mislead a small tree, so a batch grows by one for each this
/// many visits.
const VISITS_PER_BATCH: usize = 16;
/// Seeing the root from all sides is worth about this many visits.
const WORTH_OF_ALL_VIEWS: u64 = 81;

pub struct Puct<'a, const N: usize> {
    root: &'a Root<'a, N>,
    state: GameState<N>,
    params: &'a Params,
    predictor: Predictor<'a>,
    biases: Biases,
    /// The weight of a move for each number of steps in a [`Prediction`].
    weights: [f32; 256],
    trail: Trail<N>,
    first_look: Option<Arc<Prediction>>,
    weighs_by_error: bool,
}

/// The position at the end of a path.
struct Leaf<const N: usize> {
    path: Path,
    state: GameState<N>,
    /// The captures that would repeat a position.
    barred: Bitboard<N>,
    /// Whether a cycle has ended the game with no result.
    is_void: bool,
}

/// A leaf's evaluation on its way up the tree.
pub struct Visit {
    /// There is none of a game that was counted: its ownership would show dead stones as alive.
    prediction: Option<(Color, Arc<Prediction>)>,
    /// What the leaf's own node needs.
    predicted: Value,
    /// What it counts for beside other evaluations.
    weight: f32,
    shape: Option<Shape>,
    moves: Option<Unlisted>,
    /// These two are for the player to move in the node that it has last passed.
    found: Value,
    node_value: Option<Value>,
}

impl<const N: usize> Finding<N> for Visit {
    fn add_to(&self, ownership: &mut OwnershipSums<N>) {
        if let Some((color, prediction)) = &self.prediction {
            ownership.add_prediction(*color, &prediction.ownership);
        }
    }
}

impl<'a, const N: usize> Puct<'a, N> {
    pub fn new(root: &'a Root<'a, N>, predictor: Predictor<'a>) -> Self {
        let (task, params) = (root.task, root.task.params());
        let weight = |steps| (Prediction::logit(steps as u8) * params.policy_sharpness).exp();
        Self {
            root,
            state: task.state(),
            params,
            predictor,
            biases: Biases::new(),
            weights: std::array::from_fn(weight),
            trail: Trail::new(root),
            first_look: None,
            weighs_by_error: params.usual_error > 0.0
                && task.network.is_some_and(|it| Knowledge::of(it).errors),
        }
    }

    /// With as much care as takes a small part of the search.
    fn look_at_root(&mut self) -> Arc<Prediction> {
        let Task { limits, tuning, network, root_evaluation_by, threads, .. } = self.root.task;
        let is_long =
            limits.has_room_for(self.params.second_opinion_after as u64, Opinion::SECOND_TAKES);
        let look = RootLook {
            opinion: if is_long { Opinion::Second } else { Opinion::First },
            affords_all_views: &|time| limits.has_room_for(WORTH_OF_ALL_VIEWS, time),
            needs_evaluation: root_evaluation_by == network,
            threads: *threads,
            host: &tuning.host,
        };
        let (prediction, evaluation) = self.predictor.predict_root(&self.state, &look);
        if let Some(evaluation) = evaluation.filter(|_| look.needs_evaluation) {
            self.root.evaluation.get_or_init(|| Arc::new(evaluation));
        }
        self.within_facts(prediction, self.state.to_move, None)
    }

    fn within_facts(
        &self,
        prediction: Arc<Prediction>,
        to_move: Color,
        first: Option<Move>,
    ) -> Arc<Prediction> {
        match self.root.task.facts {
            [] => prediction,
            facts => {
                Arc::new(bounded::<N>(&prediction, to_move, facts, (self.state.to_move, first)))
            }
        }
    }

    fn leaf(&mut self, path: Path) -> Leaf<N> {
        let mut state = self.state;
        self.trail.back_to_root();
        for &location in &path.line {
            self.trail.advance(&mut state, to_move::<N>(location));
        }
        Leaf { barred: self.trail.barred(&state), is_void: self.trail.is_void(&state), path, state }
    }

    fn correction(&self, shape: Option<Shape>) -> f32 {
        shape.map_or(0.0, |shape| self.params.bias_correction * self.biases.of(shape))
    }

    /// A pass that wins is as likely as any move.
    fn promoted(state: &GameState<N>) -> Option<u16> {
        ending::win_by_passing(state).map(|_| to_location::<N>(Move::Pass))
    }

    /// A position that the network is sure of counts for more, and so is searched less.
    fn weight(
        &self,
        prediction: Option<&Prediction>,
        estimate: &Estimate,
        utility: &Utility,
    ) -> f32 {
        let Params { usual_error, most_weight, .. } = *self.params;
        if !self.weighs_by_error {
            return 1.0;
        }
        let error = prediction
            .map_or(0.0, |it| it.value_error / 2.0 + it.score_error * utility.per_point(estimate));
        usual_error / (error.min(1.0) + usual_error / most_weight)
    }

    /// With no prediction, the game is over and has been counted.
    fn visit(
        &self,
        state: &GameState<N>,
        prediction: Option<Arc<Prediction>>,
        estimate: Estimate,
        utility: &Utility,
    ) -> Visit {
        let weight = self.weight(prediction.as_deref(), &estimate, utility);
        let prediction = prediction.map(|it| (state.to_move, it));
        let predicted = Value::new(for_player(state.to_move, utility.of(&estimate)), &estimate);
        let shape = Shape::of(state, self.params.shape_moves as usize);
        let found = predicted.raised_by(self.correction(shape));
        Visit { prediction, predicted, weight, shape, moves: None, found, node_value: None }
    }

    fn finish(
        &self,
        leaf: Leaf<N>,
        prediction: Arc<Prediction>,
        utility: &Utility,
    ) -> (Path, Visit) {
        let Leaf { path, state, barred, .. } = leaf;
        let first = path.line.first().map(|&location| to_move::<N>(location));
        let prediction = self.within_facts(prediction, state.to_move, first);
        let is_free = !barred.any() && self.root.task.restrictions.is_empty();
        let is_allowed = |location| {
            is_free
                || to_move::<N>(location).point().is_none_or(|point| !barred.contains(point))
                    && self.root.permits(location, path.line.len())
        };
        let special = (Self::promoted(&state), to_location::<N>(Move::Pass));
        let moves =
            Some(Unlisted::new(Arc::clone(&prediction), &self.weights, special, is_allowed));
        let estimate = ending::estimate(&prediction.outcome, &state);
        (path, Visit { moves, ..self.visit(&state, Some(prediction), estimate, utility) })
    }
}

impl<const N: usize> Evaluator<N> for Puct<'_, N> {
    fn fork(&self) -> Self {
        Self::new(self.root, self.predictor.fork())
    }

    fn choose_utility(&mut self, kept: Option<&PuctEdges>, _rng: &mut Rng) -> Utility {
        let prediction = self.look_at_root();
        let predicted = ending::estimate(&prediction.outcome, &self.state).margin;
        let (searched, weight) = kept.map(PuctEdges::value).unwrap_or_default();
        self.first_look = Some(prediction);
        Utility {
            komi: self.root.komi,
            score_share: self.params.network_score_share,
            centre: (weight * searched.estimate().margin + predicted) / (weight + 1.0),
            spread: self.state.position.size().side() as f32,
        }
    }

    fn open_root(
        &mut self,
        edges: &mut PuctEdges,
        _tree: &Tree<PuctEdges>,
        utility: &Utility,
        view: Symmetry,
        rng: &mut Rng,
    ) -> Option<Visit> {
        let prediction = self.first_look.take().unwrap_or_else(|| self.look_at_root());
        self.trail.back_to_root();
        let state = &self.state;
        let barred = self.root.barred(view) - self.trail.voiding_moves(state);
        let urgent = self.root.task.facts.iter().map(|it| it.urgent_moves(state.to_move));
        let urgent = urgent.fold(Bitboard::none(), |all, it| all | it);
        let promoted = Self::promoted(state);
        let propose = |(location, steps)| {
            let mv = to_move::<N>(location);
            let is_promoted =
                promoted == Some(location) || mv.point().is_some_and(|at| urgent.contains(at));
            let logit = if is_promoted { 0.0 } else { Prediction::logit(steps) };
            (mv.point().is_none_or(|point| !barred.contains(point)))
                .then(|| Proposal::new::<N>(mv, logit * self.params.policy_sharpness))
        };
        let mut moves = prediction.moves().filter_map(propose).collect();
        self.root.settle(&mut moves, rng);
        let estimate = ending::estimate(&prediction.outcome, state);
        let visit = self.visit(state, Some(prediction), estimate, utility);
        edges.open((visit.predicted, visit.weight), visit.shape, None);
        edges.list_all(&moves);
        let Task { is_broad, root_temperature, .. } = *self.root.task;
        // A temperature flattens the priors, which must not leave fewer moves above the mark.
        edges.breadth = if is_broad { root_temperature } else { 0.0 };
        edges.second_opinion = SecondOpinion::Unwanted;
        Some(visit)
    }

    fn evaluate(&mut self, leaves: &mut Leaves<N, Self>, _rng: &mut Rng) {
        let (mut paths, mut finished) = (Vec::new(), Vec::new());
        let (mut unknown, mut answers) = (Vec::<Leaf<N>>::new(), Vec::new());
        let (utility, mut visits) = (leaves.utility(), 0);
        loop {
            let most = self.predictor.best_batch().min(1 + visits / VISITS_PER_BATCH);
            leaves.take(self, most, &mut paths);
            if paths.is_empty() {
                return;
            }
            visits += paths.len();
            for path in paths.drain(..) {
                let leaf = self.leaf(path);
                let void = leaf.is_void.then(|| ending::no_result(&leaf.state));
                match void.or_else(|| ending::final_count(&leaf.state)) {
                    Some(count) => {
                        finished.push((leaf.path, self.visit(&leaf.state, None, count, utility)))
                    }
                    None => unknown.push(leaf),
                }
            }
            let questions = unknown.iter().map(|Leaf { path, state, .. }| {
                (state, if path.is_revisit { Opinion::Second } else { Opinion::First })
            });
            self.predictor.predict(questions, &mut || leaves.must_stop(), &mut answers);
            for (leaf, answer) in unknown.drain(..).zip(answers.drain(..)) {
                match answer {
                    Some(prediction) => finished.push(self.finish(leaf, prediction, utility)),
                    None => leaves.cancel(leaf.path),
                }
            }
            // The order in which results go up must not depend on what the cache had.
            finished.sort_by(|(a, _), (b, _)| a.line.cmp(&b.line));
            leaves.finish(self, &mut finished);
            leaves.check_in();
        }
    }
}

impl<const N: usize> Simulator<N> for Puct<'_, N> {
    type Edges = PuctEdges;
    type Finding = Visit;

    fn is_final(&self, line: &[u16]) -> bool {
        let pass = to_location::<N>(Move::Pass);
        match *line {
            [only] => only == pass && self.state.passes > 0,
            [ref before @ .., one, two] => {
                let is_button_gone = || self.state.button != Button::Free || before.contains(&pass);
                (one == pass && two == pass && is_button_gone()) || line.len() == LONGEST_LINE
            }
            [] => false,
        }
    }

    fn deserves_node(&self, _edge: &Edge) -> bool {
        true
    }

    /// The node gets its moves only when its evaluation comes back.
    fn expand(&mut self, line: &[u16], parent: &PuctEdges, edges: &mut PuctEdges) {
        edges.inherit(parent, line[line.len() - 1]);
        if self.predictor.has_second_opinion() {
            edges.second_opinion = SecondOpinion::Wanted;
        }
    }

    fn back_up(&mut self, edges: &mut PuctEdges, _: Color, played: Option<u16>, visit: &mut Visit) {
        match played {
            None => match visit.moves.take() {
                Some(moves) if edges.second_opinion == SecondOpinion::Asked => {
                    edges.reconsider(visit.predicted, moves, self.params);
                }
                moves => edges.open((visit.predicted, visit.weight), visit.shape, moves),
            },
            Some(location) => {
                visit.found = visit.found.for_opponent();
                if let Some(shape) = edges.shape {
                    let error = visit.found.utility - edges.predicted.utility;
                    self.biases.learn(shape, error, edges.results + 1.0);
                }
                edges.end_visit(
                    location,
                    (visit.found, visit.weight),
                    visit.node_value.map(Value::for_opponent),
                );
            }
        }
        visit.node_value = Some(edges.revalue(self.correction(edges.shape), self.params));
    }
}
