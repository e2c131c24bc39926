//! The network file, which `train/export.py` writes and `docs/network.md` describes.

use std::io::{self, Read};
use std::path::Path;

use super::input::PLANES;
use super::weights::{Block, Convolution, Dense, Filters, Floats, GROUP, Weights};

const MAGIC: &[u8; 8] = b"KOSUMINN";
const VERSION: usize = 1;
const MOST_BYTES: u64 = 64 << 20;
const MOST_BLOCKS: usize = 40;
const MOST_CHANNELS: usize = 256;
/// No sum of products of numbers up to this can overflow on its way through the network.
const LARGEST_NUMBER: f32 = 1e6;
const HIDDEN: usize = 64;
const OVERALL: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum BadNetwork {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not a plain file")]
    NotAFile,
    #[error("it is larger than the limit of {} MB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("it is not a kosumi network")]
    Foreign,
    #[error("it has format version {0}, and this kosumi reads version {VERSION}")]
    Version(usize),
    #[error("it is cut off")]
    CutOff,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error(
        "it has {0} blocks of {1} channels; the limits are {MOST_BLOCKS} blocks and \
         {MOST_CHANNELS} channels, in multiples of {GROUP}"
    )]
    Shape(usize, usize),
}

pub fn load(path: &Path) -> Result<Weights, BadNetwork> {
    // Opening a pipe would wait for a writer.
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(BadNetwork::NotAFile);
    }
    if metadata.len() > MOST_BYTES {
        return Err(BadNetwork::TooLarge);
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    parse(&bytes)
}

pub fn parse(bytes: &[u8]) -> Result<Weights, BadNetwork> {
    let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or(BadNetwork::Foreign)?);
    let version = reader.count()?;
    if version != VERSION {
        return Err(BadNetwork::Version(version));
    }
    let (blocks, channels) = (reader.count()?, reader.count()?);
    if blocks > MOST_BLOCKS || !(1..=MOST_CHANNELS).contains(&channels) || channels % GROUP != 0 {
        return Err(BadNetwork::Shape(blocks, channels));
    }
    let weights = reader.weights(blocks, channels)?;
    let checked = &bytes[..bytes.len() - reader.0.len()];
    if reader.count()? != crc32fast::hash(checked) as usize {
        return Err(BadNetwork::Damaged("its checksum is wrong"));
    }
    if !reader.0.is_empty() {
        return Err(BadNetwork::Damaged("it goes on after its checksum"));
    }
    Ok(weights)
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn words(&mut self, count: usize) -> Result<&'a [[u8; 4]], BadNetwork> {
        Ok(self.0.split_off(..4 * count).ok_or(BadNetwork::CutOff)?.as_chunks().0)
    }

    fn count(&mut self) -> Result<usize, BadNetwork> {
        Ok(u32::from_le_bytes(self.words(1)?[0]) as usize)
    }

    fn numbers(&mut self, count: usize) -> Result<Vec<f32>, BadNetwork> {
        let numbers: Vec<f32> = self.words(count)?.iter().map(|&w| f32::from_le_bytes(w)).collect();
        let are_sound = numbers.iter().all(|number| number.abs() <= LARGEST_NUMBER);
        are_sound.then_some(numbers).ok_or(BadNetwork::Damaged("a weight is out of range"))
    }

    fn groups(&mut self, channels: usize) -> Result<Vec<Floats>, BadNetwork> {
        Ok(self.numbers(channels)?.as_chunks().0.to_vec())
    }

    fn convolution(
        &mut self,
        width: usize,
        inputs: usize,
        outputs: usize,
    ) -> Result<Convolution, BadNetwork> {
        let groups = self.words(width * width * inputs / 4 * outputs)?.as_chunks::<GROUP>().0;
        let filters = groups.iter().map(|group| Filters(group.map(|four| four.map(|w| w as i8))));
        let filters = filters.collect();
        Ok(Convolution {
            width,
            filters,
            scale: self.groups(outputs)?,
            bias: self.groups(outputs)?,
        })
    }

    fn dense(&mut self, inputs: usize, outputs: usize) -> Result<Dense, BadNetwork> {
        Ok(Dense { weights: self.numbers(inputs * outputs)?, bias: self.numbers(outputs)? })
    }

    fn block(&mut self, number: usize, channels: usize) -> Result<Block, BadNetwork> {
        Ok(Block {
            gain: self.groups(channels)?,
            first: self.convolution(3, channels, channels)?,
            from_pool: (number % 2 == 1).then(|| self.dense(2 * channels, channels)).transpose()?,
            second: self.convolution(3, channels, channels)?,
        })
    }

    fn weights(&mut self, blocks: usize, channels: usize) -> Result<Weights, BadNetwork> {
        Ok(Weights {
            stem: self.convolution(3, PLANES, channels)?,
            blocks: (0..blocks).map(|n| self.block(n, channels)).collect::<Result<_, _>>()?,
            head_gain: self.groups(channels)?,
            head: self.convolution(1, channels, channels)?,
            per_point: self.convolution(1, channels, GROUP)?,
            hidden: self.dense(3 * channels, HIDDEN)?,
            overall: self.dense(HIDDEN, OVERALL)?,
        })
    }
}
