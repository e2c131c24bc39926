//! Colours, points, sets of points and their geometry. No rules.

mod bitboard;
mod color;
mod point;
mod size;
mod symmetry;

pub use bitboard::{
    Bitboard, LARGE, MEDIUM, SMALL, WORD_BITS, Word, fingerprint, location_count, to_location,
    to_move, with_geometry,
};
pub(crate) use bitboard::{for_words, outlined};
pub use color::{ByColor, Color};
pub use point::{Move, ParseError, Point};
pub use size::Size;
pub use symmetry::Symmetry;
