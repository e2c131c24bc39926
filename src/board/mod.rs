//! Colours, points, sets of points and their geometry. No rules.

mod bitboard;
mod color;
mod point;
mod symmetry;

pub(crate) use bitboard::with_geometry;
pub use bitboard::{Bitboard, LARGE, MEDIUM, SMALL, WORD_BITS, Word};
pub use color::{ByColor, Color};
pub use point::{Move, ParseError, Point, Size};
pub use symmetry::Symmetry;
