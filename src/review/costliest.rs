//! What a review comes to: the moves that cost most, and each phase's mean loss.

use super::{Review, Verdict};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Opening,
    MiddleGame,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::MiddleGame, Self::Endgame];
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

    /// On 19×19 the opening has 50 moves, and the endgame starts after move 150.
    pub fn lost_in(&self, phase: Phase, color: Color) -> Lost {
        let phase_of = |number: usize| match (number * 361).div_ceil(self.size.area()) {
            ..=50 => Phase::Opening,
            51..=150 => Phase::MiddleGame,
            _ => Phase::Endgame,
        };
        let is_meant =
            |it: &&Verdict| it.played.color == color && phase_of(it.played.number) == phase;
        let add = |sum: Lost, it: &Verdict| Lost {
            points: sum.points + it.loss.points,
            moves: sum.moves + 1,
        };
        self.verdicts.iter().filter(is_meant).fold(Lost::default(), add)
    }
}

/// The two players' best moves in one place are seldom on the very same point.
fn are_close(a: Move, b: Move) -> bool {
    let (Some(a), Some(b)) = (a.point(), b.point()) else { return a == b };
    a.column().abs_diff(b.column()).max(a.row().abs_diff(b.row())) <= 1
}
