//! Whether a file has changed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::reading::open_regular;

/// What a file held at one moment. An edit can keep the length and fall within a tick of the file
/// system's clock, so this is a hash of the contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Snapshot {
    /// There was no file, or an empty one.
    #[default]
    Nothing,
    Unreadable,
    Contents(u128),
}

impl Snapshot {
    pub fn of(path: &Path) -> Self {
        match open_regular(path).and_then(Self::of_file) {
            Ok(snapshot) => snapshot,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::Nothing,
            Err(_) => Self::Unreadable,
        }
    }

    fn of_file(mut file: File) -> io::Result<Self> {
        let (mut hasher, mut buffer, mut snapshot) = (Xxh3::new(), vec![0; 1 << 16], Self::Nothing);
        while let length @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..length]);
            snapshot = Self::Contents(hasher.digest128());
        }
        Ok(snapshot)
    }

    /// That of a file which has just been read or written.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        if bytes.is_empty() { Self::Nothing } else { Self::Contents(xxh3_128(bytes)) }
    }

    /// Whether `path` now holds something else, which a save would destroy.
    pub fn is_outdated(self, path: &Path) -> bool {
        let now = Self::of(path);
        now != Self::Nothing && now != self
    }
}
