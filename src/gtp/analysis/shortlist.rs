//! Chooses the candidates whose figures can be shown.
//!
//! Sabaki's graph plots the highest win rate and score of any candidate, so one lucky playout
//! would read as a won game.

use kosumi::engine::{Candidate, Report};

/// Below this many visits a win rate is noise.
const FEWEST_VISITS: u64 = 20;
/// A move may look better than the best only if the best has at most this many times its visits.
const RIVAL_RATIO: u64 = 10;
/// How far above the best move's score lead another's must be to count as looking better.
const SCORE_SLACK: f32 = 1.0;

/// The best move and the others that were searched enough, best first. Barely visited moves come
/// in only to make up `min_moves`.
pub fn shortlist(report: &Report, min_moves: usize) -> Vec<&Candidate> {
    let Some((best, others)) = report.candidates.split_first() else { return Vec::new() };
    let is_sound = |other: &Candidate| {
        let looks_better =
            other.win_rate > best.win_rate || other.score_lead > best.score_lead + SCORE_SLACK;
        other.visits >= FEWEST_VISITS
            && (!looks_better || other.visits * RIVAL_RATIO >= best.visits)
    };
    let sound = 1 + others.iter().filter(|other| is_sound(other)).count();
    let mut missing = min_moves.saturating_sub(sound);
    let mut chosen = vec![best];
    for other in others {
        if is_sound(other) {
            chosen.push(other);
        } else if missing > 0 {
            missing -= 1;
            chosen.push(other);
        }
    }
    chosen
}
