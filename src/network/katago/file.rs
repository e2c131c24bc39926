//! KataGo's model file: a header, then each layer's name, sizes and weights in the order of use.
//!
//! Each layer is quantised as soon as it is read, so loading takes little more memory than running.

use std::io::BufRead;

use super::input::{GLOBALS, PLANES};
use super::tokens::Tokens;
use super::{Between, Block, PolicyHead, Pooling, Units, ValueHead, Weights};
use crate::network::file::BadNetwork;
use crate::network::layers::{Activation, BAND, Convolution, Dense, Filters, Function};

const VERSIONS: std::ops::RangeInclusive<usize> = 8..=15;
const MOST_BLOCKS: usize = 100;
const MOST_NESTED_BLOCKS: usize = 8;
const MOST_CHANNELS: usize = 1024;
/// With channels counted in whole bands. The largest published network, b40c768nbt, has 233 million.
const MOST_WEIGHTS: usize = 300_000_000;

type Result<T> = std::result::Result<T, BadNetwork>;

pub fn read(file: &mut dyn BufRead) -> Result<Weights> {
    let mut tokens = Tokens::new(file);
    let mut start = || Ok((tokens.word()?.to_owned(), tokens.counts()?));
    let (name, [version, planes, globals]) = start().map_err(|error| match error {
        BadNetwork::Unreadable(_) => error,
        _ => BadNetwork::Foreign,
    })?;
    if !VERSIONS.contains(&version) {
        let kind =
            if version > *VERSIONS.end() { " (the newer kind, with transformers)" } else { "" };
        return Err(BadNetwork::Unsupported(format!("of KataGo's model version {version}{kind}")));
    }
    let mut reader = Reader { tokens, version, weights: 0 };
    require([planes, globals] == [PLANES, GLOBALS], "its inputs are not those of its version")?;
    let weights = reader.model(name)?;
    // Reading to the end also has a compressed file's checksum checked.
    require(reader.tokens.peek()?.is_none(), "it goes on after its last layer")?;
    Ok(weights)
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(BadNetwork::damaged(otherwise)) }
}

fn require_fit(fits: bool) -> Result<()> {
    require(fits, "the sizes of its layers do not fit together")
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    version: usize,
    /// How many the layers so far have.
    weights: usize,
}

impl Reader<'_> {
    fn model(&mut self, name: String) -> Result<Weights> {
        let units = self.units()?;
        if self.version >= 15 && self.tokens.counts::<8>()?[0] != 0 {
            return Err(BadNetwork::Unsupported("KataGo's human-style network".into()));
        }
        let [blocks, channels, ..] = self.named::<6>()?;
        if blocks > MOST_BLOCKS || channels > MOST_CHANNELS {
            let limits = format!("{MOST_BLOCKS} blocks and {MOST_CHANNELS} channels");
            return Err(BadNetwork::Shape { blocks, channels, limits });
        }
        if self.version >= 15 && self.tokens.counts::<6>()?[0] != 0 {
            return Err(BadNetwork::Unsupported("a network with RMS normalisation".into()));
        }
        let (stem, from_globals) = (self.any_filters(PLANES)?, self.dense(GLOBALS)?);
        require_fit(stem.outputs == channels && from_globals.outputs() == channels)?;
        let blocks = (0..blocks).map(|_| self.block(channels, false)).collect::<Result<_>>()?;
        let tip = self.activation(channels)?;
        let (policy_filters, policy) = self.policy_head(channels)?;
        let (value_filters, value) = self.value_head(channels)?;
        require_fit(policy_filters.width == value_filters.width)?;
        let (heads, version) =
            (Convolution::new(&policy_filters.beside(&value_filters)), self.version);
        Ok(Weights { name, version, units, stem, from_globals, blocks, tip, heads, policy, value })
    }

    fn units(&mut self) -> Result<Units> {
        let mut units = [20.0, 20.0, 20.0, 20.0, 40.0, 0.25, 30.0];
        if self.version >= 13 {
            for unit in &mut units {
                *unit = self.tokens.number()?;
            }
        }
        let [_, score, deviation, lead, variance_time, value_error, score_error] = units;
        Ok(Units { score, deviation, lead, variance_time, value_error, score_error })
    }

    fn block(&mut self, channels: usize, is_nested: bool) -> Result<Block> {
        let kind = self.tokens.word()?.to_owned();
        let nested_blocks = match kind.as_str() {
            "ordinary_block" | "gpool_block" => self.named::<0>().map(|_| None)?,
            "nested_bottleneck_block" if !is_nested => Some(self.named::<1>()?[0]),
            _ if kind.contains("transformer") => {
                return Err(BadNetwork::Unsupported("a transformer network".into()));
            }
            _ => return Err(BadNetwork::damaged(format!("it has a block of the kind {kind}"))),
        };
        let entry = self.activation(channels)?;
        let mut first = self.filters(channels)?;
        let inner = first.outputs;
        let between = match nested_blocks {
            Some(..=MOST_NESTED_BLOCKS) => {
                let blocks = (0..nested_blocks.unwrap_or(0)).map(|_| self.block(inner, true));
                Between::Blocks(blocks.collect::<Result<_>>()?)
            }
            Some(_) => {
                return Err(BadNetwork::TooLarge(format!(
                    "{MOST_NESTED_BLOCKS} blocks within one"
                )));
            }
            None if kind == "gpool_block" => Between::Pooling(self.pooling(&mut first)?),
            None => Between::Nothing,
        };
        let (middle, second) = (self.activation(inner)?, self.filters(inner)?);
        require_fit(second.outputs == channels)?;
        let (first, second) = (Convolution::new(&first), Convolution::new(&second));
        Ok(Block { entry, first, between, middle, second })
    }

    /// Puts the filters of the pooled channels beside the `regular` ones.
    fn pooling(&mut self, regular: &mut Filters) -> Result<Pooling> {
        let pooled = self.filters(regular.inputs)?;
        let (activation, to_bias) =
            (self.activation(pooled.outputs)?, self.dense(3 * pooled.outputs)?);
        require_fit(pooled.width == regular.width && to_bias.outputs() == regular.outputs)?;
        *regular = regular.beside(&pooled);
        Ok(Pooling { activation, to_bias })
    }

    fn policy_head(&mut self, channels: usize) -> Result<(Filters, PolicyHead)> {
        self.named::<0>()?;
        let mut first = self.filters(channels)?;
        let inner = first.outputs;
        let pooling = self.pooling(&mut first)?;
        let (activation, logits) =
            (self.activation(inner)?, Convolution::new(&self.filters(inner)?));
        let pooled = pooling.to_bias.inputs();
        let pass_hidden =
            if self.version >= 15 { Some((self.biased(pooled)?, self.function()?)) } else { None };
        let pass = self.dense(pass_hidden.as_ref().map_or(pooled, |(layer, _)| layer.outputs()))?;
        Ok((first, PolicyHead { pooling, activation, logits, pass_hidden, pass }))
    }

    fn value_head(&mut self, channels: usize) -> Result<(Filters, ValueHead)> {
        self.named::<0>()?;
        let first = self.filters(channels)?;
        let activation = self.activation(first.outputs)?;
        let (hidden, function) = (self.biased(3 * first.outputs)?, self.function()?);
        let (outcome, scores) = (self.biased(hidden.outputs())?, self.biased(hidden.outputs())?);
        require_fit(outcome.outputs() == 3)?;
        require_fit(scores.outputs() == if self.version >= 9 { 6 } else { 4 })?;
        let ownership = Convolution::new(&self.filters(first.outputs)?);
        Ok((first, ValueHead { activation, hidden, function, outcome, scores, ownership }))
    }

    /// The sizes that follow a layer's name.
    fn named<const COUNT: usize>(&mut self) -> Result<[usize; COUNT]> {
        self.tokens.word()?;
        self.tokens.counts()
    }

    /// Checks a layer's sizes, and then reads its weights.
    fn weights(&mut self, taps: usize, inputs: usize, outputs: usize) -> Result<Vec<f32>> {
        require_fit(outputs > 0)?;
        if outputs > MOST_CHANNELS {
            return Err(BadNetwork::TooLarge(format!("{MOST_CHANNELS} channels in a layer")));
        }
        self.weights += taps * inputs.next_multiple_of(BAND) * outputs.next_multiple_of(BAND);
        if self.weights > MOST_WEIGHTS {
            return Err(BadNetwork::TooLarge(format!(
                "{} million weights",
                MOST_WEIGHTS / 1_000_000
            )));
        }
        self.tokens.numbers(taps * inputs * outputs)
    }

    fn any_filters(&mut self, inputs: usize) -> Result<Filters> {
        let [height, width, stated_inputs, outputs, dilations @ ..] = self.named::<6>()?;
        require_fit(stated_inputs == inputs)?;
        if height != width || !matches!(width, 1 | 3 | 5 | 7) || dilations != [1, 1] {
            return Err(unusual_window());
        }
        Ok(Filters::new(width, inputs, outputs, &self.weights(width * width, inputs, outputs)?))
    }

    fn filters(&mut self, inputs: usize) -> Result<Filters> {
        Some(self.any_filters(inputs)?).filter(|it| it.width <= 3).ok_or_else(unusual_window)
    }

    fn dense(&mut self, inputs: usize) -> Result<Dense> {
        let [stated_inputs, outputs] = self.named()?;
        require_fit(stated_inputs == inputs)?;
        Ok(Dense { weights: self.weights(1, inputs, outputs)?, bias: vec![0.0; outputs] })
    }

    fn biased(&mut self, inputs: usize) -> Result<Dense> {
        let layer = self.dense(inputs)?;
        require_fit(self.named()? == [layer.outputs()])?;
        Ok(Dense { bias: self.tokens.numbers(layer.outputs())?, ..layer })
    }

    /// A batch normalisation and the function after it.
    fn activation(&mut self, channels: usize) -> Result<Activation> {
        require_fit(self.named()? == [channels])?;
        let (epsilon, [has_scale, has_shift]) = (self.tokens.number()?, self.tokens.counts()?);
        let (mean, variance) = (self.tokens.numbers(channels)?, self.tokens.numbers(channels)?);
        let mut optional = |is_there: usize, default: f32| {
            if is_there == 0 { Ok(vec![default; channels]) } else { self.tokens.numbers(channels) }
        };
        let (mut scale, mut shift) = (optional(has_scale, 1.0)?, optional(has_shift, 0.0)?);
        for i in 0..channels {
            require(variance[i] + epsilon > 0.0, "a variance is not above zero")?;
            scale[i] /= (variance[i] + epsilon).sqrt();
            shift[i] -= mean[i] * scale[i];
        }
        Ok(Activation::new(&scale, &shift, self.function()?))
    }

    fn function(&mut self) -> Result<Function> {
        self.named::<0>()?;
        if self.version < 11 {
            return Ok(Function::Relu);
        }
        match self.tokens.word()? {
            "ACTIVATION_IDENTITY" => Ok(Function::Identity),
            "ACTIVATION_RELU" => Ok(Function::Relu),
            "ACTIVATION_MISH" => Ok(Function::Mish),
            other if other.starts_with("ACTIVATION_") => {
                Err(BadNetwork::Unsupported(format!("a network with {other}")))
            }
            _ => Err(BadNetwork::damaged("an activation has no kind")),
        }
    }
}

fn unusual_window() -> BadNetwork {
    BadNetwork::Unsupported("a network with convolutions of an unusual shape".into())
}
