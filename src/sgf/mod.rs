//! SGF: bytes to a lossless tree and back, and the main line of that tree to a [`Game`].
//!
//! [`Game`]: crate::rules::Game

mod encoding;
mod error;
mod line;
mod original;
mod parse;
mod record;
mod rule_names;
mod servers;
mod terms;
#[cfg(test)]
mod tests;
mod tree;
mod values;
mod write;

pub use error::Error;
pub use line::{Loaded, MainLine, RecordedMove, Step};
pub use original::Original;
pub use record::Record;
pub use terms::{Assumed, Terms};
pub use tree::{Collection, Node, NodeId};
pub use write::{Details, write};

use crate::rules::Game;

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
