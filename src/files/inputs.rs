//! The records that a command line names.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use kosumi::sgf::{self, Collection};
use walkdir::WalkDir;

use super::reading::read_record;

/// The game records in a folder and all below it, by name.
pub fn records_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let ending = path.extension().unwrap_or_default();
        if ["sgf", "gib", "ngf"].iter().any(|known| ending.eq_ignore_ascii_case(known)) {
            paths.push(path);
        }
    }
    Ok(paths)
}

/// These files and the records in these folders, each once. `verb` is what is to be done with them.
pub fn find_records(paths: &[PathBuf], verb: &str) -> Result<Vec<PathBuf>, String> {
    let mut records = Vec::new();
    for path in paths {
        if path.is_dir() {
            let found = records_in(path);
            records
                .extend(found.map_err(|error| format!("cannot read {}: {error}", path.display()))?);
        } else {
            records.push(path.clone());
        }
    }
    let mut seen = HashSet::new();
    records.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    if records.is_empty() {
        return Err(format!("there is no .sgf, .gib or .ngf file to {verb}"));
    }
    Ok(records)
}

/// `-` is standard input.
pub fn read_input(path: &Path) -> Result<Collection, sgf::Error> {
    if path == Path::new("-") { Collection::read_from(io::stdin()) } else { read_record(path) }
}
