//! The records that a command line names.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use kosumi::sgf::{self, Collection};
use same_file::Handle;
use walkdir::WalkDir;

use super::reading::{open_regular, read_record};
use super::saving::real_path;

pub const RECORD_ENDINGS: [&str; 5] = ["sgf", "gib", "ngf", "ugf", "ugi"];
/// The name of standard input.
pub const STDIN: &str = "-";

/// Why a file is passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    NotARecord,
    Repeated,
    EarlierOutput,
}

/// What some files and folders hold.
#[derive(Default)]
pub struct Inputs {
    /// In the order given, and by name within a folder.
    pub records: Vec<PathBuf>,
    pub skipped: Vec<(PathBuf, Skip)>,
    pub unreadable: Vec<(PathBuf, io::Error)>,
    seen: HashSet<PathBuf>,
}

impl Inputs {
    /// Links are followed, and no file or folder is taken twice. What is in `output_folder` is
    /// skipped where that lies inside one of the folders.
    pub fn find(paths: &[PathBuf], output_folder: Option<&Path>) -> Self {
        let mut inputs = Self::default();
        for path in paths {
            if path != Path::new(STDIN) && path.is_dir() {
                inputs.walk(path, output_folder.map(real_path));
            } else {
                inputs.add(path.clone(), is_mac_metadata(path).then_some(Skip::NotARecord));
            }
        }
        inputs
    }

    fn walk(&mut self, folder: &Path, output_folder: Option<PathBuf>) {
        let output_folder = output_folder.filter(|output| !real_path(folder).starts_with(output));
        let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if !self.seen.insert(real_path(entry.path())) {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) => {
                    let path = entry.into_path();
                    let is_output = |output: &PathBuf| real_path(&path).starts_with(output);
                    let skip = if output_folder.as_ref().is_some_and(is_output) {
                        Some(Skip::EarlierOutput)
                    } else {
                        (!is_named_as_a_record(&path)).then_some(Skip::NotARecord)
                    };
                    self.add(path, skip);
                }
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    // No cause means a link back to a folder that is being read.
                    let Some(cause) = error.into_io_error() else { continue };
                    let is_a_dead_link = cause.kind() == io::ErrorKind::NotFound;
                    if is_a_dead_link && path.extension().is_some() && !is_named_as_a_record(&path)
                    {
                        self.skipped.push((path, Skip::NotARecord));
                    } else {
                        self.unreadable.push((path, cause));
                    }
                }
            }
        }
    }

    fn add(&mut self, path: PathBuf, skip: Option<Skip>) {
        match skip.or_else(|| (!self.seen.insert(real_path(&path))).then_some(Skip::Repeated)) {
            Some(why) => self.skipped.push((path, why)),
            None => self.records.push(path),
        }
    }
}

/// The records in a folder and all below it, if all of those can be read.
pub fn records_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut inputs = Inputs::default();
    inputs.walk(folder, None);
    inputs.unreadable.pop().map_or(Ok(inputs.records), |(_, cause)| Err(cause))
}

pub fn read_input(path: &Path) -> Result<Collection, sgf::Error> {
    if path == Path::new(STDIN) { Collection::read_from(io::stdin()) } else { read_record(path) }
}

/// Whether `path` is the file that [`read_input`] reads for `input`, by any link or redirection.
pub fn is_input(path: &Path, input: &Path) -> bool {
    // Opening a named pipe would wait for a writer.
    let file = |path| open_regular(path).and_then(Handle::from_file);
    let input = if input == Path::new(STDIN) { Handle::stdin() } else { file(input) };
    file(path).is_ok_and(|file| input.is_ok_and(|input| input == file))
}

pub fn is_named_as_a_record(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    RECORD_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)) && !is_mac_metadata(path)
}

/// On other systems' disks and in archives, macOS keeps the attributes of `a.sgf` in `._a.sgf`.
fn is_mac_metadata(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}
