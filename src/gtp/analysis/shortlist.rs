//! Chooses the candidates whose figures can be shown.
//!
//! Sabaki's graph plots the highest win rate and score of any candidate, so one lucky playout
//! would read as a won game.

use kosumi::engine::{Candidate, Report};

/// A move may look better than the best only if the best has at most this many times its visits.
const RIVAL_RATIO: u64 = 10;
/// How far above the best move's score lead another's must be to count as looking better.
const SCORE_SLACK: f32 = 1.0;

/// The searched moves, best first. The lucky ones come in only to make up `min_moves`.
pub fn shortlist(report: &Report, min_moves: usize) -> Vec<&Candidate> {
    let Some(best) = report.candidates.first() else { return Vec::new() };
    let is_lucky = |other: &Candidate| {
        let looks_better =
            other.win_rate > best.win_rate || other.score_lead > best.score_lead + SCORE_SLACK;
        looks_better && other.visits * RIVAL_RATIO < best.visits
    };
    let sound = report.candidates.iter().filter(|it| !is_lucky(it)).count();
    let mut spare = 0..min_moves.saturating_sub(sound);
    report.candidates.iter().filter(|it| !is_lucky(it) || spare.next().is_some()).collect()
}
