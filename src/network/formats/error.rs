//! What can be wrong with a network file.

use std::io::{self, ErrorKind};

/// No sum of a few thousand products of numbers up to this can overflow.
pub const LARGEST_NUMBER: f32 = 1e6;

#[derive(Debug, thiserror::Error)]
pub enum BadNetwork {
    #[error("{0}")]
    Unreadable(io::Error),
    #[error("it is too large: the limit is {0}")]
    TooLarge(String),
    #[error(
        "it is not a kosumi network or a KataGo one; those end in .net, .bin.gz, .bin or .txt.gz"
    )]
    Foreign,
    #[error("it has format version {0}, and this kosumi reads versions 1 to 3")]
    Version(usize),
    #[error("it is cut off; get a whole copy")]
    CutOff,
    #[error("it is damaged: {0}; get a new copy")]
    Damaged(String),
    #[error("it has {blocks} blocks of {channels} channels; the limits are {limits}")]
    Shape { blocks: usize, channels: usize, limits: String },
    #[error(
        "it is {0}, which kosumi does not run; use one of KataGo's networks of model version 8 to \
         17, such as b10c384 or g170e-b10c128"
    )]
    Unsupported(String),
}

impl BadNetwork {
    pub(in crate::network) fn damaged(how: impl Into<String>) -> Self {
        Self::Damaged(how.into())
    }
}

impl From<io::Error> for BadNetwork {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::UnexpectedEof => Self::CutOff,
            ErrorKind::InvalidInput | ErrorKind::InvalidData => Self::Damaged(error.to_string()),
            _ => Self::Unreadable(error),
        }
    }
}
