//! A listed move, with all that is known of it.

use super::line::Line;
use super::stake::Stake;
use super::standing::Loss;
use crate::board::Move;
use crate::engine::Rank;
use crate::rules::Position;
use crate::sgf::RecordedMove;

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// That of its verdict.
    pub place: usize,
    pub played: RecordedMove,
    pub before: Position,
    pub loss: Loss,
    /// The move played, and what goes wrong after it.
    pub refutation: Line,
    /// One to three better moves. The first is the suggestion.
    pub choices: Vec<Choice>,
    pub stake: Option<Stake>,
    /// The numbers of the player's other moves that missed the suggested point.
    pub repeats: Vec<usize>,
    /// Whether it lost the lead for good.
    pub is_turning_point: bool,
    /// Whether a player a few ranks higher is likelier to find a good move than to play this one.
    pub is_avoidable: bool,
    /// That player's rank, if the mover's is known.
    pub higher_rank: Option<Rank>,
    /// For a quiz, if one was asked for: those of every legal move.
    pub prices: Vec<Price>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// It starts with the move.
    pub line: Line,
    /// In points, against the best move.
    pub cost: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub mv: Move,
    pub cost: f32,
    /// If not, it is only a first impression.
    pub is_searched: bool,
}

impl Choice {
    pub fn mv(&self) -> Move {
        self.line.turns[0].mv
    }
}

impl Mistake {
    pub fn suggestion(&self) -> &Choice {
        &self.choices[0]
    }

    /// Whether a move with this cost is a good answer.
    pub fn is_solved_by(&self, cost: f32) -> bool {
        cost <= tolerance(self.loss.points)
    }
}

/// What a good move may cost, where the move played lost these points.
pub fn tolerance(lost: f32) -> f32 {
    (0.15 * lost).clamp(1.0, 3.0).min(0.4 * lost)
}
