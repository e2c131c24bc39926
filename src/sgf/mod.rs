//! SGF: bytes to a lossless tree and back, and the main line of that tree to a [`Game`].
//!
//! [`Game`]: crate::rules::Game

mod encoding;
mod error;
mod file;
mod line;
mod parse;
mod record;
mod terms;
#[cfg(test)]
mod tests;
mod tree;
mod values;

pub use error::Error;
pub use file::{check_saveable, read, save};
pub use line::{MainLine, RecordedMove, Step};
pub use record::{Details, write};
pub use terms::Terms;
pub use tree::{Collection, Node};

use crate::board::Color;
use crate::rules::Game;

const MAX_FILE_BYTES: usize = 16 << 20;
const MAX_NESTING: usize = 100_000;
/// Nodes and property values together. This bounds the memory that a file can ask for.
const MAX_ITEMS: usize = 2_000_000;

/// A position from a record.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    pub game: Game,
    /// Who plays next in the record, which need not be the last mover's opponent.
    pub to_move: Color,
}

/// The first game of a file, up to but without move number `before_move`, or to its end.
pub fn load(
    path: &std::path::Path,
    terms: Terms,
    before_move: Option<usize>,
) -> Result<Loaded, Error> {
    MainLine::new(&read(path)?, terms)?.replay(before_move)
}
