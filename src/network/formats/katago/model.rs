//! A KataGo network's header, trunk and heads.

use std::io::BufRead;

use super::blocks::{USUAL_SIDE, convolution};
use super::layers::{MOST_CHANNELS, Reader, Result, require, require_fit, unsupported};
use super::tokens::Tokens;
use crate::network::features::katago::{GLOBALS, PLANES};
use crate::network::formats::error::BadNetwork;
use crate::network::model::{Family, Head, Model, Statistic, Trunk, Units};
use crate::network::ops::{Activation, Dense, Filters, RmsNorm};

const VERSIONS: std::ops::RangeInclusive<usize> = 8..=17;
const MOST_BLOCKS: usize = 100;

pub fn read(file: &mut dyn BufRead) -> Result<Model> {
    let mut tokens = Tokens::new(file);
    let mut start = || Ok((tokens.word()?.to_owned(), tokens.counts()?));
    let (name, [version, planes, globals]) = start().map_err(|error| match error {
        BadNetwork::Unreadable(_) => error,
        _ => BadNetwork::Foreign,
    })?;
    if !VERSIONS.contains(&version) {
        return unsupported(format!("of KataGo's model version {version}"));
    }
    require([planes, globals] == [PLANES, GLOBALS], "its inputs are not those of its version")?;
    let mut reader = Reader { tokens, version, weights: 0 };
    let model = reader.model(name)?;
    // Reading to the end also has a compressed file's checksum checked.
    require(reader.tokens.peek()?.is_none(), "it goes on after its last layer")?;
    Ok(model)
}

impl Reader<'_> {
    fn model(&mut self, name: String) -> Result<Model> {
        let (family, trunk) = (self.family()?, self.trunk()?);
        let (to_policy, policy) = self.policy_head(trunk.tip.channels)?;
        let (to_value, value) = self.value_head(trunk.tip.channels)?;
        require_fit(to_policy.width == to_value.width)?;
        let (to_heads, heads) = (convolution(to_policy.beside(&to_value)), vec![policy, value]);
        Ok(Model { name, version: self.version, family, trunk, to_heads, heads, imitator: None })
    }

    fn family(&mut self) -> Result<Family> {
        let (mut units, mut assumes_suicide) = ([20.0, 20.0, 20.0, 20.0, 40.0, 0.25, 30.0], false);
        if self.version >= 13 {
            for unit in &mut units {
                *unit = self.tokens.number()?;
            }
        }
        if self.version >= 15 {
            let [metadata, suicide] = self.tokens.counts()?;
            if metadata != 0 {
                return unsupported("KataGo's human-style network");
            }
            assumes_suicide = suicide != 0;
            self.spare_fields::<6>()?;
        }
        let [_, score, deviation, lead, variance_time, value_error, score_error] = units;
        let units = Units { score, deviation, lead, variance_time, value_error, score_error };
        Ok(Family::KataGo { units, assumes_suicide })
    }

    fn trunk(&mut self) -> Result<Trunk> {
        let [blocks, channels, ..] = self.named::<6>()?;
        if blocks > MOST_BLOCKS || channels > MOST_CHANNELS {
            let limits = format!("{MOST_BLOCKS} blocks and {MOST_CHANNELS} channels");
            return Err(BadNetwork::Shape { blocks, channels, limits });
        }
        let mut tip_kind = 0;
        if self.version >= 15 {
            [tip_kind] = self.tokens.counts()?;
            self.spare_fields::<5>()?;
        }
        let stem = self.stem(PLANES)?;
        require_fit(stem.outputs == channels)?;
        let from_globals = Some(Dense::unbiased(self.matrix_of(GLOBALS, channels)?));
        let blocks = self.blocks(blocks, channels, false)?;
        let (tip_norm, tip) = match tip_kind {
            0 => (None, self.activation(channels)?),
            1 => self.rms_tip(channels).map(|(norm, tip)| (Some(norm), tip))?,
            _ => return unsupported("a network with an unknown kind of norm"),
        };
        Ok(Trunk { stem, from_globals, blocks, tip_norm, tip })
    }

    fn rms_tip(&mut self, channels: usize) -> Result<(RmsNorm, Activation)> {
        let (epsilon, [is_spatial]) = (self.rms_epsilon(channels)?, self.tokens.counts()?);
        self.spare_fields::<1>()?;
        let (scale, shift) = (self.tokens.numbers(channels)?, self.tokens.numbers(channels)?);
        let norm = RmsNorm { channels, epsilon, is_spatial: is_spatial != 0 };
        Ok((norm, Activation::new(&scale, &shift, self.function()?)))
    }

    /// With its first layer, as for the value head.
    fn policy_head(&mut self, channels: usize) -> Result<(Filters, Head)> {
        self.named::<0>()?;
        if self.version >= 17 {
            // The count of its outputs, which its layers give again.
            self.tokens.counts::<1>()?;
            self.spare_fields::<3>()?;
        }
        let mut first = self.filters(channels)?;
        let inner = first.outputs;
        let pooling = self.pooling(&mut first)?;
        let (activation, logits) = (self.activation(inner)?, self.filters(inner)?);
        let pooled = pooling.to_bias.inputs();
        let hidden = (self.version >= 15).then(|| self.hidden(pooled)).transpose()?;
        let pass =
            self.matrix_of(hidden.as_ref().map_or(pooled, Dense::outputs), logits.outputs)?;
        let head = Head {
            pooling: Some(pooling),
            activation,
            // Any outputs after the policy and the optimistic one are only for training.
            per_point_bias: vec![0.0; logits.outputs.min(2)],
            per_point: convolution(logits),
            statistics: &[],
            hidden,
            overall: vec![Dense::unbiased(pass)],
        };
        Ok((first, head))
    }

    fn value_head(&mut self, channels: usize) -> Result<(Filters, Head)> {
        use Statistic::{Mean, MeanBySide, MeanBySideSquared};
        self.named::<0>()?;
        if self.version >= 17 {
            self.spare_fields::<3>()?;
        }
        let first = self.filters(channels)?;
        let (activation, hidden) =
            (self.activation(first.outputs)?, self.hidden(3 * first.outputs)?);
        let (outcome, scores) = (self.biased(hidden.outputs())?, self.biased(hidden.outputs())?);
        require_fit(outcome.outputs() == 3)?;
        require_fit(scores.outputs() == if self.version >= 9 { 6 } else { 4 })?;
        let head = Head {
            pooling: None,
            activation,
            per_point: convolution(self.filters(first.outputs)?),
            per_point_bias: vec![0.0],
            statistics: &[Mean, MeanBySide(USUAL_SIDE), MeanBySideSquared(USUAL_SIDE)],
            hidden: Some(hidden),
            overall: vec![outcome, scores],
        };
        Ok((first, head))
    }
}
