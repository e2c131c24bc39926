//! What a review comes to: the moves that cost most, and each phase's mean loss.

use super::verdict::{Review, Verdict};
use crate::board::{Color, Move};

/// A point is still the same open matter if it is the better move again within this many moves.
const LONGEST_GAP: usize = 4;
/// Less is within the noise of any search.
const LEAST_POINTS: f32 = 0.5;

/// One move, or several in a row that missed the same point.
#[derive(Clone, Debug, PartialEq)]
pub struct Costly<'a> {
    /// The one that lost most.
    pub verdict: &'a Verdict,
    /// The numbers of the first and the last move that missed it.
    pub first: usize,
    pub last: usize,
}

/// Points lost, and in how many moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lost {
    pub points: f32,
    pub moves: usize,
}

impl Lost {
    pub fn mean(self) -> Option<f32> {
        (self.moves > 0).then(|| self.points / self.moves as f32)
    }
}

impl Review {
    /// Up to `most` of a player's moves, by the points that they lost. A point that the players
    /// leave for several moves stands once, for whoever lost most by it.
    pub fn costliest(&self, color: Color, most: usize) -> Vec<Costly<'_>> {
        let mut found: Vec<Costly> = Vec::new();
        for verdict in self.verdicts.iter().filter(|verdict| verdict.loss.points >= LEAST_POINTS) {
            let number = verdict.played.number;
            let is_the_same = |it: &&mut Costly| {
                number <= it.last + LONGEST_GAP
                    && are_close(it.verdict.best_line[0], verdict.best_line[0])
            };
            match found.iter_mut().rfind(is_the_same) {
                Some(same) if same.verdict.loss.points >= verdict.loss.points => same.last = number,
                Some(same) => (same.verdict, same.last) = (verdict, number),
                None => found.push(Costly { verdict, first: number, last: number }),
            }
        }
        found.retain(|it| it.verdict.played.color == color);
        found.sort_by(|a, b| b.verdict.loss.points.total_cmp(&a.verdict.loss.points));
        found.truncate(most);
        found
    }

    /// In the opening, the middle game and the endgame. On 19×19 the opening has 50 moves, and the
    /// endgame starts after move 150.
    pub fn lost_by_phase(&self, color: Color) -> [Lost; 3] {
        let mut phases = [Lost::default(); 3];
        for verdict in self.verdicts.iter().filter(|it| it.played.color == color) {
            let [opening, middle_game, endgame] = &mut phases;
            let lost = match (verdict.played.number * 361).div_ceil(self.size.area()) {
                ..=50 => opening,
                51..=150 => middle_game,
                _ => endgame,
            };
            lost.points += verdict.loss.points;
            lost.moves += 1;
        }
        phases
    }
}

/// The two players' best moves in one place are seldom on the very same point.
fn are_close(a: Move, b: Move) -> bool {
    let (Some(a), Some(b)) = (a.point(), b.point()) else { return a == b };
    a.column().abs_diff(b.column()).max(a.row().abs_diff(b.row())) <= 1
}
