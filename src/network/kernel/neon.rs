//! NEON, with and without the dot-product instructions.
//!
//! Every 64-bit ARM processor has NEON. The vector type is private, and only [`Detected::run`]
//! hands one to other code. So wherever `DOT` is set, the processor has the dot products too.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

use super::vector::{BYTE_WORDS, Kernel, LANES, Vector, float_operators, unrolled};

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected {
    has_dot_products: bool,
}

/// Slowest first.
pub fn detect() -> impl Iterator<Item = Detected> {
    let faster = is_aarch64_feature_detected!("dotprod").then_some(true);
    std::iter::once(false).chain(faster).map(|has_dot_products| Detected { has_dot_products })
}

impl Detected {
    pub fn name(self) -> &'static str {
        if self.has_dot_products { "neon" } else { "neon-basic" }
    }

    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "dotprod")]
        fn with_dot_products(kernel: impl Kernel) {
            kernel.run::<Quarters<true>>();
        }
        if self.has_dot_products {
            // SAFETY: `detect` found the feature.
            unsafe { with_dot_products(kernel) }
        } else {
            kernel.run::<Quarters<false>>();
        }
    }
}

#[derive(Clone, Copy)]
struct Quarters<const DOT: bool>([int32x4_t; 4]);

/// Applies `$body` to each quarter of the vectors, taken as `$lanes`.
macro_rules! quarterwise {
    ($lanes:ty, $($name:ident = $vector:expr),* => $body:expr) => {
        #[allow(clippy::useless_transmute)]
        // SAFETY: see the top of the file. Each type is 16 plain bytes.
        unsafe {
            let result = unrolled!(i in 4 => {
                $(let $name = transmute::<int32x4_t, $lanes>($vector.0[i]);)*
                transmute::<$lanes, int32x4_t>($body)
            });
            Quarters(result)
        }
    };
}

float_operators!([const DOT: bool] Quarters<DOT>, |a, b|
    Add add => quarterwise!(float32x4_t, x = a, y = b => vaddq_f32(x, y));
    Sub sub => quarterwise!(float32x4_t, x = a, y = b => vsubq_f32(x, y));
    Mul mul => quarterwise!(float32x4_t, x = a, y = b => vmulq_f32(x, y));
    Div div => quarterwise!(float32x4_t, x = a, y = b => vdivq_f32(x, y));
);

impl<const DOT: bool> Vector for Quarters<DOT> {
    const ROWS: usize = 5;

    #[inline(always)]
    fn from_words(words: [u32; LANES]) -> Self {
        // SAFETY: both types are 64 plain bytes.
        Self(unsafe { transmute::<[u32; LANES], [int32x4_t; 4]>(words) })
    }

    #[inline(always)]
    fn words(self) -> [u32; LANES] {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        // SAFETY: the processor has NEON.
        let quarter = unsafe { vdupq_n_s32(word as i32) };
        Self([quarter, quarter, quarter, quarter])
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        quarterwise!(float32x4_t, x = self, y = other => vmaxq_f32(x, y))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        quarterwise!(float32x4_t, x = self, y = other => vminq_f32(x, y))
    }

    #[inline(always)]
    fn to_floats(self) -> Self {
        quarterwise!(int32x4_t, x = self => vreinterpretq_s32_f32(vcvtq_f32_s32(x)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        quarterwise!(float32x4_t, x = self => vsqrtq_f32(x))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        quarterwise!(int32x4_t, x = self => vshlq_s32(x, vdupq_n_s32(bits as i32)))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        quarterwise!(int32x4_t, x = self, y = other => vandq_s32(x, y))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        quarterwise!(int32x4_t, x = self, y = other => veorq_s32(x, y))
    }

    #[inline(always)]
    fn pair_with(self, high: Self) -> Self {
        quarterwise!(int16x8_t, x = self, y = high => vtrn1q_s16(x, y))
    }

    #[inline(always)]
    fn add_byte_products(self, inputs: Self, weights: Self) -> Self {
        quarterwise!(int32x4_t, sum = self, x = inputs, y = weights => {
            let (x, y) = (vreinterpretq_s8_s32(x), vreinterpretq_s8_s32(y));
            if DOT {
                sdot(sum, x, y)
            } else {
                let low = vmull_s8(vget_low_s8(x), vget_low_s8(y));
                vpadalq_s16(sum, vpaddq_s16(low, vmull_high_s8(x, y)))
            }
        })
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        quarterwise!(float32x4_t, x = self, y = factor, z = term => vfmaq_f32(z, x, y))
    }

    /// There is no dot product of 16-bit numbers. The pairs are taken apart, which the compiler
    /// does once for all the rows that share these weights.
    #[inline(always)]
    fn add_pair_products(mut self, pair: u32, weights: Self) -> Self {
        // SAFETY: the processor has NEON.
        unsafe {
            let pair = vreinterpret_s16_u32(vdup_n_u32(pair));
            for i in [0, 2] {
                let first = vreinterpretq_s16_s32(weights.0[i]);
                let second = vreinterpretq_s16_s32(weights.0[i + 1]);
                let (low, high) = (vuzp1q_s16(first, second), vuzp2q_s16(first, second));
                self.0[i] = vmlal_lane_s16::<0>(self.0[i], vget_low_s16(low), pair);
                self.0[i] = vmlal_lane_s16::<1>(self.0[i], vget_low_s16(high), pair);
                self.0[i + 1] = vmlal_high_lane_s16::<0>(self.0[i + 1], low, pair);
                self.0[i + 1] = vmlal_high_lane_s16::<1>(self.0[i + 1], high, pair);
            }
        }
        self
    }

    #[inline(always)]
    fn add_shorts(self, other: Self) -> Self {
        quarterwise!(int16x8_t, x = self, y = other => vaddq_s16(x, y))
    }

    #[inline(always)]
    fn subtract_shorts(self, other: Self) -> Self {
        quarterwise!(int16x8_t, x = self, y = other => vsubq_s16(x, y))
    }

    #[inline(always)]
    fn scale_shorts(self, factors: Self) -> Self {
        quarterwise!(int16x8_t, x = self, y = factors => vqrdmulhq_s16(x, y))
    }

    #[inline(always)]
    fn multiply_shorts(self, other: Self) -> Self {
        quarterwise!(int32x4_t, x = self, y = other => {
            let (x, y) = (vreinterpretq_s16_s32(x), vreinterpretq_s16_s32(y));
            vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y))
        })
    }

    #[inline(always)]
    fn to_bytes(self) -> [u32; BYTE_WORDS] {
        // SAFETY: the processor has NEON. The types on each side are plain bytes, and as many.
        unsafe {
            let [a, b, c, d] = transmute::<[int32x4_t; 4], [int8x16_t; 4]>(self.0);
            transmute([vuzp1q_s8(a, b), vuzp1q_s8(c, d)])
        }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        quarterwise!(int32x4_t, x = self, y = other => vaddq_s32(x, y))
    }

    #[inline(always)]
    fn max_words(self, other: Self) -> Self {
        quarterwise!(int32x4_t, x = self, y = other => vmaxq_s32(x, y))
    }
}

/// Stable Rust has no intrinsic for it.
#[inline]
#[target_feature(enable = "dotprod")]
fn sdot(mut sum: int32x4_t, x: int8x16_t, y: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction is enabled here, and touches only these registers.
    unsafe {
        asm!(
            "sdot {sum:v}.4s, {x:v}.16b, {y:v}.16b",
            sum = inout(vreg) sum, x = in(vreg) x, y = in(vreg) y,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sum
}
