//! Telling the kinds of network file apart, and what can be wrong with one.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use flate2::bufread::MultiGzDecoder;

use super::{Model, katago, kosumi};

const GZIP: &[u8] = b"\x1f\x8b";
const BUFFER_BYTES: usize = 1 << 16;
/// No sum of a few thousand products of numbers up to this can overflow.
pub const LARGEST_NUMBER: f32 = 1e6;

#[derive(Debug, thiserror::Error)]
pub enum BadNetwork {
    #[error("{0}")]
    Unreadable(io::Error),
    #[error("it is too large: the limit is {0}")]
    TooLarge(String),
    #[error(
        "it is not a kosumi network or a KataGo one; those end in .net, .bin.gz, .bin or .txt.gz"
    )]
    Foreign,
    #[error("it has format version {0}, and this kosumi reads versions 1 and 2")]
    Version(usize),
    #[error("it is cut off; get a whole copy")]
    CutOff,
    #[error("it is damaged: {0}; get a new copy")]
    Damaged(String),
    #[error("it has {blocks} blocks of {channels} channels; the limits are {limits}")]
    Shape { blocks: usize, channels: usize, limits: String },
    #[error(
        "it is {0}, which kosumi does not run; use one of KataGo's convolutional networks of \
         model version 8 to 15, such as g170e-b10c128 or kata1-b18c384nbt"
    )]
    Unsupported(String),
}

impl BadNetwork {
    pub(super) fn damaged(how: impl Into<String>) -> Self {
        Self::Damaged(how.into())
    }
}

impl From<io::Error> for BadNetwork {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::UnexpectedEof => Self::CutOff,
            ErrorKind::InvalidInput | ErrorKind::InvalidData => Self::Damaged(error.to_string()),
            _ => Self::Unreadable(error),
        }
    }
}

pub fn read(file: impl Read) -> Result<Model, BadNetwork> {
    let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
    if file.fill_buf()?.starts_with(GZIP) {
        read_plain(&mut BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(file)))
    } else {
        read_plain(&mut file)
    }
}

fn read_plain(file: &mut dyn BufRead) -> Result<Model, BadNetwork> {
    if file.fill_buf()?.starts_with(kosumi::file::MAGIC) {
        kosumi::file::read(file)
    } else {
        katago::file::read(file).map(Model::KataGo)
    }
}
