use std::fmt;
use std::ops::{Index, IndexMut, Not};
use std::str::FromStr;

use super::ParseError;

/// A player. `!color` is the opponent.
///
/// ```
/// # use kosumi::*;
/// assert_eq!("w".parse(), Ok(!Color::Black));
/// assert_eq!(Color::BOTH[0].to_string(), "black");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    Black,
    White,
}

impl Color {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Multiplies a number seen from Black's side into one seen from this side, and back.
    ///
    /// ```
    /// # use kosumi::*;
    /// let black_lead = 2.5;
    /// assert_eq!(Color::White.sign() * black_lead, -2.5);
    /// ```
    pub const fn sign(self) -> f32 {
        match self {
            Self::Black => 1.0,
            Self::White => -1.0,
        }
    }

    /// `B` or `W`.
    ///
    /// ```
    /// assert_eq!(kosumi::Color::White.letter(), 'W');
    /// ```
    pub const fn letter(self) -> char {
        match self {
            Self::Black => 'B',
            Self::White => 'W',
        }
    }

    /// As a sentence spells the player.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Black => "Black",
            Self::White => "White",
        }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "black",
            Self::White => "white",
        })
    }
}

impl FromStr for Color {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is = |name: &str| text.eq_ignore_ascii_case(name);
        if is("b") || is("black") {
            Ok(Self::Black)
        } else if is("w") || is("white") {
            Ok(Self::White)
        } else {
            Err(ParseError::Color)
        }
    }
}

/// One value for each player, Black's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ByColor<T>(pub [T; 2]);

impl<T> ByColor<T> {
    pub fn from_fn(value: impl FnMut(Color) -> T) -> Self {
        Self(Color::BOTH.map(value))
    }
}

impl<T> Index<Color> for ByColor<T> {
    type Output = T;

    fn index(&self, color: Color) -> &T {
        &self.0[color as usize]
    }
}

impl<T> IndexMut<Color> for ByColor<T> {
    fn index_mut(&mut self, color: Color) -> &mut T {
        &mut self.0[color as usize]
    }
}
