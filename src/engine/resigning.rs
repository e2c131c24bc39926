//! When to give up.

use super::profile::Profile;
use super::rank::Rank;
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
    pub fn should_resign(&mut self, game: &Game, report: &Report, profile: &Profile) -> bool {
        let turns = game.turns().len();
        let progress =
            turns.max(game.position().occupied().count()) as f32 / game.size().area() as f32;
        let is_lost = report.win_rate < profile.resign_below
            && profile
                .rank
                .is_none_or(|rank| -report.score_lead > beyond_hope(rank, game, progress));
        let despaired_at = std::mem::replace(&mut self.0[report.color], is_lost.then_some(turns));
        let stays_lost = despaired_at.is_some_and(|then| then + 2 == turns);
        let beyond_doubt =
            report.score_lead + 3.0 * report.score_deviation < -(game.size().side() as f32);
        let under_way = progress >= UNDER_WAY[usize::from(game.handicap() > 0)];
        let ends_the_game =
            report.candidates[0].mv == Move::Pass && game.last_move() == Some(Move::Pass);
        let wins_as_it_stands = ends_the_game && game.count().winner() != Some(!report.color);
        is_lost && under_way && (stays_lost || beyond_doubt) && !wins_as_it_stands
    }
}

/// The points that players of this rank no longer make up, this far into a game. The network's win
/// rate is that between strong players, who blunder far less.
fn beyond_hope(rank: Rank, game: &Game, progress: f32) -> f32 {
    let in_the_middle_game = 55.0 - 4.0 * rank.stones().min(0.0);
    let still_to_come = (1.0 - progress).clamp(0.25, 1.0) * 2.0;
    in_the_middle_game * still_to_come * game.size().side() as f32 / 19.0
}
