use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{ParseError, Point};

/// A board's width and height, each from 2 to 19. Sizes are ordered by their longer sides.
///
/// ```
/// # use kosumi::*;
/// assert_eq!("19".parse(), Ok(Size::MAX));
/// assert_eq!(Size::NINE.to_string(), "9");
/// assert_eq!("9x13".parse().ok(), Size::rectangle(9, 13));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    pub const NINE: Self = Self { width: 9, height: 9 };
    pub const MAX: Self = Self { width: 19, height: 19 };

    /// A square, or `None` unless `side` is from 2 to 19.
    ///
    /// ```
    /// # use kosumi::*;
    /// assert_eq!(Size::new(9), Some(Size::NINE));
    /// assert_eq!(Size::new(25), None);
    /// ```
    pub const fn new(side: usize) -> Option<Self> {
        Self::rectangle(side, side)
    }

    /// `None` unless both are from 2 to 19.
    ///
    /// ```
    /// let tall = kosumi::Size::rectangle(9, 13).unwrap();
    /// assert_eq!((tall.width(), tall.height(), tall.side()), (9, 13, 13));
    /// assert_eq!(tall.to_string(), "9:13");
    /// ```
    pub const fn rectangle(width: usize, height: usize) -> Option<Self> {
        match (width, height) {
            (2..=19, 2..=19) => Some(Self { width: width as u8, height: height as u8 }),
            _ => None,
        }
    }

    /// The points in one row.
    #[inline]
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The points in one column.
    #[inline]
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The side of a square board, or the longer one of a rectangle.
    ///
    /// ```
    /// assert_eq!(kosumi::Size::MAX.side(), 19);
    /// ```
    #[inline]
    pub const fn side(self) -> usize {
        if self.width > self.height { self.width() } else { self.height() }
    }

    /// For people to read, such as `9×13`.
    pub fn dimensions(self) -> String {
        format!("{}×{}", self.width, self.height)
    }

    pub const fn is_square(self) -> bool {
        self.width == self.height
    }

    /// The points on the board.
    ///
    /// ```
    /// assert_eq!(kosumi::Size::NINE.area(), 81);
    /// ```
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// Whether `point` is on a board of this size.
    ///
    /// ```
    /// assert!(!kosumi::Size::NINE.contains("K10".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        point.column() < self.width() && point.row() < self.height()
    }

    /// Every point in reading order: row by row from the top left.
    ///
    /// ```
    /// assert_eq!(kosumi::Size::NINE.points().next(), "A9".parse().ok());
    /// ```
    pub fn points(self) -> impl Iterator<Item = Point> {
        let rows = (0..self.height()).rev();
        rows.flat_map(move |row| (0..self.width()).map(move |column| Point::new(column, row)))
    }

    /// The place of `point` in [`Self::points`].
    #[inline]
    pub const fn index(self, point: Point) -> usize {
        (self.height() - 1 - point.row()) * self.width() + point.column()
    }

    /// The line that `point` is on: 1 at the edge, 2 beside it, and so on.
    pub fn line(self, point: Point) -> usize {
        let from_edge = |offset: usize, length: usize| offset.min(length - 1 - offset);
        1 + from_edge(point.column(), self.width()).min(from_edge(point.row(), self.height()))
    }
}

impl Ord for Size {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |size: &Self| (size.side(), size.area(), size.width);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Size {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As SGF writes it.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_square() {
            self.width.fmt(f)
        } else {
            f.pad(&format!("{}:{}", self.width, self.height))
        }
    }
}

impl FromStr for Size {
    type Err = ParseError;

    /// Reads a side, or a width and a height with `x` or `:` between them.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (width, height) = text.split_once([':', 'x', 'X', '×']).unwrap_or((text, text));
        let length = |text: &str| text.trim().parse().map_err(|_| ParseError::Size);
        Self::rectangle(length(width)?, length(height)?).ok_or(ParseError::Size)
    }
}

/// A square is a number, and a rectangle is text such as `9:13`.
impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_square() {
            serializer.serialize_u8(self.width)
        } else {
            serializer.collect_str(self)
        }
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        text.parse().map_err(de::Error::custom)
    }
}
