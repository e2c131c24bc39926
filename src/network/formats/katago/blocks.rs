//! The blocks of a KataGo network's trunk.

use super::layers::{MOST_CHANNELS, Reader, Result, require, require_fit, unsupported};
use crate::network::formats::error::BadNetwork;
use crate::network::kernel::Precision;
use crate::network::model::{Block, Pooling, Residual, Statistic};
use crate::network::ops::{
    Activation, AttentionShape, Convolution, Dense, Filters, Layer, PACK, Rope, TokenNorm,
};

const MOST_NESTED_BLOCKS: usize = 16;
const MOST_HEADS: usize = 64;
/// The side from which KataGo's pooling counts the board's.
pub const USUAL_SIDE: f32 = 14.0;

pub fn convolution(filters: Filters) -> Convolution {
    Convolution::new(filters, Precision::Shorts)
}

/// Bottlenecks and the blocks in them bear 8 bits. A plain network does not: b10c128's score would
/// move by 0.4 points.
fn in_trunk(filters: Filters, input: &mut Activation, is_in_bottleneck: bool) -> Convolution {
    if is_in_bottleneck && filters.inputs > PACK && filters.inputs.is_multiple_of(PACK) {
        Convolution::rotated(filters, input)
    } else {
        convolution(filters)
    }
}

impl Reader<'_> {
    pub fn blocks(
        &mut self,
        count: usize,
        channels: usize,
        are_nested: bool,
    ) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for _ in 0..count {
            match (self.block(channels, are_nested)?, blocks.last_mut()) {
                (Block::Transformer(more), Some(Block::Transformer(layers))) => layers.extend(more),
                (block, _) => blocks.push(block),
            }
        }
        Ok(blocks)
    }

    fn block(&mut self, channels: usize, is_nested: bool) -> Result<Block> {
        let kind = self.tokens.word()?.to_owned();
        let nested_blocks = match kind.as_str() {
            "ordinary_block" | "gpool_block" => self.named::<0>().map(|_| 0)?,
            "nested_bottleneck_block" if !is_nested => self.named::<1>()?[0],
            "transformer_attention_block" => {
                return Ok(Block::Transformer(self.attention(channels)?.into()));
            }
            "transformer_ffn_block" => {
                return Ok(Block::Transformer(vec![self.feed_forward(channels)?]));
            }
            _ => return Err(BadNetwork::damaged(format!("it has a block of the kind {kind}"))),
        };
        if nested_blocks > MOST_NESTED_BLOCKS {
            return Err(BadNetwork::TooLarge(format!("{MOST_NESTED_BLOCKS} blocks within one")));
        }
        let (mut entry, mut first) = (self.activation(channels)?, self.filters(channels)?);
        let inner = first.outputs;
        let pooling = (kind == "gpool_block").then(|| self.pooling(&mut first)).transpose()?;
        let mut nested = self.blocks(nested_blocks, inner, true)?;
        let (mut middle, second) = (self.activation(inner)?, self.filters(inner)?);
        require_fit(second.outputs == channels)?;
        if let ([Block::Transformer(layers)], 1, 1) = (&mut nested[..], first.width, second.width) {
            let inner = std::mem::take(layers);
            return Ok(Block::Transformer(Layer::bottleneck(
                (entry, &first),
                inner,
                (middle, &second),
            )));
        }
        let is_in_bottleneck = is_nested || !nested.is_empty();
        let first = in_trunk(first, &mut entry, is_in_bottleneck);
        let second = in_trunk(second, &mut middle, is_in_bottleneck);
        Ok(Block::Residual(Box::new(Residual { entry, first, pooling, nested, middle, second })))
    }

    /// Puts the filters of the pooled channels beside the `regular` ones.
    pub fn pooling(&mut self, regular: &mut Filters) -> Result<Pooling> {
        let pooled = self.filters(regular.inputs)?;
        let branch = Some(self.activation(pooled.outputs)?);
        let to_bias = Dense::unbiased(self.matrix_of(3 * pooled.outputs, regular.outputs)?);
        require_fit(pooled.width == regular.width)?;
        *regular = regular.beside(&pooled);
        let statistics = &[Statistic::Mean, Statistic::MeanBySide(USUAL_SIDE), Statistic::Maximum];
        Ok(Pooling { branch, statistics, to_bias })
    }

    fn attention(&mut self, channels: usize) -> Result<[Layer; 2]> {
        let [heads, key_heads, key_channels, value_channels, has_rope, is_learned] =
            self.named()?;
        let padded = key_channels.max(value_channels).min(MOST_CHANNELS + 1).next_multiple_of(16);
        if heads > MOST_HEADS || heads * padded > MOST_CHANNELS {
            let limits =
                format!("{MOST_HEADS} heads of attention, with {MOST_CHANNELS} channels in all");
            return Err(BadNetwork::TooLarge(limits));
        }
        require_fit(![heads, key_heads, key_channels, value_channels].contains(&0))?;
        require_fit(heads % key_heads == 0 && (has_rope == 0 || key_channels % 2 == 0))?;
        let norm = self.token_norm(channels)?;
        let matrices = [
            self.matrix_of(channels, heads * key_channels)?,
            self.matrix_of(channels, key_heads * key_channels)?,
            self.matrix_of(channels, key_heads * value_channels)?,
            self.matrix_of(heads * value_channels, channels)?,
        ];
        let rope = if has_rope == 0 {
            Rope::None
        } else if is_learned == 0 {
            let theta = self.named::<0>().and_then(|_| self.tokens.number())?;
            require(theta > 0.0, "its RoPE has no frequencies")?;
            Rope::Fixed { theta }
        } else {
            require_fit(self.named()? == [key_heads, key_channels / 2, 2])?;
            Rope::Learned(self.tokens.numbers(key_heads * key_channels)?)
        };
        let shape = AttentionShape { heads, key_heads, key_channels, value_channels };
        Ok(Layer::attention(shape, &rope, &norm, matrices.each_ref()))
    }

    fn feed_forward(&mut self, channels: usize) -> Result<Layer> {
        let [stated_channels, hidden, is_gated] = self.named()?;
        if is_gated == 0 {
            return unsupported("a transformer whose feed-forward layers have no gate");
        }
        require_fit(stated_channels == channels)?;
        let norm = self.token_norm(channels)?;
        let [up, gate] = [self.matrix_of(channels, hidden)?, self.matrix_of(channels, hidden)?];
        Ok(Layer::feed_forward(&norm, [&up, &gate, &self.matrix_of(hidden, channels)?]))
    }

    fn token_norm(&mut self, channels: usize) -> Result<TokenNorm> {
        Ok(TokenNorm {
            epsilon: self.rms_epsilon(channels)?,
            gains: self.tokens.numbers(channels)?,
        })
    }
}
