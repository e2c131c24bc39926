//! Points and moves as SGF spells them.

use super::Error;
use super::error::excerpt;
use super::tree::Node;
use crate::board::{Bitboard, Color, Move, Point, Size};

pub(super) fn point_text(point: Point, size: Size) -> String {
    let letter = |index: usize| char::from(b'a' + index as u8);
    [letter(point.column()), letter(size.side() - 1 - point.row())].iter().collect()
}

fn read_point(text: &str, size: Size) -> Option<Point> {
    let index = |letter: u8| {
        let index = usize::from(letter.to_ascii_lowercase().checked_sub(b'a')?);
        (index < size.side()).then_some(index)
    };
    let letters: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let [column, row] = letters[..] else { return None };
    Some(Point::new(index(column)?, size.side() - 1 - index(row)?))
}

fn not_a_point(property: &str, value: &str, size: Size) -> Error {
    Error::Point { property: property.to_owned(), value: excerpt(value), side: size.side() }
}

/// Reads `B`, `W`, their full names, and the `1` and `2` of old files.
pub(super) fn read_color(text: &str) -> Option<Color> {
    match text.trim() {
        "1" => Some(Color::Black),
        "2" => Some(Color::White),
        name => name.parse().ok(),
    }
}

impl Node {
    pub fn set_move(&mut self, color: Color, mv: Move, size: Size) {
        let text = mv.point().map(|point| point_text(point, size));
        self.set(&color.letter().to_string(), [text.unwrap_or_default()]);
    }

    /// The node's moves: one at most, in a well-formed file.
    pub fn moves(&self, size: Size) -> impl Iterator<Item = Result<(Color, Move), Error>> {
        let named = self.properties.iter().filter(|property| matches!(&*property.name, "B" | "W"));
        named.flat_map(move |property| {
            let color = if property.name == "B" { Color::Black } else { Color::White };
            property.values.iter().map(move |value| {
                if ["", "tt", "pass"].iter().any(|pass| value.trim().eq_ignore_ascii_case(pass)) {
                    return Ok((color, Move::Pass));
                }
                let point = read_point(value, size).map(|point| (color, point.into()));
                point.ok_or_else(|| not_a_point(&property.name, value, size))
            })
        })
    }

    /// The points that a property lists, singly or as rectangles such as `aa:cc`.
    pub fn points(&self, name: &str, size: Size) -> Result<Bitboard, Error> {
        let mut points = Bitboard::none();
        for value in self.values(name).filter(|value| !value.trim().is_empty()) {
            let (first, second) = value.split_once(':').unwrap_or((value, value));
            let corners = read_point(first, size).zip(read_point(second, size));
            points |= rectangle(corners.ok_or_else(|| not_a_point(name, value, size))?);
        }
        Ok(points)
    }
}

fn rectangle((a, b): (Point, Point)) -> Bitboard {
    let columns = a.column().min(b.column())..=a.column().max(b.column());
    let bottom: Bitboard = columns.map(|column| Point::new(column, a.row().min(b.row()))).collect();
    (0..a.row().abs_diff(b.row())).fold(bottom, |rows, _| rows | rows.north())
}
