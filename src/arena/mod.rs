//! Matches between GTP engines, their statistics, and regression scripts.

mod counting;
mod game_clock;
mod game_file;
pub mod openings;
mod player;
mod record;
mod referee;
mod regress;
mod report;
pub mod results;
mod schedule;
mod script;
mod sprt;
mod statistics;
mod store;
mod terms;

use std::io;
use std::path::{Path, PathBuf};

pub use game_clock::TimeSpec;
pub use record::{Record, Side};
pub use regress::{Runner, Tally};
pub use report::Report;
pub use schedule::{Match, Shard};
pub use script::Script;
pub use sprt::{Hypotheses, Sprt};
pub use terms::Terms;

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
    fn about(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    fn at(path: &Path, line: usize, cause: impl ToString) -> Self {
        Self::Line { path: path.to_owned(), line, cause: cause.to_string() }
    }

    fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::about(path, format_args!("cannot read it: {cause}"))
    }

    fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::about(path, format_args!("cannot write it: {cause}"))
    }
}
