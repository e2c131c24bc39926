//! When to give up.

use crate::board::{ByColor, Move};
use crate::rules::Game;
use crate::search::Report;

/// The share of the board that must have been played, without a handicap and with one.
const UNDER_WAY: [f32; 2] = [0.35, 0.6];

/// The length of the game when each side last saw it as lost.
#[derive(Default)]
pub struct Despair(ByColor<Option<usize>>);

impl Despair {
    /// Only a game that is well under way, and lost twice running or beyond doubt, is resigned.
    pub fn should_resign(&mut self, game: &Game, report: &Report, below: f32) -> bool {
        let (turns, is_lost) = (game.turns().len(), report.win_rate < below);
        let despaired_at = std::mem::replace(&mut self.0[report.color], is_lost.then_some(turns));
        let stays_lost = despaired_at.is_some_and(|then| then + 2 == turns);
        let beyond_doubt =
            report.score_lead + 3.0 * report.score_deviation < -(game.size().side() as f32);
        let progress =
            turns.max(game.position().occupied().count()) as f32 / game.size().area() as f32;
        let under_way = progress >= UNDER_WAY[usize::from(game.handicap() > 0)];
        let ends_the_game =
            report.candidates[0].mv == Move::Pass && game.last_move() == Some(Move::Pass);
        let wins_as_it_stands = ends_the_game && game.count().winner() != Some(!report.color);
        is_lost && under_way && (stays_lost || beyond_doubt) && !wins_as_it_stands
    }
}
