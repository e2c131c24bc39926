//! Results files: a header line, then one line of JSON for each game as it ends.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::Error;
use super::played::PlayedGame;
use super::sprt::Sprt;
use super::terms::{StoredTerms, pair_of};

const FORMAT: &str = "kosumi-match";
const VERSION: u32 = 1;
const HEADER_START: &[u8] = br#"{"format":"#;
const MAX_LINE_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    version: u32,
    terms: StoredTerms,
}

impl Header {
    pub(super) fn new(terms: StoredTerms) -> Self {
        Self { format: FORMAT.to_owned(), version: VERSION, terms }
    }
}

/// The finished games of one match.
pub struct Results {
    pub(super) terms: StoredTerms,
    pub(super) games: BTreeMap<u32, PlayedGame>,
    /// Records left out because another of the same number came first.
    pub(super) conflicts: usize,
}

impl Results {
    pub fn new(terms: StoredTerms) -> Self {
        Self { terms, games: BTreeMap::new(), conflicts: 0 }
    }

    /// Merges results files, and folders of them.
    pub fn merge(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut merged = None;
        for path in paths {
            let files = if path.is_dir() { files_in(path)? } else { vec![path.clone()] };
            if files.is_empty() {
                return Err(Error::about(path, "it holds no results*.jsonl file"));
            }
            for file in files {
                read_into(&mut merged, &file, &File::open(&file).map_err(Error::reading(&file))?)?;
            }
        }
        merged.ok_or_else(|| Error::about(&paths[0], "it holds no results"))
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn games(&self) -> impl Iterator<Item = &PlayedGame> {
        self.games.values()
    }

    pub(super) fn add(&mut self, played: PlayedGame) {
        match self.games.entry(played.game) {
            Entry::Vacant(place) => drop(place.insert(played)),
            Entry::Occupied(first) => self.conflicts += usize::from(*first.get() != played),
        }
    }

    /// The half points that A won in a pair, if both its games are over.
    pub(super) fn pair(&self, pair: u32) -> Option<usize> {
        let first = pair * 2 + 1;
        let half_points = |game| self.games.get(&game).map(PlayedGame::half_points);
        Some(half_points(first)? + half_points(first.checked_add(1)?)?)
    }

    /// `test` after every finished pair, in the order of their numbers.
    pub fn tested(&self, mut test: Sprt) -> Sprt {
        let pairs = self.games.keys().filter(|game| *game % 2 == 1).map(|&game| pair_of(game));
        pairs.filter_map(|pair| self.pair(pair)).for_each(|points| test.add_pair(points));
        test
    }
}

pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::reading(folder))? {
        let entry = entry.map_err(Error::reading(folder))?;
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with("results") && name.ends_with(".jsonl"))
        {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// How a file ends.
pub(super) struct Tail {
    /// The bytes before a line that was cut off.
    pub sound_bytes: u64,
    pub lacks_newline: bool,
}

/// Adds a file's games. Its terms must be those of `results`, or become them.
pub(super) fn read_into(
    results: &mut Option<Results>,
    path: &Path,
    file: &File,
) -> Result<Tail, Error> {
    let mut reader = BufReader::new(file);
    let mut tail = Tail { sound_bytes: 0, lacks_newline: false };
    let mut has_header = false;
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        let mut limited = (&mut reader).take(MAX_LINE_BYTES);
        if limited.read_until(b'\n', &mut bytes).map_err(Error::reading(path))? == 0 {
            break;
        }
        if limited.limit() == 0 {
            return Err(Error::at(path, number, "the line is too long for a results file"));
        }
        let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let is_whole = bytes.ends_with(b"\n");
        let is_ours = has_header || line.iter().zip(HEADER_START).all(|(a, b)| a == b);
        match serde_json::from_slice::<serde_json::Value>(line) {
            _ if line.is_empty() => {}
            Err(_) if !is_whole && is_ours => break,
            Ok(value) if value["format"] == FORMAT => {
                read_header(results, value).map_err(|cause| Error::about(path, cause))?;
                has_header = true;
            }
            value => {
                let Some(results) = results.as_mut().filter(|_| has_header) else {
                    return Err(Error::about(path, "it is not a results file of kosumi match"));
                };
                let damaged = |cause: String| {
                    Error::at(path, number, format!("damaged ({cause}); remove this line"))
                };
                let played = value.and_then(PlayedGame::deserialize);
                match played.map_err(|cause| damaged(cause.to_string()))? {
                    PlayedGame { game: 0, .. } => return Err(damaged("games count from 1".into())),
                    played => results.add(played),
                }
            }
        }
        tail =
            Tail { sound_bytes: tail.sound_bytes + bytes.len() as u64, lacks_newline: !is_whole };
    }
    Ok(if has_header { tail } else { Tail { sound_bytes: 0, lacks_newline: false } })
}

fn read_header(results: &mut Option<Results>, value: serde_json::Value) -> Result<(), String> {
    if value["version"] != VERSION {
        return Err(format!(
            "its format is version {}; this kosumi reads {VERSION}",
            value["version"]
        ));
    }
    let header = Header::deserialize(value).map_err(|cause| format!("damaged header: {cause}"))?;
    let known = results.get_or_insert_with(|| Results::new(header.terms.clone()));
    match header.terms.difference(&known.terms) {
        Some(difference) => Err(format!("it holds a different match: {difference}")),
        None => Ok(()),
    }
}
