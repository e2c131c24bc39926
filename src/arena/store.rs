//! The folder that a match is saved in, which several runs may share.
//!
//! A run holds a lock for its shard as long as it plays, and one for the whole folder while it
//! starts. The locks are files of their own, since on Windows a lock keeps readers out too.

use std::fs::{self, File, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::error::Error;
use super::game_file;
use super::played::PlayedGame;
use super::results::{Header, Results, files_in, read_into};
use super::shard::Shard;
use super::terms::StoredTerms;
use crate::files;
use kosumi::rules::Game;

const LOCKS: &str = ".locks";

pub struct Store {
    folder: PathBuf,
    path: PathBuf,
    file: File,
    _shard_lock: File,
}

impl Store {
    /// The games of this match in any results file of `folder`, which need not exist.
    pub fn load(folder: &Path, terms: StoredTerms) -> Result<Results, Error> {
        let mut results = Some(Results::new(terms.clone()));
        for path in if folder.exists() { files_in(folder)? } else { Vec::new() } {
            read_into(&mut results, &path, &File::open(&path).map_err(Error::reading(&path))?)?;
        }
        Ok(results.unwrap_or_else(|| Results::new(terms)))
    }

    /// Opens this shard's file for more games, without any line that a crash cut off. It comes with
    /// all the folder's games, which other runs may have added to until now.
    pub fn open(folder: &Path, shard: Shard, terms: StoredTerms) -> Result<(Self, Results), Error> {
        fs::create_dir_all(folder.join(LOCKS)).map_err(Error::writing(folder))?;
        let starting = lock_file(folder, "start")?;
        // Some cluster file systems have no locks, which is no reason not to play.
        let _ = starting.lock();
        let results = Self::load(folder, terms.clone())?;
        if files_in(folder)?.is_empty() && has_games(folder)? {
            let cause = "it holds games, but no results for them; move them, or use another folder";
            return Err(Error::about(folder, cause));
        }
        let _shard_lock = claim(folder, shard)?;

        let path = folder.join(shard.file_name());
        // Not to append: Windows would then refuse to shorten it.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.map_err(Error::writing(&path))?;
        let tail = read_into(&mut Some(Results::new(terms.clone())), &path, &file)?;
        (file.set_len(tail.sound_bytes))
            .and_then(|()| file.seek(SeekFrom::End(0)))
            .and_then(|_| file.write_all(if tail.lacks_newline { b"\n" } else { b"" }))
            .map_err(Error::writing(&path))?;
        let mut store = Self { folder: folder.to_owned(), path, file, _shard_lock };
        if tail.sound_bytes == 0 {
            store.append(&Header::new(terms))?;
        }
        Ok((store, results))
    }

    /// Saves the SGF first, so that every game in the results has one. An SGF of that number whose
    /// result was lost is kept under another name.
    pub fn save(
        &mut self,
        played: &PlayedGame,
        game: &Game,
        terms: &StoredTerms,
    ) -> Result<(), Error> {
        let path = self.folder.join(format!("game-{:05}.sgf", played.game));
        if path.is_file() {
            fs::rename(&path, files::free_name(&path, "earlier")).map_err(Error::writing(&path))?;
        }
        game_file::save(&path, played, game, terms)?;
        self.append(played)
    }

    fn append(&mut self, value: &impl Serialize) -> Result<(), Error> {
        let written = serde_json::to_string(value)
            .map_err(std::io::Error::from)
            .and_then(|line| self.file.write_all((line + "\n").as_bytes()))
            .and_then(|()| files::flush_to_disk(&self.file));
        written.map_err(Error::writing(&self.path))
    }
}

fn names_in(folder: &Path) -> Result<Vec<String>, Error> {
    let entries = fs::read_dir(folder).map_err(Error::reading(folder))?;
    Ok(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect())
}

fn has_games(folder: &Path) -> Result<bool, Error> {
    let is_a_game = |name: &String| {
        let number = name.strip_prefix("game-").and_then(|rest| rest.strip_suffix(".sgf"));
        number.is_some_and(|number| number.len() >= 5 && number.parse::<u32>().is_ok())
    };
    Ok(names_in(folder)?.iter().any(is_a_game))
}

fn lock_file(folder: &Path, name: &str) -> Result<File, Error> {
    let path = folder.join(LOCKS).join(name);
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(&path)
        .map_err(Error::writing(&path))
}

/// Locks `shard`, unless a running match plays any of its games.
fn claim(folder: &Path, shard: Shard) -> Result<File, Error> {
    for name in names_in(&folder.join(LOCKS))? {
        let other = name.replace("-of-", "/").parse().ok().filter(|other| shard.overlaps(*other));
        if let Some(other) = other
            && let Err(TryLockError::WouldBlock) = lock_file(folder, &name)?.try_lock()
        {
            let cause = "another kosumi match is writing to it, and plays some of the same games";
            return Err(Error::about(&folder.join(Shard::file_name(other)), cause));
        }
    }
    let lock = lock_file(folder, &shard.name())?;
    let _ = lock.lock();
    Ok(lock)
}
