//! Reading one file: a record, a network, or text as people's editors save it.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use kosumi::network::{BadNetwork, Network};
use kosumi::sgf::{self, Collection};

const MAX_BYTES: u64 = 16 << 20;

/// Opens a regular file to read it. A pipe or a device is refused, since it may never end.
pub fn open_regular(path: &Path) -> io::Result<File> {
    require_regular(&fs::metadata(path)?)?;
    File::open(path)
}

pub fn read_record(path: &Path) -> Result<Collection, sgf::Error> {
    Collection::read_from(open_regular(path)?)
}

pub(super) fn require_regular(metadata: &Metadata) -> io::Result<()> {
    if metadata.is_file() {
        Ok(())
    } else if metadata.is_dir() {
        Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"))
    } else {
        Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"))
    }
}

pub fn read_network(path: &Path) -> Result<Network, BadNetwork> {
    Network::read(open_regular(path).map_err(BadNetwork::Unreadable)?)
}

/// The file's text with every line ending as `\n`. It may be UTF-8, or UTF-16 with a byte-order
/// mark; bytes that are neither, as in an old comment, become U+FFFD.
pub fn read_text(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_BYTES >> 20)));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(io::Error::other("it is not text; save it as UTF-8"));
    }
    Ok(text)
}

fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Joined files have marks in the middle, and DOS ends a file with Ctrl-Z.
    let text = text.replace(['\u{feff}', '\u{1a}'], "");
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_line_endings_make_no_difference() {
        let forms: [&[u8]; 5] = [
            b"a\nb",
            b"\xef\xbb\xbfa\r\nb",
            b"a\rb\x1a",
            b"\xff\xfea\0\r\0\n\0b\0",
            b"\xfe\xff\0a\0\n\0b",
        ];
        for bytes in forms {
            assert_eq!(decode(bytes), "a\nb", "{bytes:?}");
        }
    }
}
