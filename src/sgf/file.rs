//! Reading a record from disk, and saving any file safely.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Collection, Error, MAX_FILE_BYTES};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Reads a regular file. A pipe or a device is refused, since it may never end.
pub fn read(path: &Path) -> Result<Collection, Error> {
    require_regular(&fs::metadata(path)?)?;
    Collection::read_from(File::open(path)?)
}

impl Collection {
    /// Reads to the end of `source`, or just past the limit on a file's size.
    pub fn read_from(source: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::parse(&bytes)
    }
}

/// Writes a whole file or changes nothing: the contents go to a new file beside `path`, which
/// takes its place once they are on the disk. Symbolic links and permissions are kept.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let (mut draft, target) = start_draft(path)?;
    draft.as_file_mut().write_all(contents.as_ref())?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

/// Finds out before long work whether [`save`] is likely to succeed. It changes nothing.
pub fn check_saveable(path: &Path) -> io::Result<()> {
    start_draft(path).map(drop)
}

/// An empty draft, and the file that it is to become.
fn start_draft(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if let Some(old) = &old {
        require_regular(old)?;
        if old.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
    }
    let target = follow_links(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    // Made by hand for the usual permissions, and for errors that do not name the draft.
    let draft = tempfile::Builder::new()
        .prefix(".kosumi-")
        .make_in(folder, |draft| File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok((draft, target))
}

fn require_regular(metadata: &Metadata) -> io::Result<()> {
    if metadata.is_file() {
        Ok(())
    } else if metadata.is_dir() {
        Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"))
    } else {
        Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"))
    }
}

/// Where a chain of links leads, even if nothing is there yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { break };
        path.pop();
        path.push(next);
    }
    path
}
