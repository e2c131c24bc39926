//! A convolution's weights, rounded for its method and its precision.

use super::winograd::{self, SPAN, TERMS};
use crate::network::kernel::{
    Aligned, BYTE_OFFSET, BYTE_WORDS, Backend, Kernel, LANES, Precision, ROUNDER, Vector,
};
use crate::network::ops::activation::Activation;
use crate::network::ops::filters::Filters;
use crate::network::ops::rotation::balance;
use crate::network::ops::tensor::{PACK, Pack};

/// In shorts, the Euclidean length that each output's weights are scaled to, in each term.
pub const SHORT_LENGTH: f32 = (1 << 14) as f32;
/// The limit on a byte, and on the sum of the two weights whose products a processor adds first.
pub const LARGEST_BYTE: f32 = 127.0;
/// For short sums: the limits on the Euclidean length of the even channels, and on that of the odd
/// ones, before rounding. By the Cauchy-Schwarz inequality, they keep the sum over either within
/// 16 bits.
pub const BYTE_INPUT_LENGTH: f32 = 192.0;
const BYTE_WEIGHT_LENGTH: f32 = 159.0;
/// Rounding adds at most 5.7 to the lengths of half as many channels as this.
const MOST_BYTE_INPUTS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// A row of the product is a point, with all that its window holds.
    Direct,
    Winograd,
}

pub struct Convolution {
    pub precision: Precision,
    pub method: Method,
    /// Whether its bytes are so small that their sums fit in 16 bits.
    pub has_short_sums: bool,
    pub width: usize,
    pub input_packs: usize,
    /// By pack of outputs, term, place in a direct window, pack of inputs, and word of those.
    weights: Vec<Pack<u32>>,
    /// The rest of each [`Panel`].
    steps_and_starts: Vec<(Pack, Pack<u32>)>,
    panel_len: usize,
}

/// One term's weights for one pack of outputs.
pub struct Panel<'a> {
    pub weights: &'a [Pack<u32>],
    /// What one unit of a weight is worth.
    pub step: &'a Pack,
    /// What makes up for [`BYTE_OFFSET`]. For short sums it is the sum of the even channels'
    /// weights and that of the odd ones', as two shorts.
    pub start: &'a Pack<u32>,
}

impl Convolution {
    /// The window must be 3×3 or 1×1.
    pub fn new(filters: Filters, precision: Precision) -> Self {
        Self::with_sums(filters, precision, true)
    }

    /// One in bytes, for a network that was not made for them. It has `input` rotate its results,
    /// which must be whole packs.
    pub fn rotated(filters: Filters, input: &mut Activation) -> Self {
        let balance = balance(filters.input_lengths(), &[]);
        input.rotate_after(&balance);
        Self::with_sums(filters.rotated(&balance), Precision::Bytes, false)
    }

    fn with_sums(mut filters: Filters, precision: Precision, may_be_short: bool) -> Self {
        let (width, input_packs) = (filters.width, filters.inputs.div_ceil(PACK));
        let method = match (width, precision, input_packs) {
            // With one pack of bytes, Winograd's transforms cost more than the products they save.
            (1, ..) | (_, Precision::Bytes, 1) => Method::Direct,
            _ => Method::Winograd,
        };
        let has_byte_terms = (method, precision) == (Method::Winograd, Precision::Bytes);
        let has_short_sums = has_byte_terms && may_be_short;
        debug_assert!(!has_short_sums || filters.inputs <= MOST_BYTE_INPUTS);
        if has_byte_terms {
            filters = filters.scaled(&winograd::BYTE_SCALING);
        }
        let (terms, taps) = if method == Method::Direct { (1, width * width) } else { (TERMS, 1) };
        let words = if precision == Precision::Shorts { LANES } else { BYTE_WORDS };
        let (panels, panel_len) = (filters.packs() * terms, taps * input_packs * words);
        let (weights, steps_and_starts) =
            (Vec::with_capacity(panels * panel_len), Vec::with_capacity(panels));
        let mut layer = Self {
            precision,
            method,
            has_short_sums,
            width,
            input_packs,
            weights,
            steps_and_starts,
            panel_len,
        };
        Backend::fastest().run(Quantise { filters: &filters, layer: &mut layer });
        layer
    }

    #[inline(always)]
    fn terms(&self) -> usize {
        if self.method == Method::Direct { 1 } else { TERMS }
    }

    pub fn output_packs(&self) -> usize {
        self.steps_and_starts.len() / self.terms()
    }

    /// The multiplications for one row of one term.
    pub fn products_per_row(&self) -> usize {
        let taps = if self.method == Method::Direct { self.width * self.width } else { 1 };
        taps * self.input_packs * self.output_packs() * PACK * PACK
    }

    /// It also asks for the next one's step and start.
    #[inline(always)]
    pub fn panel<V: Vector>(&self, pack: usize, term: usize) -> Panel<'_> {
        let index = pack * self.terms() + term;
        let next = self.steps_and_starts.as_ptr().wrapping_add(index + 1).cast::<Aligned>();
        for line in 0..4 {
            V::prefetch(next.wrapping_add(line).cast());
        }
        let (step, start) = &self.steps_and_starts[index];
        Panel { weights: &self.weights[index * self.panel_len..][..self.panel_len], step, start }
    }

    /// `weights` are by input.
    #[inline(always)]
    fn add_short_panel<V: Vector>(&mut self, weights: &[[Pack; PACK]]) {
        let first = self.weights.len();
        self.weights.resize(first + self.panel_len, Pack::default());
        let mut steps = Pack::default();
        for half in 0..2 {
            let mut squares = V::splat(1e-20);
            for pack in weights.as_flattened() {
                squares = squares + V::load(&pack[half]) * V::load(&pack[half]);
            }
            let scale = V::splat(SHORT_LENGTH) / squares.sqrt();
            steps[half] = (squares.sqrt() / V::splat(SHORT_LENGTH)).to_aligned();
            for (part, packs) in weights.iter().enumerate() {
                for word in 0..LANES {
                    let low = V::load(&packs[word][half]) * scale + V::splat(ROUNDER);
                    let high = V::load(&packs[word + LANES][half]) * scale + V::splat(ROUNDER);
                    self.weights[first + part * LANES + word][half] =
                        low.pair_with(high).to_aligned();
                }
            }
        }
        self.steps_and_starts.push((steps, Pack::default()));
    }

    /// `weights` are by input, and are worth `ratio` times as much.
    #[inline(always)]
    fn add_byte_panel<V: Vector>(&mut self, weights: &[[Pack; PACK]], ratio: f32) {
        let (first, has_short_sums) = (self.weights.len(), self.has_short_sums);
        self.weights.resize(first + self.panel_len, Pack::default());
        let (mut steps, mut starts) = (Pack::default(), Pack::default());
        for half in 0..2 {
            let length = if has_short_sums { BYTE_WEIGHT_LENGTH } else { f32::INFINITY };
            let step = finest_byte_step::<V>(weights, half, length);
            let (scale, mut totals, mut start) = (V::splat(1.0) / step, V::zero(), V::zero());
            for (part, packs) in weights.iter().enumerate() {
                for word in 0..BYTE_WORDS {
                    let mut rounded = [V::zero(); 4];
                    for (i, input) in [0, LANES, 1, LANES + 1].into_iter().enumerate() {
                        rounded[i] =
                            V::load(&packs[2 * word + input][half]) * scale + V::splat(ROUNDER);
                    }
                    let (bytes, sums) = to_weight_bytes(rounded);
                    (totals, start) = (totals.add_shorts(sums), offset_sums(start, sums));
                    self.weights[first + part * BYTE_WORDS + word][half] = bytes;
                }
            }
            steps[half] = (step * V::splat(ratio)).to_aligned();
            starts[half] = if has_short_sums { totals } else { start }.to_aligned();
        }
        self.steps_and_starts.push((steps, starts));
    }
}

/// Four weights that have had [`ROUNDER`] added, as the bytes of each lane. With them come the sum
/// of the first two and that of the last two, as shorts.
#[inline(always)]
pub fn to_weight_bytes<V: Vector>(rounded: [V; 4]) -> (Aligned<u32>, V) {
    let (low, high) = (rounded[0].pair_with(rounded[2]), rounded[1].pair_with(rounded[3]));
    let (mut bytes, high_words) = (low.words(), high.words());
    for i in 0..LANES {
        bytes[i] = bytes[i] & 0x00FF_00FF | (high_words[i] & 0x00FF_00FF) << 8;
    }
    (Aligned(bytes), low.add_shorts(high))
}

/// Takes from `start` what [`BYTE_OFFSET`] adds to the products of weights with these `sums`.
#[inline(always)]
pub fn offset_sums<V: Vector>(start: V, sums: V) -> V {
    start.add_pair_products(u32::from(-BYTE_OFFSET as u16) * 0x1_0001, sums)
}

/// For each output of half a pack, the smallest unit in which its weights keep within the limits.
#[inline(always)]
fn finest_byte_step<V: Vector>(weights: &[[Pack; PACK]], half: usize, length: f32) -> V {
    let (mut squares, mut largest) = ([V::zero(); 2], V::splat(1e-20));
    for packs in weights {
        for word in 0..BYTE_WORDS {
            for parity in 0..2 {
                let input = 2 * word + parity;
                let (x, y) = (V::load(&packs[input][half]), V::load(&packs[input + LANES][half]));
                squares[parity] = squares[parity] + (x * x + y * y);
                largest = largest.max((x * x).max(y * y).max((x + y) * (x + y)));
            }
        }
    }
    let by_length = squares[0].max(squares[1]) / V::splat(length * length);
    by_length.max(largest / V::splat(LARGEST_BYTE * LARGEST_BYTE)).sqrt()
}

struct Quantise<'a> {
    filters: &'a Filters,
    layer: &'a mut Convolution,
}

impl Kernel for Quantise<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { filters, layer } = self;
        let (is_direct, inputs) = (layer.method == Method::Direct, layer.input_packs * PACK);
        let taps = if is_direct { filters.width * filters.width } else { 1 };
        // The odd one keeps an input's terms out of one cache set.
        let stride = taps * inputs + 1;
        let mut terms = vec![Pack::default(); layer.terms() * stride];
        for pack in 0..filters.packs() {
            for input in 0..filters.inputs {
                if is_direct {
                    for tap in 0..taps {
                        terms[tap * inputs + input] = *filters.at(tap, input, pack);
                    }
                } else {
                    winograd::transform_filter::<V>(
                        filters,
                        input,
                        pack,
                        &mut terms[input..],
                        stride,
                    );
                }
            }
            for (term, weights) in terms.chunks_exact(stride).enumerate() {
                if layer.precision == Precision::Shorts {
                    layer.add_short_panel::<V>(weights.as_chunks().0);
                } else {
                    let ratio =
                        winograd::BYTE_RATIOS[term / SPAN] * winograd::BYTE_RATIOS[term % SPAN];
                    layer.add_byte_panel::<V>(
                        weights.as_chunks().0,
                        if is_direct { 1.0 } else { ratio },
                    );
                }
            }
        }
    }
}
