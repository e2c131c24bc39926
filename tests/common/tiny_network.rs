//! Writes a small network in KataGo's format from a seed. It also works out what that network
//! answers, layer by layer as they are written, with plain sums.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Values by channel, then point. A vector for the whole board has one point.
pub type Layer = Vec<Vec<f64>>;

pub struct Kind {
    pub version: usize,
    pub blocks: &'static [&'static str],
    pub activation: &'static str,
    pub is_binary: bool,
}

pub const KINDS: [Kind; 4] = [
    Kind { version: 8, blocks: &["ordinary", "gpool"], activation: "RELU", is_binary: false },
    Kind { version: 10, blocks: &["gpool", "ordinary"], activation: "RELU", is_binary: true },
    Kind { version: 13, blocks: &["nested_bottleneck"], activation: "MISH", is_binary: true },
    Kind {
        version: 15,
        blocks: &["nested_bottleneck", "gpool"],
        activation: "MISH",
        is_binary: true,
    },
];

pub struct Answer {
    pub file: Vec<u8>,
    /// The logits of the points and then of a pass.
    pub policy: Vec<f64>,
    pub ownership: Vec<f64>,
    pub outcome_logits: Vec<f64>,
    pub lead: f64,
}

pub fn file(kind: &Kind) -> Vec<u8> {
    answer(kind, &vec![vec![0.0; 4]; 22], &[0.0; 19]).file
}

pub fn answer(kind: &Kind, planes: &Layer, globals: &[f64]) -> Answer {
    const CHANNELS: usize = 40;
    let mut writer = Writer { kind, file: Vec::new(), rng: Xoshiro256PlusPlus::seed_from_u64(1) };
    let (w, version) = (&mut writer, kind.version);
    w.text(&format!("tiny {version} 22 19"));
    w.text(if version >= 13 { "20 20 20 10 40 0.25 150" } else { "" });
    w.text(if version >= 15 { "0 0 0 0 0 0 0 0" } else { "" });
    w.text(&format!("trunk {} {CHANNELS} 24 16 8 8", kind.blocks.len()));
    w.text(if version >= 15 { "0 0 0 0 0 0" } else { "" });
    let stem = w.convolution(planes, 5, CHANNELS);
    let mut trunk = add(stem, &w.dense(&globals.iter().map(|&x| vec![x]).collect(), CHANNELS));
    for block in kind.blocks {
        trunk = w.block(block, trunk);
    }
    let tip = w.activation(trunk);

    w.text("policyhead");
    let first = w.convolution(&tip, 1, 12);
    let (first, pooled) = w.pooling(&tip, 1, first);
    let (active, outputs) = (w.activation(first), if version >= 12 { 2 } else { 1 });
    let mut policy = w.convolution(&active, 1, outputs).swap_remove(0);
    let pooled = if version >= 15 { w.hidden(&pooled, 12) } else { pooled };
    policy.push(w.dense(&pooled, outputs)[0][0]);

    w.text("valuehead");
    let first = w.convolution(&tip, 1, 34);
    let active = w.activation(first);
    let hidden = w.hidden(&pool(&active, true), 9);
    let outcome_logits = w.biased(&hidden, 3).concat();
    let lead = w.biased(&hidden, if version >= 9 { 6 } else { 4 })[2][0];
    let ownership = w.convolution(&active, 1, 1)[0].iter().map(|x| x.tanh()).collect();
    let lead = lead * if version >= 13 { 10.0 } else { 20.0 };
    Answer { file: writer.file, policy, ownership, outcome_logits, lead }
}

/// `other` may have one value for all points.
fn add(mut layer: Layer, other: &Layer) -> Layer {
    for (channel, other) in layer.iter_mut().zip(other) {
        channel.iter_mut().zip(other.iter().cycle()).for_each(|(x, y)| *x += y);
    }
    layer
}

fn pool(layer: &Layer, is_for_value: bool) -> Layer {
    let size = ((layer[0].len() as f64).sqrt() - 14.0) / 10.0;
    let of_channel = |part: usize, channel: &Vec<f64>| {
        let mean = channel.iter().sum::<f64>() / channel.len() as f64;
        let most = channel.iter().copied().fold(f64::MIN, f64::max);
        vec![
            [mean, mean * size, if is_for_value { mean * (size * size - 0.1) } else { most }][part],
        ]
    };
    (0..3).flat_map(|part| layer.iter().map(move |channel| of_channel(part, channel))).collect()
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

    fn numbers(&mut self, count: usize, least: f32, most: f32) -> Vec<f64> {
        let numbers: Vec<f32> = (0..count).map(|_| self.rng.random_range(least..most)).collect();
        if self.kind.is_binary {
            self.file.extend(b"@BIN@");
            self.file.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        } else {
            self.file.extend(numbers.iter().flat_map(|number| format!("{number:e} ").into_bytes()));
        }
        self.file.push(b'\n');
        numbers.into_iter().map(f64::from).collect()
    }

    fn weighted_sums(&mut self, input: &Layer, width: usize, outputs: usize) -> Layer {
        let (side, taps) = (input[0].len().isqrt(), width * width);
        let most = 2.0 / ((taps * input.len()) as f32).sqrt();
        let weights = self.numbers(taps * input.len() * outputs, -most, most);
        let mut sums = vec![vec![0.0; side * side]; outputs];
        for (index, weight) in weights.into_iter().enumerate() {
            let (tap, channel) = (index / outputs / input.len(), index / outputs % input.len());
            for (point, sum) in sums[index % outputs].iter_mut().enumerate() {
                let row = (point / side + tap / width).wrapping_sub(width / 2);
                let column = (point % side + tap % width).wrapping_sub(width / 2);
                if row < side && column < side {
                    *sum += weight * input[channel][row * side + column];
                }
            }
        }
        sums
    }

    fn convolution(&mut self, input: &Layer, width: usize, outputs: usize) -> Layer {
        self.text(&format!("conv {width} {width} {} {outputs} 1 1", input.len()));
        self.weighted_sums(input, width, outputs)
    }

    fn dense(&mut self, input: &Layer, outputs: usize) -> Layer {
        self.text(&format!("matmul {} {outputs}", input.len()));
        self.weighted_sums(input, 1, outputs)
    }

    fn biased(&mut self, input: &Layer, outputs: usize) -> Layer {
        let sums = self.dense(input, outputs);
        self.text(&format!("bias {outputs}"));
        add(sums, &self.numbers(outputs, -0.5, 0.5).into_iter().map(|x| vec![x]).collect())
    }

    fn hidden(&mut self, input: &Layer, outputs: usize) -> Layer {
        let sums = self.biased(input, outputs);
        self.function(sums)
    }

    fn function(&mut self, mut layer: Layer) -> Layer {
        self.text("function");
        if self.kind.version >= 11 {
            self.text(&format!("ACTIVATION_{}", self.kind.activation));
        }
        for x in layer.iter_mut().flatten() {
            let is_mish = self.kind.activation == "MISH";
            *x = if is_mish { *x * x.exp().ln_1p().tanh() } else { x.max(0.0) };
        }
        layer
    }

    fn activation(&mut self, mut layer: Layer) -> Layer {
        let (count, has_scale) = (layer.len(), self.rng.random_bool(0.5));
        self.text(&format!("norm {count} 0.001 {} 1", u8::from(has_scale)));
        let (mean, variance) = (self.numbers(count, -0.5, 0.5), self.numbers(count, 0.5, 2.0));
        let scale = if has_scale { self.numbers(count, -1.5, 1.5) } else { vec![1.0; count] };
        let shift = self.numbers(count, -0.5, 0.5);
        for (i, channel) in layer.iter_mut().enumerate() {
            for x in channel {
                *x = (*x - mean[i]) / (variance[i] + 0.001).sqrt() * scale[i] + shift[i];
            }
        }
        self.function(layer)
    }

    /// `regular` with the bias from a pooled convolution of `input`, and what was pooled.
    fn pooling(&mut self, input: &Layer, width: usize, regular: Layer) -> (Layer, Layer) {
        let to_pool = self.convolution(input, width, 8);
        let pooled = pool(&self.activation(to_pool), false);
        let bias = self.dense(&pooled, regular.len());
        (add(regular, &bias), pooled)
    }

    fn block(&mut self, kind: &str, trunk: Layer) -> Layer {
        let is_nested = kind == "nested_bottleneck";
        self.text(&format!("{kind}_block name {}", if is_nested { "2" } else { "" }));
        let (entry, width) = (self.activation(trunk.clone()), if is_nested { 1 } else { 3 });
        let mut inner = self.convolution(&entry, width, 24);
        if is_nested {
            inner = ["gpool", "ordinary"].iter().fold(inner, |inner, kind| self.block(kind, inner));
        } else if kind == "gpool" {
            inner = self.pooling(&entry, width, inner).0;
        }
        let middle = self.activation(inner);
        add(self.convolution(&middle, width, trunk.len()), &trunk)
    }
}
