//! Our own network file, which `train/export.py` writes and `docs/network.md` describes.

use std::io::Read;

use half::f16;

use super::error::{BadNetwork, LARGEST_NUMBER};
use crate::network::features::kosumi::PLANES;
use crate::network::kernel::Precision;
use crate::network::model::{
    Block, Family, Head, Imitator, Model, Pooling, Residual, Statistic, Trunk,
};
use crate::network::ops::{Activation, Convolution, Dense, Filters, Function};

pub const MAGIC: &[u8; 8] = b"KOSUMINN";
const MOST_BYTES: usize = 64 << 20;
const MOST_BLOCKS: usize = 40;
const MOST_CHANNELS: usize = 256;
const CHANNEL_STEP: usize = 16;
const HIDDEN: usize = 64;
const IMITATOR_BLOCKS: usize = 2;
const IMITATOR_CHANNELS: usize = 64;

type Result<T> = std::result::Result<T, BadNetwork>;

pub fn read(file: &mut dyn Read) -> Result<Model> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_BYTES {
        return Err(BadNetwork::TooLarge(format!("{} MB", MOST_BYTES >> 20)));
    }
    let mut reader =
        Reader { rest: bytes.strip_prefix(MAGIC).ok_or(BadNetwork::Foreign)?, version: 0 };
    reader.version = reader.count()?;
    if !matches!(reader.version, 1..=3) {
        return Err(BadNetwork::Version(reader.version));
    }
    let (blocks, channels) = (reader.count()?, reader.count()?);
    if blocks > MOST_BLOCKS
        || !(1..=MOST_CHANNELS).contains(&channels)
        || channels % CHANNEL_STEP != 0
    {
        let limits = format!(
            "{MOST_BLOCKS} blocks and {MOST_CHANNELS} channels, in multiples of {CHANNEL_STEP}"
        );
        return Err(BadNetwork::Shape { blocks, channels, limits });
    }
    let model = reader.model(blocks, channels)?;
    let checked = &bytes[..bytes.len() - reader.rest.len()];
    if reader.count()? != crc32fast::hash(checked) as usize {
        return Err(BadNetwork::damaged("its checksum is wrong"));
    }
    if !reader.rest.is_empty() {
        return Err(BadNetwork::damaged("it goes on after its checksum"));
    }
    Ok(model)
}

struct Reader<'a> {
    rest: &'a [u8],
    version: usize,
}

impl<'a> Reader<'a> {
    fn model(&mut self, blocks: usize, channels: usize) -> Result<Model> {
        let (stem, bias) = self.filters(3, PLANES, channels)?;
        let trunk = self.trunk(stem, None, bias, blocks)?;
        let (to_heads, bias) = self.filters(1, channels, channels)?;
        let [per_point, overall] = if self.version == 1 { [16, 4] } else { [2, 5] };
        let (per_point, per_point_bias) = self.filters(1, channels, per_point)?;
        let head = Head {
            pooling: None,
            activation: relu(&vec![1.0; channels], &bias),
            per_point: Convolution::new(per_point, Precision::Shorts),
            // The policy and the ownership.
            per_point_bias: per_point_bias[..2].into(),
            statistics: &[Statistic::Mean, Statistic::Maximum, Statistic::MeanBySide(9.0)],
            hidden: Some(self.dense(3 * channels, HIDDEN)?.followed_by(Function::Relu)),
            overall: vec![self.dense(HIDDEN, overall)?],
        };
        Ok(Model {
            name: format!("kosumi-b{blocks}c{channels}"),
            version: self.version,
            family: Family::Kosumi,
            trunk,
            to_heads: Convolution::new(to_heads, Precision::Shorts),
            heads: vec![head],
            imitator: (self.version == 3).then(|| self.imitator(channels)).transpose()?,
        })
    }

    /// `bias` is the stem's. Each block's is added to it.
    fn trunk(
        &mut self,
        stem: Filters,
        from_globals: Option<Dense>,
        mut bias: Vec<f32>,
        count: usize,
    ) -> Result<Trunk> {
        let (channels, mut blocks) = (bias.len(), Vec::new());
        for number in 0..count {
            let entry = self.trunk_activation(&bias)?;
            let (first, middle_bias) = self.filters(3, channels, channels)?;
            let to_bias =
                (number % 2 == 1).then(|| self.dense(2 * channels, channels)).transpose()?;
            let (second, more) = self.filters(3, channels, channels)?;
            add(&mut bias, &more);
            let statistics = &[Statistic::Mean, Statistic::Maximum];
            blocks.push(Block::Residual(Box::new(Residual {
                entry,
                first: Convolution::new(first, Precision::Bytes),
                pooling: to_bias.map(|to_bias| Pooling { branch: None, statistics, to_bias }),
                nested: Vec::new(),
                middle: relu(&vec![1.0; channels], &middle_bias),
                second: Convolution::new(second, Precision::Bytes),
            })));
        }
        Ok(Trunk { stem, from_globals, blocks, tip_norm: None, tip: self.trunk_activation(&bias)? })
    }

    /// Version 1 has a gain for each channel.
    fn trunk_activation(&mut self, bias: &[f32]) -> Result<Activation> {
        let gains =
            if self.version == 1 { self.numbers(bias.len())? } else { vec![1.0; bias.len()] };
        Ok(relu(&gains, bias))
    }

    fn imitator(&mut self, trunk_channels: usize) -> Result<Imitator> {
        let channels = IMITATOR_CHANNELS;
        let (stem, mut bias) = self.filters(3, PLANES, channels)?;
        let from_rank = self.dense(2, channels)?;
        let (from_trunk, more) = self.filters(1, trunk_channels, channels)?;
        add(&mut bias, &more);
        Ok(Imitator {
            trunk: self.trunk(stem, Some(from_rank), bias, IMITATOR_BLOCKS)?,
            from_trunk: Convolution::new(from_trunk, Precision::Shorts),
            // A bias of all logits changes nothing.
            policy: Convolution::new(self.filters(1, channels, 1)?.0, Precision::Shorts),
        })
    }

    /// With their biases.
    fn filters(
        &mut self,
        width: usize,
        inputs: usize,
        outputs: usize,
    ) -> Result<(Filters, Vec<f32>)> {
        let count = width * width * inputs * outputs;
        let weights = if self.version == 1 {
            let (bytes, scales) = (self.words::<4>(count / 4)?, self.numbers(outputs)?);
            let weight = |i: usize| {
                let (input, output) = (i / outputs, i % outputs);
                f32::from(bytes[input / 4 * outputs + output][input % 4] as i8) * scales[output]
            };
            (0..count).map(weight).collect()
        } else {
            self.numbers(count)?
        };
        Ok((Filters::new(width, inputs, outputs, &weights), self.numbers(outputs)?))
    }

    fn dense(&mut self, inputs: usize, outputs: usize) -> Result<Dense> {
        let weights = Filters::new(1, inputs, outputs, &self.numbers(inputs * outputs)?);
        Ok(Dense::new(weights, &self.numbers(outputs)?))
    }

    fn numbers(&mut self, count: usize) -> Result<Vec<f32>> {
        let numbers: Vec<f32> = if self.version == 1 {
            self.words(count)?.iter().map(|&word| f32::from_le_bytes(word)).collect()
        } else {
            self.words(count)?.iter().map(|&half| f16::from_le_bytes(half).to_f32()).collect()
        };
        let are_sound = numbers.iter().all(|number| number.abs() <= LARGEST_NUMBER);
        are_sound.then_some(numbers).ok_or_else(|| BadNetwork::damaged("a weight is out of range"))
    }

    fn count(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.words(1)?[0]) as usize)
    }

    fn words<const BYTES: usize>(&mut self, count: usize) -> Result<&'a [[u8; BYTES]]> {
        Ok(self.rest.split_off(..BYTES * count).ok_or(BadNetwork::CutOff)?.as_chunks().0)
    }
}

/// Gives `max((x + bias) * gain, 0)`.
fn relu(gains: &[f32], bias: &[f32]) -> Activation {
    let shift: Vec<f32> = gains.iter().zip(bias).map(|(gain, bias)| gain * bias).collect();
    Activation::new(gains, &shift, Function::Relu)
}

fn add(sums: &mut [f32], more: &[f32]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
