//! Writes a small network in KataGo's format from a seed.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Kind {
    pub name: &'static str,
    pub version: usize,
    pub blocks: &'static [Block],
    pub activation: &'static str,
    /// The fields of an RMS norm at the trunk's tip, which otherwise has a batch norm.
    pub rms_tip: Option<&'static str>,
    pub is_binary: bool,
    /// The channels within a block.
    pub inner: usize,
}

pub enum Block {
    Ordinary,
    Pooling,
    Nested(&'static [Block]),
    /// Heads, key heads, the channels of a key and of a value, and whether RoPE is used and learned.
    Attention([usize; 6]),
    FeedForward,
}

use Block::{Attention, FeedForward, Nested, Ordinary, Pooling};

const fn kind(
    name: &'static str,
    version: usize,
    activation: &'static str,
    blocks: &'static [Block],
) -> Kind {
    Kind { name, version, blocks, activation, rms_tip: None, is_binary: true, inner: 24 }
}

const LEARNED_ROPE: Block = Attention([2, 2, 16, 16, 1, 1]);
const FIXED_ROPE: Block = Attention([3, 3, 12, 12, 1, 0]);
const SHARED_KEYS: Block = Attention([4, 2, 32, 8, 1, 1]);
const NO_ROPE: Block = Attention([2, 1, 7, 20, 0, 0]);

pub const KINDS: [Kind; 10] = [
    Kind { is_binary: false, ..kind("text", 8, "RELU", &[Ordinary, Pooling]) },
    kind("pooling", 10, "RELU", &[Pooling, Ordinary]),
    kind("nested", 13, "MISH", &[Nested(&[Pooling, Ordinary])]),
    kind("mixed", 15, "MISH", &[Nested(&[Pooling, Ordinary]), Pooling]),
    kind("four-policies", 16, "MISH", &[Ordinary]),
    Kind {
        rms_tip: Some("0 0"),
        ..kind(
            "nested-transformer",
            15,
            "MISH",
            &[Nested(&[LEARNED_ROPE, FeedForward]), Nested(&[LEARNED_ROPE, FeedForward])],
        )
    },
    Kind { rms_tip: Some("1 0"), ..kind("fixed-rope", 17, "SILU", &[FIXED_ROPE, FeedForward]) },
    kind("shared-keys", 17, "SILU", &[SHARED_KEYS, FeedForward, NO_ROPE]),
    kind("hybrid", 17, "RELU", &[Ordinary, FIXED_ROPE, Nested(&[Pooling, FeedForward])]),
    Kind { inner: 64, ..kind("wide-nested", 15, "MISH", &[Nested(&[Pooling, Ordinary])]) },
];

pub fn file(kind: &Kind) -> Vec<u8> {
    const CHANNELS: usize = 40;
    let mut writer = Writer { kind, file: Vec::new(), rng: Xoshiro256PlusPlus::seed_from_u64(1) };
    let (w, version) = (&mut writer, kind.version);
    w.text(&format!("tiny {version} 22 19"));
    w.text_from(13, "20 20 20 10 40 0.25 150");
    // The second has pass-alive areas found as if suicide were legal.
    w.text_from(15, &format!("0 {} 0 0 0 0 0 0", u8::from(version == 17)));
    w.text(&format!("trunk {} {CHANNELS} 24 24 8 8", kind.blocks.len()));
    w.text_from(15, &format!("{} 0 0 0 0 0", u8::from(kind.rms_tip.is_some())));
    w.convolution(5, 22, CHANNELS);
    w.matrix(19, CHANNELS);
    kind.blocks.iter().for_each(|block| w.block(block, CHANNELS));
    if let Some(fields) = kind.rms_tip {
        w.text(&format!("norm {CHANNELS} 0.001 {fields}"));
        w.numbers(CHANNELS, -1.5, 1.5);
        w.numbers(CHANNELS, -0.5, 0.5);
        w.function();
    } else {
        w.activation(CHANNELS);
    }

    let policies = match version {
        ..12 => 1,
        16 => 4,
        _ => 2,
    };
    w.text("policyhead");
    w.text_from(17, "2 0 0 0");
    w.convolution(1, CHANNELS, 12);
    w.pooling(1, CHANNELS, 12);
    w.activation(12);
    w.convolution(1, 12, policies);
    if version >= 15 {
        w.biased(24, 12);
        w.function();
    }
    w.matrix(if version >= 15 { 12 } else { 24 }, policies);

    w.text("valuehead");
    w.text_from(17, "0 0 0");
    w.convolution(1, CHANNELS, 34);
    w.activation(34);
    w.biased(3 * 34, 9);
    w.function();
    w.biased(9, 3);
    w.biased(9, if version >= 9 { 6 } else { 4 });
    w.convolution(1, 34, 1);
    writer.file
}

struct Writer<'a> {
    kind: &'a Kind,
    file: Vec<u8>,
    rng: Xoshiro256PlusPlus,
}

impl Writer<'_> {
    fn text(&mut self, words: &str) {
        self.file.extend(words.replace(' ', "\n").bytes().chain([b'\n']));
    }

    fn text_from(&mut self, version: usize, words: &str) {
        if self.kind.version >= version {
            self.text(words);
        }
    }

    fn numbers(&mut self, count: usize, least: f32, most: f32) {
        let numbers = (0..count).map(|_| self.rng.random_range(least..most));
        if self.kind.is_binary {
            self.file.extend(b"@BIN@");
            self.file.extend(numbers.flat_map(f32::to_le_bytes));
        } else {
            self.file.extend(numbers.flat_map(|number| format!("{number:e} ").into_bytes()));
        }
        self.file.push(b'\n');
    }

    fn weights(&mut self, inputs: usize, outputs: usize) {
        let most = 2.0 / (inputs as f32).sqrt();
        self.numbers(inputs * outputs, -most, most);
    }

    fn convolution(&mut self, width: usize, inputs: usize, outputs: usize) {
        self.text(&format!("conv {width} {width} {inputs} {outputs} 1 1"));
        self.weights(width * width * inputs, outputs);
    }

    fn matrix(&mut self, inputs: usize, outputs: usize) {
        self.text(&format!("matmul {inputs} {outputs}"));
        self.weights(inputs, outputs);
    }

    fn biased(&mut self, inputs: usize, outputs: usize) {
        self.matrix(inputs, outputs);
        self.text(&format!("bias {outputs}"));
        self.numbers(outputs, -0.5, 0.5);
    }

    fn function(&mut self) {
        self.text("function");
        self.text_from(11, &format!("ACTIVATION_{}", self.kind.activation));
    }

    fn activation(&mut self, channels: usize) {
        let has_scale = self.rng.random_bool(0.5);
        self.text(&format!("norm {channels} 0.001 {} 1", u8::from(has_scale)));
        self.numbers(channels, -0.5, 0.5);
        self.numbers(channels, 0.5, 2.0);
        if has_scale {
            self.numbers(channels, -1.5, 1.5);
        }
        self.numbers(channels, -0.5, 0.5);
        self.function();
    }

    fn pooling(&mut self, width: usize, inputs: usize, biased: usize) {
        self.convolution(width, inputs, 8);
        self.activation(8);
        self.matrix(24, biased);
    }

    fn token_norm(&mut self, channels: usize) {
        self.text(&format!("norm {channels} 0.000001"));
        self.numbers(channels, 0.5, 2.0);
    }

    fn block(&mut self, block: &Block, channels: usize) {
        let inner = self.kind.inner;
        let (width, nested) = match *block {
            Attention(shape) => return self.attention(shape, channels),
            FeedForward => {
                self.text(&format!("transformer_ffn_block name {channels} 70 1"));
                self.token_norm(channels);
                self.matrix(channels, 70);
                self.matrix(channels, 70);
                return self.matrix(70, channels);
            }
            Nested(blocks) => (1, blocks),
            Ordinary | Pooling => (3, &[][..]),
        };
        self.text(&match block {
            Ordinary => "ordinary_block name".into(),
            Pooling => "gpool_block name".into(),
            _ => format!("nested_bottleneck_block name {}", nested.len()),
        });
        self.activation(channels);
        self.convolution(width, channels, inner);
        if matches!(block, Pooling) {
            self.pooling(width, channels, inner);
        }
        nested.iter().for_each(|block| self.block(block, inner));
        self.activation(inner);
        self.convolution(width, inner, channels);
    }

    fn attention(&mut self, shape: [usize; 6], channels: usize) {
        let [heads, key_heads, keys, values, has_rope, is_learned] = shape;
        self.text(&format!(
            "transformer_attention_block name {}",
            shape.map(|it| it.to_string()).join(" ")
        ));
        self.token_norm(channels);
        for outputs in [heads * keys, key_heads * keys, key_heads * values] {
            self.matrix(channels, outputs);
        }
        self.matrix(heads * values, channels);
        if is_learned == 1 {
            self.text(&format!("frequencies {key_heads} {} 2", keys / 2));
            self.numbers(key_heads * keys, -2.0, 2.0);
        } else if has_rope == 1 {
            self.text("theta 100");
        }
    }
}
