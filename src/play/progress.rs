//! The player's results against `--rank auto`, and the rank that they lead to.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files;
use kosumi::board::Size;
use kosumi::engine::Rank;

const FORMAT: u32 = 1;
const FIRST_RANK: Rank = Rank::kyu(18);
/// Each like result in a row moves the rank by one stone more, up to this.
const LARGEST_STEP: usize = 3;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    games: Vec<Played>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    /// Tells a game that ended again, after an undo or a recount, from a new one.
    pub id: u32,
    pub rank: String,
    pub size: Size,
    pub won: bool,
}

#[derive(Clone)]
pub struct Progress(pub Option<PathBuf>);

impl Progress {
    /// For the next game.
    pub fn rank(&self) -> Result<Rank, String> {
        let Some(path) = &self.0 else { return Ok(FIRST_RANK) };
        read(path)
            .and_then(|games| next_rank(&games))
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
            let mut games = read(path)?;
            games.retain(|it| it.id != game.id);
            games.push(game);
            let rank = next_rank(&games)?;
            files::save(path, serde_json::to_string_pretty(&Stored { format: FORMAT, games })?)?;
            Ok(rank)
        };
        add().map_err(|why: io::Error| format!("{}: {why}", path.display()))
    }
}

fn read(path: &Path) -> io::Result<Vec<Played>> {
    let text = match files::open_regular(path).and_then(files::read_text) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        text => text?,
    };
    let stored: serde_json::Value = serde_json::from_str(&text)?;
    if stored["format"] != FORMAT {
        let format = &stored["format"];
        return Err(io::Error::other(format!(
            "its format is {format}; this kosumi reads {FORMAT}"
        )));
    }
    Ok(Stored::deserialize(stored)?.games)
}

fn next_rank(games: &[Played]) -> io::Result<Rank> {
    let Some(last) = games.last() else { return Ok(FIRST_RANK) };
    let streak =
        games.iter().rev().take_while(|it| it.won == last.won).take(LARGEST_STEP).count() as i8;
    let rank: Rank = last.rank.parse().map_err(io::Error::other)?;
    Ok(rank.raised_by(if last.won { streak } else { -streak }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(id: u32, rank: Rank, won: bool) -> Played {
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
                Progress(Some(path.clone())).add(played(0, FIRST_RANK, true)).unwrap_err();
            assert!(refusal.contains("results.json") && refusal.contains(cause), "{refusal}");
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}
