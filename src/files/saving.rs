//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::reading::require_regular;

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes a whole file or changes nothing: the contents go to a new file beside `path`, which
/// takes its place once they are on the disk. Symbolic links and permissions are kept.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let (mut draft, target) = start_draft(path)?;
    draft.as_file_mut().write_all(contents.as_ref())?;
    flush_to_disk(draft.as_file())?;
    draft.persist(target)?;
    Ok(())
}

/// Waits until what was written is on the disk, as far as its file system can say.
pub fn flush_to_disk(file: &File) -> io::Result<()> {
    let flushed = file.sync_all();
    // macOS asks the drive itself to flush, which a network share refuses. It can still `fsync`.
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        const CANNOT: [Errno; 4] = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
        if flushed
            .as_ref()
            .err()
            .and_then(Errno::from_io_error)
            .is_some_and(|it| CANNOT.contains(&it))
        {
            let plainly = rustix::fs::fsync(file);
            return Ok(plainly
                .or_else(|error| if CANNOT.contains(&error) { Ok(()) } else { Err(error) })?);
        }
    }
    flushed
}

/// For `game.sgf`, `game.LABEL.sgf`.
pub fn labelled(path: &Path, label: &str) -> PathBuf {
    let ending = path.extension().map_or(String::new(), |it| format!(".{}", it.display()));
    path.with_extension(format!("{label}{ending}"))
}

/// A name beside `path` that no file has: for `game.sgf`, `game.LABEL.sgf` or `game.LABEL-2.sgf`.
pub fn free_name(path: &Path, label: &str) -> PathBuf {
    let mut names = numbered(label.to_owned()).map(|label| labelled(path, &label));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// Names with no ending for what is made from `path`: for `game.sgf`, `game`, `game-2` and so on.
pub fn names_like(path: &Path) -> impl Iterator<Item = String> + use<> {
    numbered(path.file_stem().unwrap_or_default().to_string_lossy().into_owned())
}

fn numbered(name: String) -> impl Iterator<Item = String> {
    std::iter::once(name.clone()).chain((2..).map(move |number| format!("{name}-{number}")))
}

/// The one spelling of a place, with no links in it. Nothing need be there yet.
pub fn real_path(path: &Path) -> PathBuf {
    let in_its_folder = || {
        let path = std::path::absolute(follow_links(path)).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.to_owned())
}

/// Finds out before long work whether [`save`] is likely to succeed. It changes nothing.
pub(super) fn check_saveable(path: &Path) -> io::Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_replaces_a_file_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a game.sgf");
        save(&path, "a longer first version").unwrap();
        save(&path, "(;SZ[5])").unwrap();

        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        for refused in [&path, folder.path(), &folder.path().join("missing/game.sgf")] {
            assert!(save(refused, "new").is_err(), "{refused:?}");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), "(;SZ[5])");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_file_that_cannot_be_flushed_is_no_error() {
        let device = File::create("/dev/null").unwrap();
        assert!(device.sync_all().is_err() && flush_to_disk(&device).is_ok());
    }

    #[cfg(unix)]
    #[test]
    fn a_save_keeps_links_and_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (link, target) = (folder.path().join("link"), folder.path().join("target"));
        symlink("target", &link).unwrap();
        save(&link, "old").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        save(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
