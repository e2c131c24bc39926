//! The player's results against `--rank auto`, and the rank that they lead to.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::files;
use kosumi::engine::Rank;
use kosumi::sitting::{Played, Results};

#[derive(Clone)]
pub struct Progress(pub Option<PathBuf>);

impl Progress {
    /// For the next game.
    pub fn rank(&self) -> Result<Rank, String> {
        let Some(path) = &self.0 else { return Results::default().next_rank() };
        read(path)
            .and_then(|results| results.next_rank().map_err(io::Error::other))
            .map_err(|why| format!("{}: {why}", path.display()))
    }

    /// Keeps a result, and returns the rank for the next game.
    pub fn add(&self, game: Played) -> Result<Rank, String> {
        let path = self.0.as_ref().ok_or("there is no home folder")?;
        let add = || {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            // Two games may end at once.
            let lock = File::create(path.with_extension("lock"))?;
            lock.lock()?;
            let mut results = read(path)?;
            results.add(game);
            let rank = results.next_rank().map_err(io::Error::other)?;
            files::save(path, serde_json::to_string_pretty(&results)?)?;
            Ok(rank)
        };
        add().map_err(|why: io::Error| format!("{}: {why}", path.display()))
    }
}

fn read(path: &Path) -> io::Result<Results> {
    let text = match files::open_regular(path).and_then(files::read_text) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Results::default()),
        text => text?,
    };
    Results::parse(&text).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;
    use kosumi::board::Size;

    fn played(id: u64, rank: Rank, won: bool) -> Played {
        Played { id, rank: rank.to_string(), size: Size::NINE, won }
    }

    #[test]
    fn a_streak_moves_the_rank_faster_and_a_game_counts_once() {
        let folder = tempfile::tempdir().unwrap();
        let progress = Progress(Some(folder.path().join("new/results.json")));
        let mut ranks = Vec::new();
        for (id, won) in (0..).zip([true, true, true, true, false, false]) {
            ranks.push(progress.add(played(id, progress.rank().unwrap(), won)).unwrap());
        }
        assert_eq!(ranks, [17, 15, 12, 9, 10, 12].map(Rank::kyu));
        assert_eq!(progress.add(played(5, Rank::kyu(10), true)), Ok(Rank::kyu(9)));
    }

    #[test]
    fn a_file_that_cannot_be_read_is_named_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.json");
        for (text, cause) in [(r#"{"format":2}"#, "format is 2"), ("{\"form", "EOF")] {
            fs::write(&path, text).unwrap();
            let refusal =
                Progress(Some(path.clone())).add(played(0, Rank::kyu(18), true)).unwrap_err();
            assert!(refusal.contains("results.json") && refusal.contains(cause), "{refusal}");
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}
