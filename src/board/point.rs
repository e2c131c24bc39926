use std::fmt;
use std::str::FromStr;

/// Column letters skip `I`.
const COLUMNS: &[u8] = b"ABCDEFGHJKLMNOPQRST";

/// Text that does not name what was asked for.
///
/// ```
/// # use kosumi::*;
/// assert_eq!("I5".parse::<Point>(), Err(ParseError::Point));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    #[error("a colour is black, white, b or w")]
    Color,
    #[error("a point is a column letter other than I and a row number, from A1 to T19")]
    Point,
    #[error("a board size is a whole number from 2 to 19, or two such as 9x13")]
    Size,
}

/// An intersection, counted from zero at the bottom left: `A1` is column 0, row 0.
///
/// ```
/// assert_eq!("q16".parse::<kosumi::Point>()?.to_string(), "Q16");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    row: u8,
    column: u8,
}

impl Point {
    /// Both coordinates must be below 19.
    #[inline]
    pub const fn new(column: usize, row: usize) -> Self {
        debug_assert!(column < COLUMNS.len() && row < COLUMNS.len());
        Self { row: row as u8, column: column as u8 }
    }

    /// From the left. The letters skip `I`.
    ///
    /// ```
    /// assert_eq!("J3".parse::<kosumi::Point>()?.column(), 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn column(self) -> usize {
        self.column as usize
    }

    /// From the bottom.
    ///
    /// ```
    /// assert_eq!("J3".parse::<kosumi::Point>()?.row(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn row(self) -> usize {
        self.row as usize
    }

    pub const fn column_letter(column: usize) -> char {
        COLUMNS[column] as char
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", Self::column_letter(self.column()), self.row + 1))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Point {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (letter, digits) = text.as_bytes().split_first().ok_or(ParseError::Point)?;
        let column = COLUMNS.iter().position(|known| known.eq_ignore_ascii_case(letter));
        match column {
            Some(column) if digits.iter().all(u8::is_ascii_digit) => match text[1..].parse() {
                Ok(row @ 1..=19usize) => Ok(Self::new(column, row - 1)),
                _ => Err(ParseError::Point),
            },
            _ => Err(ParseError::Point),
        }
    }
}

/// A turn: a stone or a pass. Resigning is not a move.
///
/// ```
/// # use kosumi::*;
/// assert_eq!("pass".parse(), Ok(Move::Pass));
/// assert_eq!("C3".parse(), Ok(Move::Place("C3".parse()?)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Place(Point),
    Pass,
}

impl Move {
    /// Where the stone goes.
    ///
    /// ```
    /// assert_eq!(kosumi::Move::Pass.point(), None);
    /// ```
    #[inline]
    pub const fn point(self) -> Option<Point> {
        match self {
            Self::Place(point) => Some(point),
            Self::Pass => None,
        }
    }
}

impl From<Point> for Move {
    fn from(point: Point) -> Self {
        Self::Place(point)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(point) => point.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.eq_ignore_ascii_case("pass") {
            Ok(Self::Pass)
        } else {
            text.parse().map(Self::Place)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;

    #[test]
    fn every_point_reads_back_in_either_case() {
        for point in Size::MAX.points() {
            assert_eq!(point.to_string().parse(), Ok(point));
            assert_eq!(point.to_string().to_lowercase().parse(), Ok(point));
        }
        assert_eq!("J1".parse(), Ok(Point::new(8, 0)));
    }

    #[test]
    fn what_is_not_a_point_is_refused() {
        for text in ["", "A", "I5", "A0", "A20", "U1", "A+1", "é5", "5A", "A99999999999999999999"]
        {
            assert_eq!(text.parse::<Point>(), Err(ParseError::Point), "{text}");
        }
    }
}
