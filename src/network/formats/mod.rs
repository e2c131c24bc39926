//! A reader for each kind of network file. All give a [`Model`].

mod error;
mod katago;
mod kosumi;

use std::io::{BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use super::model::Model;
pub use error::BadNetwork;

const GZIP: &[u8] = b"\x1f\x8b";
const BUFFER_BYTES: usize = 1 << 16;
pub fn read(file: &mut dyn Read) -> Result<Model, BadNetwork> {
    let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
    if file.fill_buf()?.starts_with(GZIP) {
        read_plain(&mut BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(file)))
    } else {
        read_plain(&mut file)
    }
}

fn read_plain(file: &mut dyn BufRead) -> Result<Model, BadNetwork> {
    if file.fill_buf()?.starts_with(kosumi::MAGIC) {
        kosumi::read(file)
    } else {
        katago::read(file)
    }
}
