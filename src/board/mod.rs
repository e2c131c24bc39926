//! Colours, points, sets of points and their geometry. No rules.

mod bitboard;
mod color;
mod point;
mod symmetry;

pub use bitboard::{Bitboard, LARGE, MEDIUM, SMALL, WORD_BITS, Word, fingerprint};
pub(crate) use bitboard::{for_words, outlined, with_geometry};
pub use color::{ByColor, Color};
pub use point::{Move, ParseError, Point, Size};
pub use symmetry::Symmetry;
