//! The part of the board that a mistake is about, as text.

use std::ops::RangeInclusive;

use crate::board::{Color, Point};
use crate::review::Verdict;

/// The moves of the better line that are shown.
pub const SHOWN: usize = 5;
/// The lines shown around the marked points, and the most lines left out at an edge.
const MARGIN: usize = 2;

/// The position before the move, with that move as `#` and the better line numbered.
pub fn lines(verdict: &Verdict) -> Vec<String> {
    let line: Vec<_> = verdict.best_line.iter().take(SHOWN).map(|mv| mv.point()).collect();
    let (played, side) = (verdict.played.mv.point(), verdict.before.size().side());
    let focus: Vec<Point> = line[0].into_iter().chain(played).collect();
    let span = |axis: fn(Point) -> usize| -> RangeInclusive<usize> {
        let (low, high) =
            (focus.iter().map(|&it| axis(it)).min(), focus.iter().map(|&it| axis(it)).max());
        let (low, high) =
            (low.unwrap_or(0).saturating_sub(MARGIN + 1), high.unwrap_or(side) + MARGIN + 1);
        (if low <= MARGIN { 0 } else { low })..=(if high + MARGIN >= side - 1 {
            side - 1
        } else {
            high
        })
    };
    let mark = |point: Point| match (
        line.iter().position(|&it| it == Some(point)),
        verdict.before.color_at(point),
    ) {
        (_, Some(Color::Black)) => 'X',
        (_, Some(Color::White)) => 'O',
        _ if played == Some(point) => '#',
        (Some(place), _) => char::from(b'1' + place as u8),
        _ => '.',
    };
    let row_of = |of_column: &dyn Fn(usize) -> char| -> String {
        span(Point::column).flat_map(|column| [' ', of_column(column)]).collect()
    };
    let row = |row| format!("{:6}{}", row + 1, row_of(&|column| mark(Point::new(column, row))));
    std::iter::once(format!("      {}", row_of(&Point::column_letter)))
        .chain(span(Point::row).rev().map(row))
        .collect()
}
