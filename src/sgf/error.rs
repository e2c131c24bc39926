//! The limits on a file, and why one is refused.

use crate::board::Size;
use crate::rules::{Game, IllegalMove};

pub(super) const MAX_FILE_BYTES: usize = 16 << 20;
pub(super) const MAX_NESTING: usize = 100_000;
/// Nodes and property values together. This bounds the memory that a file can ask for.
pub(super) const MAX_ITEMS: usize = 2_000_000;

/// Why a record could not be read. Every message is one line.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("variations are nested beyond the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("the file is over the limit of {MAX_ITEMS} nodes and values")]
    TooManyItems,
    #[error("the game is over the limit of {} moves and setups", Game::MAX_MOVES)]
    TooLong,
    #[error("this is not SGF: there is no game that starts with \"(;\"")]
    NoGame,
    #[error("the file is cut off: it ends in the middle of a game")]
    CutOff,
    #[error("line {line} is not SGF, from {text:?}")]
    Syntax { line: usize, text: String },
    #[error("line {line} cannot be read, from {text:?}")]
    ServerLine { line: usize, text: String },
    #[error("this board has no fixed handicap of {0}")]
    Handicap(usize),
    #[error("GM[{0}] is another game; Go is GM[1]")]
    OtherGame(String),
    #[error("the board size SZ[{0}] is not supported; each side is from 2 to 19")]
    Size(String),
    #[error("the komi KM[{0}] is not a number")]
    Komi(String),
    #[error("{property}[{value}] is not a point on the {}x{} board", size.width(), size.height())]
    Point { property: String, value: String, size: Size },
    #[error("move {number} is illegal: {reason}")]
    Move { number: usize, reason: IllegalMove },
}

/// The start of a piece of the file, fit to stand in a one-line message.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(24).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
