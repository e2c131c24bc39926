//! What a review finds.

use super::mistake::Mistake;
use super::standing::{Loss, Standing};
use super::strength::RankEvidence;
use crate::board::{ByColor, Color, Move, Size};
use crate::rules::Position;
use crate::sgf::RecordedMove;

/// The verdict on one move.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub played: RecordedMove,
    pub before: Position,
    /// There, from -1 for White to 1 for Black, in reading order.
    pub ownership: Vec<f32>,
    pub after: Standing,
    /// The engine's choice, and the play that it expects to follow. Never empty.
    pub best_line: Vec<Move>,
    /// Against the best move. Never negative.
    pub loss: Loss,
    /// Whether the loss is large enough, and has survived a second look.
    pub is_mistake: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub size: Size,
    pub start: Standing,
    pub verdicts: Vec<Verdict>,
    pub end: Position,
    pub end_ownership: Vec<f32>,
    /// The listed moves of both sides, in the order that every output keeps.
    pub mistakes: Vec<Mistake>,
    pub ranks: ByColor<RankEvidence>,
    /// The label of the network that judged it. There is none if playouts did.
    pub network: Option<String>,
}

impl Review {
    /// The standing before the first move and after each.
    pub fn standings(&self) -> impl Iterator<Item = Standing> {
        std::iter::once(self.start).chain(self.verdicts.iter().map(|verdict| verdict.after))
    }

    pub fn mistakes_of(&self, color: Color) -> impl Iterator<Item = &Mistake> {
        self.mistakes.iter().filter(move |it| it.played.color == color)
    }
}
