use std::io;
use std::path::{Path, PathBuf};

use super::played::Side;

/// Why a match or a script cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{}:{line}: {cause}", path.display())]
    Line { path: PathBuf, line: usize, cause: String },
    #[error("engine {side} cannot play: {cause}")]
    Engine { side: Side, cause: String },
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub(super) fn about(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(super) fn at(path: &Path, line: usize, cause: impl ToString) -> Self {
        Self::Line { path: path.to_owned(), line, cause: cause.to_string() }
    }

    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::about(path, format_args!("cannot read it: {cause}"))
    }

    pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::about(path, format_args!("cannot write it: {cause}"))
    }
}
