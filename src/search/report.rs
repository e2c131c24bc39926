//! What a search is told while it runs, and what it tells.

use std::sync::Arc;
use std::time::Duration;

use crate::board::{Color, Move};
use crate::network::service::{Evaluation, GameState};

/// A move that the search looked at. Every figure is from the mover's side.
///
/// ```
/// # use kosumi::{Color, Engine, Game, Request, Settings};
/// # let mut engine = Engine::new(Game::default(), Settings::default());
/// # engine.settings.playouts = Some(200);
/// let best = &engine.analyse(&Request::new(Color::Black)).candidates[0];
/// println!("{}: {} visits, {:+.1} points", best.mv, best.visits, best.score_lead);
/// assert_eq!(best.variation[0], (best.mv, best.visits));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub mv: Move,
    pub visits: u64,
    /// From 0 to 1.
    pub win_rate: f32,
    /// The win rate less what is in doubt about it, from 0 to 1. Of the well-visited moves, a
    /// search with a network puts the one with the highest first.
    pub lower_bound: f32,
    /// What the search maximises: the win with a share for the score, from about 0 to 1.
    pub utility: f32,
    pub utility_lower_bound: f32,
    /// The share of the prior policy, from 0 to 1.
    pub prior: f32,
    /// In points, after komi.
    pub score_lead: f32,
    pub score_deviation: f32,
    /// The expected line, from `mv` on, with the visits of each of its moves.
    pub variation: Vec<(Move, u64)>,
    /// As in a [`Report`], after this move. They are empty unless they were asked for.
    pub ownership: Vec<f32>,
    pub ownership_deviation: Vec<f32>,
}

/// What a search has found. Every figure is from the side of `color`.
///
/// ```
/// # use kosumi::{Analysis, Color, Engine, Game, Request, Settings};
/// # let mut engine = Engine::new(Game::default(), Settings::default());
/// # engine.settings.playouts = Some(200);
/// let analysis: Analysis = engine.analyse(&Request::new(Color::Black));
/// for (point, owner) in engine.game.size().points().zip(&analysis.ownership) {
///     println!("{point} {owner:+.2}");
/// }
/// assert_eq!(analysis.visits, 200);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The player to move.
    pub color: Color,
    /// All simulations behind this report, those kept from earlier moves included.
    pub visits: u64,
    /// The simulations of this search alone.
    pub playouts: u64,
    pub elapsed: Duration,
    pub win_rate: f32,
    pub score_lead: f32,
    pub score_deviation: f32,
    /// Every visited move, best first. Never empty.
    pub candidates: Vec<Candidate>,
    /// From -1 (the opponent's) to 1 for each point, in the order of `Size::points`.
    pub ownership: Vec<f32>,
    pub ownership_deviation: Vec<f32>,
    /// What the network says of the position with no search, if that was asked for.
    pub root_evaluation: Option<Arc<Evaluation>>,
}

impl Candidate {
    /// A move that nothing is known of.
    pub fn blank(mv: Move) -> Self {
        Self {
            mv,
            visits: 0,
            win_rate: 0.5,
            lower_bound: 0.0,
            utility: 0.5,
            utility_lower_bound: 0.0,
            prior: 0.0,
            score_lead: 0.0,
            score_deviation: 0.0,
            variation: vec![(mv, 0)],
            ownership: Vec::new(),
            ownership_deviation: Vec::new(),
        }
    }
}

impl Report {
    /// An even game that nothing is known of. The caller must give it a candidate.
    pub fn blank(color: Color) -> Self {
        Self {
            color,
            visits: 0,
            playouts: 0,
            elapsed: Duration::ZERO,
            win_rate: 0.5,
            score_lead: 0.0,
            score_deviation: 0.0,
            candidates: Vec::new(),
            root_evaluation: None,
            ownership: Vec::new(),
            ownership_deviation: Vec::new(),
        }
    }

    /// What a network says with no search. The caller must give it a candidate.
    pub fn of_evaluation(evaluation: &Evaluation, state: &GameState) -> Self {
        let (outcome, area) = (evaluation.outcome, evaluation.ownership.len());
        Self {
            visits: 1,
            playouts: 1,
            win_rate: outcome.win_rate(state.smooth_komi()),
            score_lead: outcome.lead(state),
            score_deviation: outcome.deviation(area),
            ownership: evaluation.ownership.clone(),
            ownership_deviation: vec![0.0; area],
            ..Self::blank(state.to_move)
        }
    }

    /// Stands for a move that was chosen by rule, such as a final pass, with the position's figures.
    pub fn unsearched(&self, mv: Move) -> Candidate {
        let Self { win_rate, score_lead, score_deviation, .. } = *self;
        Candidate {
            win_rate,
            utility: win_rate,
            score_lead,
            score_deviation,
            ..Candidate::blank(mv)
        }
    }
}

/// Lets a caller follow and stop a search. `()` does neither.
pub trait Watcher {
    /// Asked about once a millisecond. The search ends early, with a result, once this is true.
    fn should_stop(&mut self) -> bool {
        false
    }

    /// How often to call [`Self::report`] while the search runs.
    fn interval(&self) -> Option<Duration> {
        None
    }

    fn report(&mut self, _report: &Report) {}

    /// The threads that the search should have from now on, in place of its task's.
    fn threads(&self) -> Option<usize> {
        None
    }
}

impl Watcher for () {}

/// Narrows the moves that one player may try in the first `depth` turns of the search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restriction {
    pub color: Color,
    pub moves: Vec<Move>,
    /// Whether `moves` are the only ones allowed, or the ones to avoid.
    pub allow: bool,
    pub depth: usize,
}

impl Restriction {
    /// Whether it lets `color` play `mv`, `depth` turns below the root.
    pub fn permits(&self, color: Color, mv: Move, depth: usize) -> bool {
        color != self.color || depth >= self.depth || self.moves.contains(&mv) == self.allow
    }
}
