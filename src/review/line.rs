//! A line of play on a real board.

use std::fmt;

use crate::board::{Color, Move};
use crate::rules::{Game, Position};

/// The most moves in one.
pub const LINE_LENGTH: usize = 8;

/// It prints as `Black C3, White D4`.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Never empty.
    pub turns: Vec<LineTurn>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineTurn {
    pub color: Color,
    pub mv: Move,
    pub after: Position,
}

impl Line {
    /// The turns of `game` from this one on.
    pub(super) fn of(game: &Game, first: usize) -> Self {
        let turns = game.turns()[first..].iter();
        let turns = turns.map(|it| LineTurn { color: it.color, mv: it.mv, after: it.position });
        Self { turns: turns.collect() }
    }

    pub fn moves(&self) -> Vec<Move> {
        self.turns.iter().map(|turn| turn.mv).collect()
    }

    pub fn end(&self) -> &Position {
        &self.turns[self.turns.len() - 1].after
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let turns = self.turns.iter().map(|it| format!("{} {}", it.color.name(), it.mv));
        f.write_str(&turns.collect::<Vec<_>>().join(", "))
    }
}

/// Whether two moves are at most this many lines apart. A pass is near only to a pass.
pub fn are_within(lines: usize, a: Move, b: Move) -> bool {
    let (Some(a), Some(b)) = (a.point(), b.point()) else { return a == b };
    a.column().abs_diff(b.column()).max(a.row().abs_diff(b.row())) <= lines
}
