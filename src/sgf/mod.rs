//! SGF: bytes to a lossless tree and back, and the main line of that tree to a [`Game`].
//!
//! [`Game`]: crate::rules::Game

mod encoding;
mod error;
mod line;
mod parse;
mod record;
mod servers;
mod terms;
#[cfg(test)]
mod tests;
mod tree;
mod values;

use std::io::Read;

pub use error::Error;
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

impl Collection {
    /// Reads to the end of `source`, or just past the limit on a file's size.
    pub fn read_from(source: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::parse(&bytes)
    }
}

/// Why a record could not be read. It prints as one line that names the cause.
///
/// ```
/// let error = kosumi::Game::from_sgf(b"(;SZ[9];B[cc];W[cc])").unwrap_err();
/// assert!(error.to_string().starts_with("move 2 is illegal"));
/// ```
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SgfError(Error);

impl Game {
    /// The main line of a record's first game, played to its end. Any usual encoding will do.
    ///
    /// ```
    /// let game = kosumi::Game::from_sgf(b"(;SZ[13]KM[7.5];B[dd];W[jj])")?;
    /// assert_eq!((game.size().side(), game.komi()), (13, 7.5));
    /// # Ok::<(), kosumi::SgfError>(())
    /// ```
    pub fn from_sgf(record: &[u8]) -> Result<Self, SgfError> {
        let replay = || MainLine::new(&Collection::parse(record)?, Terms::default())?.replay(None);
        replay().map(|loaded| loaded.game).map_err(SgfError)
    }

    /// A record of the game's terms, setup stones and moves.
    ///
    /// ```
    /// # use kosumi::{Color, Game};
    /// let mut game = Game::default();
    /// game.play(Color::Black, "E5".parse()?)?;
    /// assert_eq!(Game::from_sgf(game.to_sgf().as_bytes())?, game);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_sgf(&self) -> String {
        write(self, &Details::default())
    }
}
