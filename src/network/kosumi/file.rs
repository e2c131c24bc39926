//! The network file, which `train/export.py` writes and `docs/network.md` describes.

use std::io::Read;

use half::f16;

use super::input::PLANES;
use super::version_1_weights::{Block, Floats, Weights};
use super::version_2;
use crate::network::Model;
use crate::network::file::{BadNetwork, LARGEST_NUMBER};
use crate::network::kernel::{GROUP, Line};
use crate::network::layers::bytes::ByteConvolution;
use crate::network::layers::{
    Activation, CoarseConvolution, Convolution, Dense, Filters, Function, ResidualBlock,
};

pub const MAGIC: &[u8; 8] = b"KOSUMINN";
const MOST_BYTES: usize = 64 << 20;
const MOST_BLOCKS: usize = 40;
const MOST_CHANNELS: usize = 256;
const HIDDEN: usize = 64;
const IMITATOR_BLOCKS: usize = 2;
const IMITATOR_CHANNELS: usize = 64;

pub fn read(file: &mut dyn Read) -> Result<Model, BadNetwork> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_BYTES {
        return Err(BadNetwork::TooLarge(format!("{} MB", MOST_BYTES >> 20)));
    }
    let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or(BadNetwork::Foreign)?);
    let version = reader.count()?;
    if !matches!(version, 1..=3) {
        return Err(BadNetwork::Version(version));
    }
    let (blocks, channels) = (reader.count()?, reader.count()?);
    if blocks > MOST_BLOCKS || !(1..=MOST_CHANNELS).contains(&channels) || channels % GROUP != 0 {
        let limits =
            format!("{MOST_BLOCKS} blocks and {MOST_CHANNELS} channels, in multiples of {GROUP}");
        return Err(BadNetwork::Shape { blocks, channels, limits });
    }
    let model = match version {
        1 => Model::KosumiV1(reader.version_1(blocks, channels)?),
        _ => {
            let weights = reader.version_2(blocks, channels)?;
            let imitator = (version == 3).then(|| reader.imitator(channels)).transpose()?;
            Model::KosumiV2(version_2::Weights { imitator, ..weights })
        }
    };
    let checked = &bytes[..bytes.len() - reader.0.len()];
    if reader.count()? != crc32fast::hash(checked) as usize {
        return Err(BadNetwork::damaged("its checksum is wrong"));
    }
    if !reader.0.is_empty() {
        return Err(BadNetwork::damaged("it goes on after its checksum"));
    }
    Ok(model)
}

fn sound(numbers: Vec<f32>) -> Result<Vec<f32>, BadNetwork> {
    let are_sound = numbers.iter().all(|number| number.abs() <= LARGEST_NUMBER);
    are_sound.then_some(numbers).ok_or_else(|| BadNetwork::damaged("a weight is out of range"))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn words<const BYTES: usize>(&mut self, count: usize) -> Result<&'a [[u8; BYTES]], BadNetwork> {
        Ok(self.0.split_off(..BYTES * count).ok_or(BadNetwork::CutOff)?.as_chunks().0)
    }

    fn count(&mut self) -> Result<usize, BadNetwork> {
        Ok(u32::from_le_bytes(self.words(1)?[0]) as usize)
    }
}

/// Version 1: 8-bit filters, and 32-bit floats for the rest.
impl Reader<'_> {
    fn numbers(&mut self, count: usize) -> Result<Vec<f32>, BadNetwork> {
        sound(self.words(count)?.iter().map(|&word| f32::from_le_bytes(word)).collect())
    }

    fn groups(&mut self, channels: usize) -> Result<Vec<Floats>, BadNetwork> {
        Ok(self.numbers(channels)?.as_chunks().0.to_vec())
    }

    fn convolution(
        &mut self,
        width: usize,
        inputs: usize,
        outputs: usize,
    ) -> Result<ByteConvolution, BadNetwork> {
        let groups = self.words::<4>(width * width * inputs / 4 * outputs)?.as_chunks::<GROUP>().0;
        let filters = groups.iter().map(|group| Line(group.map(|four| four.map(|w| w as i8))));
        let filters = filters.collect();
        Ok(ByteConvolution {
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

    fn version_1(&mut self, blocks: usize, channels: usize) -> Result<Weights, BadNetwork> {
        Ok(Weights {
            stem: self.convolution(3, PLANES, channels)?,
            blocks: (0..blocks).map(|n| self.block(n, channels)).collect::<Result<_, _>>()?,
            head_gain: self.groups(channels)?,
            head: self.convolution(1, channels, channels)?,
            per_point: self.convolution(1, channels, GROUP)?,
            hidden: self.dense(3 * channels, HIDDEN)?,
            overall: self.dense(HIDDEN, 4)?,
        })
    }
}

fn relu(bias: &[f32]) -> Activation {
    Activation::new(&vec![1.0; bias.len()], bias, Function::Relu)
}

/// Versions 2 and 3: 16-bit floats throughout.
impl Reader<'_> {
    fn halves(&mut self, count: usize) -> Result<Vec<f32>, BadNetwork> {
        sound(self.words(count)?.iter().map(|&half| f16::from_le_bytes(half).to_f32()).collect())
    }

    fn filters(
        &mut self,
        width: usize,
        inputs: usize,
        outputs: usize,
    ) -> Result<Filters, BadNetwork> {
        Ok(Filters::new(width, inputs, outputs, &self.halves(width * width * inputs * outputs)?))
    }

    fn half_dense(&mut self, inputs: usize, outputs: usize) -> Result<Dense, BadNetwork> {
        Ok(Dense { weights: self.halves(inputs * outputs)?, bias: self.halves(outputs)? })
    }

    /// Residual blocks, and the activation of the trunk after them.
    fn blocks(
        &mut self,
        count: usize,
        mut trunk_bias: Vec<f32>,
    ) -> Result<(Vec<ResidualBlock>, Activation), BadNetwork> {
        let channels = trunk_bias.len();
        let block = |number: usize| {
            let block = ResidualBlock {
                entry_bias: trunk_bias.clone(),
                first: CoarseConvolution::new(self.filters(3, channels, channels)?),
                middle_bias: self.halves(channels)?,
                from_pool: (number % 2 == 1)
                    .then(|| self.half_dense(2 * channels, channels))
                    .transpose()?,
                second: CoarseConvolution::new(self.filters(3, channels, channels)?),
            };
            trunk_bias.iter_mut().zip(self.halves(channels)?).for_each(|(sum, bias)| *sum += bias);
            Ok(block)
        };
        Ok(((0..count).map(block).collect::<Result<_, BadNetwork>>()?, relu(&trunk_bias)))
    }

    fn imitator(&mut self, trunk_channels: usize) -> Result<version_2::Imitator, BadNetwork> {
        let channels = IMITATOR_CHANNELS;
        let (stem, mut bias) = (self.filters(3, PLANES, channels)?, self.halves(channels)?);
        let from_rank = self.half_dense(2, channels)?;
        let from_trunk = Convolution::new(&self.filters(1, trunk_channels, channels)?);
        bias.iter_mut().zip(self.halves(channels)?).for_each(|(sum, bias)| *sum += bias);
        let (blocks, tip) = self.blocks(IMITATOR_BLOCKS, bias)?;
        let policy = Convolution::new(&self.filters(1, channels, 1)?);
        // A bias of all logits changes nothing.
        self.halves(1)?;
        Ok(version_2::Imitator { stem, from_rank, from_trunk, blocks, tip, policy })
    }

    fn version_2(
        &mut self,
        blocks: usize,
        channels: usize,
    ) -> Result<version_2::Weights, BadNetwork> {
        let (stem, bias) = (self.filters(3, PLANES, channels)?, self.halves(channels)?);
        let (blocks, tip) = self.blocks(blocks, bias)?;
        Ok(version_2::Weights {
            stem,
            blocks,
            tip,
            head: Convolution::new(&self.filters(1, channels, channels)?),
            features: relu(&self.halves(channels)?),
            per_point: Convolution::new(&self.filters(1, channels, 2)?),
            per_point_bias: self.halves(2)?,
            hidden: self.half_dense(3 * channels, HIDDEN)?,
            overall: self.half_dense(HIDDEN, 5)?,
            imitator: None,
        })
    }
}
