//! Positions for tests, drawn as text.

use super::{Game, Position, Rules};
use crate::board::{Bitboard, Color, Move, Point, Size};

/// A game with komi 6.5 and Black to move, from rows of `X` (Black), `O` and `.`, top row first.
/// Other characters, such as row numbers, are ignored.
pub fn diagram(text: &str) -> Game {
    let marks: Vec<char> = text.chars().filter(|mark| "XO.".contains(*mark)).collect();
    let size = match text.lines().filter(|line| line.contains(['X', 'O', '.'])).count() {
        rows if rows > 1 && marks.len().isqrt().pow(2) != marks.len() => {
            Size::rectangle(marks.len() / rows, rows)
        }
        _ => Size::new(marks.len().isqrt()),
    };
    let size = size.filter(|size| size.area() == marks.len()).expect("rows of one length");
    let stones = |wanted: char| {
        size.points().zip(&marks).filter(|(_, mark)| **mark == wanted).map(|(at, _)| at).collect()
    };
    let mut game = Game::new(size, 6.5, Rules::SIMPLE);
    game.set_up(Position::with_stones(size, stones('X'), stones('O')), Color::Black);
    game
}

pub fn at(name: &str) -> Point {
    name.parse().unwrap()
}

pub fn mv(name: &str) -> Move {
    name.parse().unwrap()
}

/// The set of the points named, such as `"A1 B2"`.
pub fn points(names: &str) -> Bitboard {
    names.split_whitespace().map(at).collect()
}
