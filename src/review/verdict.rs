//! What a review finds.

use crate::board::{Color, Move, Size};
use crate::rules::Position;
use crate::sgf::RecordedMove;

/// The most moves in a better line.
pub const LINE_LENGTH: usize = 8;

/// How the game stands, from Black's side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub win_rate: f32,
    pub lead: f32,
}

/// What a player gave up. A negative figure is a gain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loss {
    pub win_rate: f32,
    pub points: f32,
}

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
    /// Against the engine's choice. Never negative.
    pub loss: Loss,
    pub is_mistake: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub size: Size,
    pub start: Standing,
    pub verdicts: Vec<Verdict>,
    pub end: Position,
    /// The label of the network that judged it. There is none if playouts did.
    pub network: Option<String>,
}

impl Review {
    /// The standing before the first move and after each.
    pub fn standings(&self) -> impl Iterator<Item = Standing> {
        std::iter::once(self.start).chain(self.verdicts.iter().map(|verdict| verdict.after))
    }

    /// Up to `most` of a player's mistakes, the worst first. Losing the whole board weighs as
    /// much as losing a won game.
    pub fn worst_mistakes(&self, color: Color, most: usize) -> Vec<&Verdict> {
        let weight = |Verdict { loss, .. }: &Verdict| {
            loss.win_rate + loss.points / (2 * self.size.area()) as f32
        };
        let own = self.verdicts.iter().filter(|verdict| verdict.played.color == color);
        let mut mistakes: Vec<_> = own.filter(|verdict| verdict.is_mistake).collect();
        mistakes.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        mistakes.truncate(most);
        mistakes
    }
}
