//! Why a command was refused. GTP 2 fixes the wording of the first few.

use super::line::MAX_LINE;
use kosumi::rules::{HandicapError, IllegalMove};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("unknown command")]
    UnknownCommand,
    #[error("unknown command\n{0}")]
    UnknownToPerson(&'static str),
    #[error("unacceptable size")]
    UnacceptableSize,
    #[error("illegal move")]
    IllegalMove,
    #[error("cannot undo")]
    CannotUndo,
    #[error("cannot load file: {0}")]
    CannotLoad(String),
    #[error("cannot save file: {0}")]
    CannotSave(String),
    #[error("syntax error: {0}")]
    Syntax(String),
    #[error("syntax error: the line is not UTF-8 text")]
    NotText,
    #[error("syntax error: the line is longer than {MAX_LINE} bytes")]
    LineTooLong,
    #[error("{}", IllegalMove::GameTooLong)]
    GameTooLong,
    #[error(transparent)]
    Handicap(#[from] HandicapError),
    #[error("illegal setup: {0}")]
    Setup(String),
    #[error("unacceptable rules: {0}")]
    Rules(String),
    #[error("humanSLProfile is not set")]
    NoHumanProfile,
    #[error("cannot read the processor time: {0}")]
    CpuTime(String),
}

impl Failure {
    /// The failure for an argument that is not what was `expected`.
    pub fn expected(expected: &str, word: &str) -> Self {
        Self::Syntax(format!("expected {expected}, not '{}'", shortened(word, 40)))
    }
}

impl From<IllegalMove> for Failure {
    /// Clients compare the text, so the reason goes only to the log.
    fn from(reason: IllegalMove) -> Self {
        log::info!("{reason}");
        match reason {
            IllegalMove::GameTooLong => Self::GameTooLong,
            _ => Self::IllegalMove,
        }
    }
}

/// At most `most` characters of a client's text, for a message.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
