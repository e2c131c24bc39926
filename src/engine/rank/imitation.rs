//! Playing as a person of some rank would.
//!
//! The move is drawn from what the network expects such people to play, so its mistakes are theirs.
//! The strongest search a little instead. People's records say little of when to pass, so the
//! network's own judgement ends the game.

use std::time::Duration;

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::calibration::Manner;
use crate::board::{Bitboard, Move, Symmetry};
use crate::engine::outlook::Outlook;
use crate::network::service::{Evaluation, GameState, Worker};
use crate::playout::{Rng, Start};
use crate::search::{Limits, Report, Search, Task, Watcher};

/// Within this of the likeliest, as a logarithm, the network's own policy sees a move as worth
/// playing, or as called for.
const WORTHWHILE: f32 = 4.0;
const CALLED_FOR: f32 = 0.7;
/// The points that a pass may seem to lose, from the network's noise.
const NOISE: f32 = 2.0;
const LONGEST_SEARCH: Duration = Duration::from_millis(800);
/// It varies the games of the ranks that search.
const SEARCH_NOISE: f32 = 0.2;

/// A report whose first candidate is the move. `task` must have the built-in large network.
pub fn imitate(
    (search, task): (&mut Search, &Task),
    manner: Manner,
    must_capture: bool,
    watcher: &mut dyn Watcher,
) -> Option<Report> {
    let (game, color, rng) = (task.game, task.color, &mut Rng::seed_from_u64(task.seed));
    let (position, state) = (game.position(), GameState::of(game, color));
    let mut worker =
        search.service().worker(task.network?, game.size(), task.tuning.network_backend);
    let view = *game.size().symmetries().collect::<Vec<_>>().choose(rng)?;
    let (own, people) = worker.imitate(&state, view, manner.imitates)?;
    let mut report = Report::of_evaluation(&own, &state);
    let outlook = Outlook::new(position, &report);

    let permits = |mv| task.restrictions.iter().all(|rule| rule.permits(color, mv, 0));
    let sensible = Start::new(position, color).sensible_moves();
    let top = own.moves.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
    let stones = own.moves.iter().zip(&people).filter_map(|(&(mv, logit), &(_, human))| {
        let point = mv.point().filter(|&at| sensible.contains(at) && permits(mv))?;
        let choice = Choice { mv, logits: (logit, human), doubt: top - logit };
        game.makes_new_position(color, point).then_some(choice)
    });
    let mut choices: Vec<Choice> = stones.collect();

    let is_closing =
        outlook.open.count() <= game.size().side() || game.last_move() == Some(Move::Pass);
    if is_closing && permits(Move::Pass) {
        let useful = outlook.useful_points(game, color, must_capture);
        let must_go_on = must_capture && outlook.dead_stones_of(!color, position).any();
        let near_last: Bitboard = game.last_move().and_then(Move::point).into_iter().collect();
        let answers =
            (0..3).fold(near_last, |near, _| (near | near.neighbours()) & position.whole());
        let is_in = |set: Bitboard, it: &Choice| it.mv.point().is_some_and(|at| set.contains(at));
        if choices.iter().any(|it| is_in(useful, it) && it.doubt < WORTHWHILE) {
            choices.retain(|it| is_in(useful, it) || (is_in(answers, it) && it.doubt < CALLED_FOR));
        } else if must_go_on || cost_of_a_pass(&own, state, view, &mut worker) > NOISE {
            choices.sort_by(|a, b| a.doubt.total_cmp(&b.doubt));
            choices.truncate(1);
        } else {
            choices.clear();
        }
    } else if manner.visits.round() > 1.0 {
        let most_time = task.limits.most_time.map(|time| time.min(LONGEST_SEARCH));
        let limits = Limits { most_time, ..Limits::playouts(manner.visits.round() as u64) };
        let found = search.run(&Task { limits, noise: SEARCH_NOISE, threads: 1, ..*task }, watcher);
        if found.candidates[0].mv != Move::Pass {
            return Some(found);
        }
    }

    let weights = manner.weights(&choices.iter().map(|it| it.logits).collect::<Vec<_>>());
    let weighted: Vec<_> = choices.iter().map(|it| it.mv).zip(weights).collect();
    let chosen = weighted.choose_weighted(rng, |(_, weight)| *weight);
    report.candidates = vec![report.unsearched(chosen.map_or(Move::Pass, |(mv, _)| *mv))];
    Some(report)
}

struct Choice {
    mv: Move,
    /// The network's own, and people's.
    logits: (f32, f32),
    /// How far the network's own logit for it is below its highest.
    doubt: f32,
}

fn cost_of_a_pass(
    now: &Evaluation,
    mut state: GameState,
    view: Symmetry,
    worker: &mut Worker,
) -> f32 {
    state.advance(Move::Pass);
    now.outcome.margin + worker.evaluate(&state, view).outcome.margin
}
