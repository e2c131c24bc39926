//! Points and moves as SGF spells them.

use super::error::{Error, excerpt};
use super::tree::{Node, Property};
use crate::board::{Bitboard, Color, Move, Point, Size};

pub(super) fn point_text(point: Point, size: Size) -> String {
    let letter = |index: usize| char::from(b'a' + index as u8);
    [letter(point.column()), letter(size.height() - 1 - point.row())].iter().collect()
}

/// The point in this column and row from the top left, if the board has it.
pub(super) fn from_top_left(column: usize, row: usize, size: Size) -> Option<Point> {
    let row = (size.height() - 1).checked_sub(row)?;
    (column < size.width()).then(|| Point::new(column, row))
}

fn read_point(text: &str, size: Size) -> Option<Point> {
    let index = |letter: u8| letter.to_ascii_lowercase().checked_sub(b'a').map(usize::from);
    let letters: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let [column, row] = letters[..] else { return None };
    from_top_left(index(column)?, index(row)?, size)
}

fn not_a_point(property: &str, value: &str, size: Size) -> Error {
    Error::Point { property: property.to_owned(), value: excerpt(value), size }
}

fn is_pass(value: &str) -> bool {
    ["", "tt", "pass"].iter().any(|pass| value.trim().eq_ignore_ascii_case(pass))
}

/// Reads `B`, `W`, their full names, and the `1` and `2` of old files.
fn read_color(text: &str) -> Option<Color> {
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

    /// Whose turn `PL` says it is.
    pub fn player(&self) -> Option<Color> {
        self.values("PL").find_map(read_color)
    }

    pub fn has_move(&self) -> bool {
        self.move_properties().next().is_some()
    }

    /// Whether the node puts stones on the board without playing them.
    pub fn adds_stones(&self) -> bool {
        Color::BOTH
            .into_iter()
            .flat_map(|color| self.setup_properties(color))
            .any(|property| property.values.iter().any(|value| !value.trim().is_empty()))
    }

    /// The node's moves: one at most, in a well-formed file.
    pub fn moves(&self, size: Size) -> impl Iterator<Item = Result<(Color, Move), Error>> {
        self.move_properties().flat_map(move |property| {
            let color = if property.name == "B" { Color::Black } else { Color::White };
            property.values.iter().map(move |value| {
                if is_pass(value) {
                    return Ok((color, Move::Pass));
                }
                let point = read_point(value, size).map(|point| (color, point.into()));
                point.ok_or_else(|| not_a_point(&property.name, value, size))
            })
        })
    }

    /// The points that a property lists, singly or as rectangles such as `aa:cc`.
    pub fn points(&self, name: &str, size: Size) -> Result<Bitboard, Error> {
        points_of(self.properties.iter().filter(|property| property.name == name), size)
    }

    pub(super) fn setup_stones(&self, color: Color, size: Size) -> Result<Bitboard, Error> {
        points_of(self.setup_properties(color), size)
    }

    fn move_properties(&self) -> impl Iterator<Item = &Property> {
        let named = self.properties.iter().filter(|property| matches!(&*property.name, "B" | "W"));
        named.filter(|property| !self.is_fork_setup(property))
    }

    fn setup_properties(&self, color: Color) -> impl Iterator<Item = &Property> {
        let (played, added) = if color == Color::Black { ("B", "AB") } else { ("W", "AW") };
        let sets_up =
            move |it: &&Property| it.name == added || (it.name == played && self.is_fork_setup(it));
        self.properties.iter().filter(sets_up)
    }

    /// A game forked on OGS lists Black's stones in `B`, with only White's `AW` after them.
    fn is_fork_setup(&self, property: &Property) -> bool {
        let is_before_white = matches!(&self.properties[..], [black, white] if black.name == "B" && white.name == "AW");
        (property.values.len() > 1 || is_before_white)
            && !property.values.iter().any(|value| is_pass(value))
    }
}

fn points_of<'a>(
    properties: impl Iterator<Item = &'a Property>,
    size: Size,
) -> Result<Bitboard, Error> {
    let mut points = Bitboard::none();
    for Property { name, values } in properties {
        for value in values.iter().filter(|value| !value.trim().is_empty()) {
            let (first, second) = value.split_once(':').unwrap_or((value, value));
            let corners = read_point(first, size).zip(read_point(second, size));
            points |= rectangle(corners.ok_or_else(|| not_a_point(name, value, size))?);
        }
    }
    Ok(points)
}

fn rectangle((a, b): (Point, Point)) -> Bitboard {
    let columns = a.column().min(b.column())..=a.column().max(b.column());
    let bottom: Bitboard = columns.map(|column| Point::new(column, a.row().min(b.row()))).collect();
    (0..a.row().abs_diff(b.row())).fold(bottom, |rows, _| rows | rows.north())
}
