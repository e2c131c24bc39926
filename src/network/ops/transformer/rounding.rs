//! Rounding a strip's inputs to 8 bits.
//!
//! Without VNNI, widening each product to 32 bits costs as much as making it. So a run of inputs is
//! summed in two shorts: one for the first two of each four, and one for the last two. Each of those
//! halves has a scale of its own, by which it is multiplied as it is widened.

use super::band::{Band, MOST_STRIPS};
use super::rotation::rotate;
use crate::network::kernel::{Aligned, BYTE_OFFSET, Kernel, ROUNDER, Vector, unrolled};
use crate::network::ops::convolution::LARGEST_BYTE;
use crate::network::ops::tensor::grow;

/// The words of four inputs in a run.
pub const RUN: usize = 8;
/// The limits on the Euclidean length of half a run, to each of which rounding adds at most 2. By
/// the Cauchy-Schwarz inequality, they keep its sum within a short.
pub const WEIGHT_LENGTH: f32 = 194.0;
const INPUT_LENGTH: f32 = 165.0;
/// The coarsest half run's scale, in units of the token's.
const MOST_MULTIPLE: f32 = 64.0;

#[derive(Clone, Copy)]
pub struct Rms {
    pub channels: usize,
    pub epsilon: f32,
}

/// A band's inputs, rounded.
#[derive(Default)]
pub struct Rounded {
    rotated: Vec<Aligned>,
    /// For each half run, the finest scale that keeps it within the limits.
    finest: Vec<[Aligned; 2]>,
    /// By four inputs.
    pub(super) bytes: Band<u32>,
    /// For each run, the scales of its halves as shorts. Only short sums have them.
    pub(super) multiples: Band<u32>,
    /// What one unit is worth for each token.
    pub(super) units: [Aligned; MOST_STRIPS],
}

/// For each half of a run, the square of the finest scale at which it is no longer than `length`,
/// and has no number above [`LARGEST_BYTE`].
#[inline(always)]
pub fn finest_squares<V: Vector>(run: &[Aligned; 4 * RUN], length: f32) -> [V; 2] {
    let (mut sums, mut peaks) = ([V::zero(); 2], [V::splat(1e-30); 2]);
    for word in 0..RUN {
        unrolled!(half in 2 => {
            let [x, y] = unrolled!(i in 2 => V::load(&run[4 * word + 2 * half + i]));
            let (x, y) = (x * x, y * y);
            (sums[half], peaks[half]) = (sums[half] + (x + y), peaks[half].max(x.max(y)));
        });
    }
    let limits = [length, LARGEST_BYTE].map(|limit| (limit * limit).recip());
    unrolled!(half in 2 => (sums[half] * V::splat(limits[0])).max(peaks[half] * V::splat(limits[1])))
}

pub struct Round<'a> {
    pub input: &'a Band,
    /// The factor of each input before the rotation.
    pub balance: &'a [f32],
    /// With one, inputs are first divided by their root mean square.
    pub norm: Option<Rms>,
    pub output: &'a mut Rounded,
}

impl Kernel for Round<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let (strips, runs) = (self.input.strips, self.balance.len() / (4 * RUN));
        grow(&mut self.output.rotated, self.balance.len());
        grow(&mut self.output.finest, runs);
        self.output.bytes.reshape(strips, runs * RUN);
        self.output.multiples.reshape(strips, runs);
        for strip in 0..strips {
            self.one_strip::<V>(strip);
        }
    }
}

impl Round<'_> {
    #[inline(always)]
    fn one_strip<V: Vector>(&mut self, strip: usize) {
        let (balance, count) = (self.balance, self.balance.len() / (4 * RUN));
        let Rounded { rotated, finest, bytes, multiples, units } = &mut *self.output;
        let input = &self.input.strip(strip)[..balance.len()];
        let (bytes, multiples) = (bytes.strip_mut(strip), multiples.strip_mut(strip));
        let (squares, largest) = rotate::<V>(input, balance, &mut rotated[..input.len()]);
        let (runs, mut unit) = (&rotated.as_chunks().0[..count], largest / V::splat(LARGEST_BYTE));
        if V::HAS_SHORT_SUMS {
            let mut coarsest = V::zero();
            for run in 0..count {
                let squares = finest_squares::<V>(&runs[run], INPUT_LENGTH);
                let scales = unrolled!(half in 2 => squares[half].sqrt());
                finest[run] = unrolled!(half in 2 => scales[half].to_aligned());
                coarsest = coarsest.max(scales[0].max(scales[1]));
            }
            // The margin keeps the coarsest from being rounded up once more.
            unit = coarsest * V::splat(1.0 / (MOST_MULTIPLE - 0.1));
        }
        let per_unit = V::splat(1.0) / unit;
        for (run, bytes) in bytes.as_chunks_mut::<RUN>().0[..count].iter_mut().enumerate() {
            let mut factors = [per_unit; 2];
            if V::HAS_SHORT_SUMS {
                let rounded_up = unrolled!(half in 2 => {
                    V::load(&finest[run][half]).mul_add(per_unit, V::splat(0.501)) + V::splat(ROUNDER)
                });
                multiples[run] = rounded_up[0].pair_with(rounded_up[1]).to_aligned();
                factors = unrolled!(half in 2 => per_unit / (rounded_up[half] - V::splat(ROUNDER)));
            }
            for word in 0..RUN {
                bytes[word] = to_input_bytes(unrolled!(i in 4 => {
                    V::load(&runs[run][4 * word + i]).mul_add(factors[i / 2], V::splat(BYTE_ROUNDER))
                }));
            }
        }
        if let Some(Rms { channels, epsilon }) = self.norm {
            unit = unit / (squares / V::splat(channels as f32) + V::splat(epsilon)).sqrt();
        }
        units[strip] = unit.to_aligned();
    }
}

const BYTE_ROUNDER: f32 = ROUNDER + BYTE_OFFSET as f32;

/// Four inputs that have had [`BYTE_ROUNDER`] added, as the bytes of each lane.
#[inline(always)]
fn to_input_bytes<V: Vector>(x: [V; 4]) -> Aligned<u32> {
    // The rounder's own bits are shifted out of the last two.
    let rounders = ROUNDER.to_bits() ^ ROUNDER.to_bits() << 8;
    let offsets = if V::OFFSETS_BYTES { 0 } else { 0x8080_8080 };
    let all = x[0].xor(x[1].shift_left(8)).xor(x[2].shift_left(16)).xor(x[3].shift_left(24));
    all.xor(V::splat_word(rounders ^ offsets)).to_aligned()
}
