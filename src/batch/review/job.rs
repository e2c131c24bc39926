//! One game to review.

use std::path::PathBuf;
use std::sync::Arc;

use kosumi::review::ReviewedGame;
use kosumi::sgf::Collection;

use crate::batch::source::{Source, Work, key_of};

pub const WORK: Work = Work {
    verb: "review",
    participle: "reviewed",
    key: |file| file.records().map(key_of).collect(),
};

/// One game of one file.
pub struct Job {
    /// The file's place in the batch, and the game's in the file.
    pub source: usize,
    pub game: usize,
    pub path: PathBuf,
    pub file: Result<Arc<Collection>, String>,
}

/// There is no game if the review was broken off.
pub type Judged = Result<Option<ReviewedGame>, String>;

/// A file that can no longer be read is one job, which fails.
pub fn jobs_in((index, mut source): (usize, Source)) -> impl Iterator<Item = Job> {
    let file = source.read(&WORK).map(Arc::new);
    let games = file.as_ref().map_or(1, |file| file.roots().len());
    (0..games).map(move |game| Job {
        source: index,
        game,
        path: source.path.clone(),
        file: file.clone(),
    })
}

impl Job {
    pub fn games_in_file(&self) -> usize {
        self.file.as_ref().map_or(1, |file| file.roots().len())
    }

    pub fn name(&self) -> String {
        match self.games_in_file() {
            1 => self.path.display().to_string(),
            _ => format!("{}, game {}", self.path.display(), self.game + 1),
        }
    }
}
