//! A part of the board as text, with a line of play numbered.

use std::ops::RangeInclusive;

use kosumi::board::{Bitboard, Color, Move, Point};
use kosumi::rules::Position;

/// The most lines that are left out at an edge, and so shown after all.
const NEAR_AN_EDGE: usize = 2;

pub struct Excerpt<'a> {
    pub position: &'a Position,
    /// It shows these points and `margin` lines around them, or with none the whole board.
    pub focus: Bitboard,
    pub margin: usize,
    /// At most nine moves.
    pub line: &'a [Move],
    /// It is marked `#`.
    pub played: Option<Point>,
}

impl Excerpt<'_> {
    fn span(&self, axis: fn(Point) -> usize, length: usize) -> RangeInclusive<usize> {
        let (last, lines) = (length - 1, || self.focus.points().map(axis));
        let low = lines().min().unwrap_or(0).saturating_sub(self.margin);
        let high = lines().max().unwrap_or(last) + self.margin;
        (if low <= NEAR_AN_EDGE { 0 } else { low })..=(if high + NEAR_AN_EDGE >= last {
            last
        } else {
            high
        })
    }

    fn mark(&self, point: Point) -> char {
        match (self.line.iter().position(|&it| it == point.into()), self.position.color_at(point)) {
            (_, Some(Color::Black)) => 'X',
            (_, Some(Color::White)) => 'O',
            _ if self.played == Some(point) => '#',
            (Some(place), _) => char::from(b'1' + place as u8),
            _ => '.',
        }
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines_with(|point| self.mark(point))
    }

    pub fn lines_with(&self, mark: impl Fn(Point) -> char) -> Vec<String> {
        let size = self.position.size();
        let row_of = |of_column: &dyn Fn(usize) -> char| -> String {
            self.span(Point::column, size.width())
                .flat_map(|column| [' ', of_column(column)])
                .collect()
        };
        let row = |row| format!("{:6}{}", row + 1, row_of(&|column| mark(Point::new(column, row))));
        std::iter::once(format!("      {}", row_of(&Point::column_letter)))
            .chain(self.span(Point::row, size.height()).rev().map(row))
            .collect()
    }
}
