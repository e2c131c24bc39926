//! Unfinished games, kept in the user's state folder.
//!
//! Each game has its own `NAME.json`, and whoever plays it holds a lock on `NAME.lock`. The system
//! frees the lock however the process ends, so a game that can be locked is one that was left.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::game_file::GameFile;
use crate::files;
use kosumi::engine::{Level, Rank};
use kosumi::rules::Game;
use kosumi::sgf::Collection;
use kosumi::sitting::{Opponent, Seats};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// The person's colour, or none in a game between friends.
    person: Option<String>,
    level: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rank: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    follows_results: bool,
    /// The SGF file that the game came from or was last saved to.
    file: Option<PathBuf>,
    sgf: String,
}

pub fn default_folder() -> Option<PathBuf> {
    let base = etcetera::choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("kosumi").join("unfinished"))
}

/// A game that was left unfinished, locked so that nobody else takes it up.
pub struct Kept {
    pub game: Game,
    pub file: GameFile,
    pub seats: Seats,
    pub autosave: Autosave,
}

/// The place of one game in the folder. It takes none until there is something to keep.
pub struct Autosave {
    folder: Option<PathBuf>,
    slot: Option<Slot>,
}

impl Autosave {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, slot: None }
    }

    /// The place for another file of the player's.
    pub fn beside(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.with_file_name(name))
    }

    pub fn write(&mut self, sgf: String, seats: Seats, file: Option<&Path>) -> io::Result<()> {
        let stored = Stored {
            format: FORMAT,
            person: (seats.opponent == Opponent::Computer).then(|| seats.person.to_string()),
            level: seats.level.name().into(),
            rank: seats.rank.map(|rank| rank.to_string()),
            follows_results: seats.follows_results,
            file: file.filter(|file| file.to_str().is_some()).map(Path::to_owned),
            sgf,
        };
        let slot = match (&mut self.slot, &self.folder) {
            (Some(slot), _) => slot,
            (vacant, Some(folder)) => vacant.insert(Slot::create(folder)?),
            (None, None) => return Err(io::Error::other("there is no home folder")),
        };
        files::save(&slot.path, serde_json::to_string(&stored)?)
    }

    pub fn discard(&mut self) {
        if let Some(slot) = self.slot.take() {
            // At worst the game is offered once more. It goes before its lock does, so that
            // whoever takes the lock next finds nothing.
            let _ = fs::remove_file(&slot.path);
            let _ = fs::remove_file(slot.path.with_extension("lock"));
        }
    }

    /// The most recent game that nobody is playing; given `origin`, only one from that file.
    /// Whatever cannot be read, such as a later format, is left alone.
    pub fn newest_kept(&self, origin: Option<&Path>) -> Option<Kept> {
        let mut files: Vec<_> = (fs::read_dir(self.folder.as_ref()?).ok()?.flatten())
            .filter(|entry| entry.path().extension().is_some_and(|ending| ending == "json"))
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        files.sort();
        files.into_iter().rev().find_map(|(_, path)| self.take_up(path, origin))
    }

    fn take_up(&self, path: PathBuf, origin: Option<&Path>) -> Option<Kept> {
        let slot = Slot::lock(path).ok()?;
        let stored: Stored = serde_json::from_slice(&fs::read(&slot.path).ok()?).ok()?;
        if stored.format != FORMAT || origin.is_some() && origin != stored.file.as_deref() {
            return None;
        }
        let level = Level::named(&stored.level)?;
        let rank = stored.rank.as_deref().map(str::parse).transpose().ok()?;
        let rank = rank.map(Rank::nearest_playable);
        let seats =
            Seats { level, rank, follows_results: stored.follows_results, ..Seats::default() };
        let seats = match stored.person {
            Some(color) => Seats { person: color.parse().ok()?, ..seats },
            None => Seats { opponent: Opponent::Friend, ..seats },
        };
        let tree = Collection::parse(stored.sgf.as_bytes()).ok()?;
        let (file, game) = GameFile::resume(tree, stored.file).ok()?;
        let autosave = Self { folder: self.folder.clone(), slot: Some(slot) };
        Some(Kept { game, file, seats, autosave })
    }
}

struct Slot {
    path: PathBuf,
    lock: File,
}

impl Slot {
    fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        Self::lock(folder.join(format!("{:016x}.json", kosumi::host::seed())))
    }

    fn lock(path: PathBuf) -> io::Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, lock })
    }
}

impl Drop for Slot {
    /// Closing the file is not enough while a child process, not yet started, shares it.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}
