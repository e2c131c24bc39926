//! Games against itself, with what each search found.

use rand::seq::IndexedRandom;
use rand::{Rng as _, SeedableRng};
use serde::{Deserialize, Serialize};

use kosumi::board::{LARGE, Move, Size};
use kosumi::engine::{Action, Engine, Evaluator, Purpose, Settings};
use kosumi::playout::Rng;
use kosumi::rules::{Game, Rules};
use kosumi::search::{Report, Situation};

/// How much of a position's target comes from the next position's, and so from the game's end.
const HINDSIGHT: f32 = 0.8;
/// The chance of a careless move, so that the policy also meets what careless play leaves behind.
const CARELESS: f64 = 0.04;

#[derive(Serialize, Deserialize)]
pub struct SearchedGame {
    size: Size,
    turns: Vec<SearchedTurn>,
}

#[derive(Serialize, Deserialize)]
struct SearchedTurn {
    played: String,
    visits: Vec<(String, u64)>,
    /// In hundredths, from Black's side, in the order of `Size::points`.
    ownership: Vec<i8>,
}

#[derive(Debug, thiserror::Error)]
#[error("a recorded game is not a legal game")]
pub struct IllegalGame;

/// A position, and what stronger play made of it.
pub struct Example {
    pub situation: Situation<LARGE>,
    /// The position before the last move, if there was one.
    pub before: Option<Situation<LARGE>>,
    pub visits: Vec<(Move, u64)>,
    /// From Black's side, in the order of `Size::points`.
    pub ownership: Vec<f32>,
}

#[derive(Clone, Copy)]
pub struct SelfPlay {
    pub size: Size,
    pub evaluator: Evaluator,
    pub playouts: u64,
}

impl SelfPlay {
    pub fn play(self, seed: u64) -> SearchedGame {
        let Self { size, evaluator, playouts } = self;
        let mut rng = Rng::seed_from_u64(seed);
        let settings = Settings {
            playouts: Some(playouts),
            seed: Some(rng.random()),
            resign: Some(0.0),
            evaluator: Some(evaluator),
            ..Settings::default()
        };
        let game = Game::new(size, 6.5, Rules::SIMPLE);
        let mut engine = Engine::new(game, settings);
        let opening = rng.random_range(2..=size.side());
        let mut turns = Vec::new();
        while !engine.game.is_over() && turns.len() < 2 * size.area() {
            let color = engine.game.to_move();
            let decision = engine.decide(color, Purpose::Turn, &[], &mut ());
            let Action::Play(best) = decision.action else { break };
            let varies = best != Move::Pass && (turns.len() < opening || rng.random_bool(CARELESS));
            let candidates = &decision.report.candidates;
            let drawn = candidates.choose_weighted(&mut rng, |it| (it.visits as f32).sqrt()).ok();
            let mv = drawn
                .filter(|drawn| varies && drawn.mv != Move::Pass)
                .map_or(best, |drawn| drawn.mv);
            if engine.game.play(color, mv).is_err() {
                break;
            }
            turns.push(SearchedTurn::new(mv, &decision.report));
            // Moving the komi keeps the game close, and so every search in earnest.
            if (decision.report.win_rate - 0.5).abs() > 0.3 {
                let black_lead = color.sign() * decision.report.score_lead;
                engine.game.set_komi(engine.game.komi() + f64::from((black_lead * 0.5).round()));
            }
            // The clean-up teaches nothing.
            if decision.report.ownership.iter().filter(|owner| owner.abs() < 0.8).count() < 3 {
                break;
            }
        }
        SearchedGame { size, turns }
    }
}

impl SearchedTurn {
    fn new(played: Move, report: &Report) -> Self {
        let sign = report.color.sign();
        let looked_at = report.candidates.iter().filter(|it| it.visits * 500 > report.visits);
        Self {
            played: played.to_string(),
            visits: looked_at.map(|it| (it.mv.to_string(), it.visits)).collect(),
            ownership: report
                .ownership
                .iter()
                .map(|owner| (sign * owner * 100.0).round() as i8)
                .collect(),
        }
    }
}

impl SearchedGame {
    pub fn examples(&self) -> Result<Vec<Example>, IllegalGame> {
        let size = self.size;
        let mut game = Game::new(size, 0.0, Rules::SIMPLE);
        let mut examples: Vec<Example> = Vec::new();
        for turn in &self.turns {
            let color = game.to_move();
            let visits = turn.visits.iter().map(|(mv, visits)| Some((mv.parse().ok()?, *visits)));
            if turn.ownership.len() != size.area() {
                return Err(IllegalGame);
            }
            examples.push(Example {
                situation: Situation::of(&game, color),
                before: examples.last().map(|example| example.situation),
                visits: visits.collect::<Option<_>>().ok_or(IllegalGame)?,
                ownership: turn.ownership.iter().map(|&owner| f32::from(owner) / 100.0).collect(),
            });
            game.play(color, turn.played.parse().map_err(|_| IllegalGame)?)
                .map_err(|_| IllegalGame)?;
        }
        for later in (1..examples.len()).rev() {
            let ([.., earlier], [next, ..]) = examples.split_at_mut(later) else { continue };
            // What followed a move that the search did not choose says little about its position.
            let turn = &self.turns[later - 1];
            if turn.visits.first().is_some_and(|(best, _)| *best == turn.played) {
                for (owner, next) in earlier.ownership.iter_mut().zip(&next.ownership) {
                    *owner += HINDSIGHT * (next - *owner);
                }
            }
        }
        Ok(examples)
    }
}
