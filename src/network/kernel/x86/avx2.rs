//! A vector as two registers of AVX2.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{BYTE_OFFSET, prefetch};
use crate::network::kernel::{GROUP, QUADS, Vector, float_operators};

#[derive(Clone, Copy)]
pub struct Halves<const VNNI: bool>([__m256i; 2]);

/// Applies `$body` to each half of the vectors, taken as `$lanes`.
macro_rules! halfwise {
    ($lanes:ty, $($name:ident = $vector:expr),* => $body:expr) => {
        // SAFETY: the processor has AVX2 and FMA, and VNNI if that is set. Each type is 32 plain bytes.
        #[allow(clippy::useless_transmute)]
        unsafe {
            let mut result = [_mm256_setzero_si256(); 2];
            for (i, half) in result.iter_mut().enumerate() {
                $(let $name = transmute::<__m256i, $lanes>($vector.0[i]);)*
                *half = transmute::<$lanes, __m256i>($body);
            }
            Halves(result)
        }
    };
}

float_operators!([const VNNI: bool] Halves<VNNI>, |a, b|
    Add add => halfwise!(__m256, x = a, y = b => _mm256_add_ps(x, y));
    Sub sub => halfwise!(__m256, x = a, y = b => _mm256_sub_ps(x, y));
    Mul mul => halfwise!(__m256, x = a, y = b => _mm256_mul_ps(x, y));
    Div div => halfwise!(__m256, x = a, y = b => _mm256_div_ps(x, y));
);

impl<const VNNI: bool> Vector for Halves<VNNI> {
    const ROWS: usize = 5;
    const PAIRS: usize = 4;

    #[inline(always)]
    fn from_words(words: [u32; GROUP]) -> Self {
        // SAFETY: both types are 64 plain bytes.
        Self(unsafe { transmute::<[u32; GROUP], [__m256i; 2]>(words) })
    }

    #[inline(always)]
    fn words(self) -> [u32; GROUP] {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        // SAFETY: the processor has AVX2; see `mod.rs`.
        Self([unsafe { _mm256_set1_epi32(word as i32) }; 2])
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        halfwise!(__m256, x = self, y = other => _mm256_max_ps(x, y))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        halfwise!(__m256, x = self, y = other => _mm256_min_ps(x, y))
    }

    #[inline(always)]
    fn to_floats(self) -> Self {
        halfwise!(__m256i, x = self => _mm256_castps_si256(_mm256_cvtepi32_ps(x)))
    }

    #[inline(always)]
    fn shift_to_exponent(self) -> Self {
        halfwise!(__m256i, x = self => _mm256_slli_epi32::<23>(x))
    }

    #[inline(always)]
    fn pair_with(self, high: Self) -> Self {
        halfwise!(__m256i, x = self, y = high => {
            _mm256_blend_epi16::<0xAA>(x, _mm256_slli_epi32::<16>(y))
        })
    }

    #[inline(always)]
    fn add_byte_products(self, activations: [u8; 4], weights: Self) -> Self {
        let activations = Self::splat_word(u32::from_ne_bytes(activations));
        halfwise!(__m256i, sum = self, x = activations, y = weights => if VNNI {
            _mm256_dpbusd_avx_epi32(sum, x, y)
        } else {
            let pairs = _mm256_maddubs_epi16(x, y);
            _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        })
    }

    #[inline(always)]
    fn add_pair_products(self, pair: u32, weights: Self) -> Self {
        if VNNI {
            halfwise!(__m256i, sum = self, x = Self::splat_word(pair), y = weights => {
                _mm256_dpwssd_avx_epi32(sum, x, y)
            })
        } else {
            let pair = Self::splat_word(pair).0[0];
            // SAFETY: the processor has AVX2.
            Self(unsafe { multiply_shorts_and_add(self.0, pair, weights.0) })
        }
    }

    #[inline(always)]
    fn add_shorts(self, other: Self) -> Self {
        halfwise!(__m256i, x = self, y = other => _mm256_add_epi16(x, y))
    }

    #[inline(always)]
    fn subtract_shorts(self, other: Self) -> Self {
        halfwise!(__m256i, x = self, y = other => _mm256_sub_epi16(x, y))
    }

    #[inline(always)]
    fn scale_shorts(self, factor: i16) -> Self {
        halfwise!(__m256i, x = self => _mm256_mulhrs_epi16(x, _mm256_set1_epi16(factor)))
    }

    #[inline(always)]
    fn square_shorts(self) -> Self {
        halfwise!(__m256i, x = self => _mm256_madd_epi16(x, x))
    }

    #[inline(always)]
    fn to_quads(self) -> [u32; QUADS] {
        // SAFETY: the processor has AVX2. Both types are 32 plain bytes.
        unsafe {
            let bytes = _mm256_permute4x64_epi64::<0xD8>(_mm256_packs_epi16(self.0[0], self.0[1]));
            transmute(_mm256_add_epi8(bytes, _mm256_set1_epi8(BYTE_OFFSET as i8)))
        }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        halfwise!(__m256i, x = self, y = other => _mm256_add_epi32(x, y))
    }

    #[inline(always)]
    fn max_words(self, other: Self) -> Self {
        halfwise!(__m256i, x = self, y = other => _mm256_max_epi32(x, y))
    }

    #[inline(always)]
    fn start_quad_sum(weight_totals: Self) -> Self {
        halfwise!(__m256i, totals = weight_totals => if VNNI {
            _mm256_madd_epi16(totals, _mm256_set1_epi16(-BYTE_OFFSET))
        } else {
            _mm256_mullo_epi16(totals, _mm256_set1_epi16(-BYTE_OFFSET))
        })
    }

    #[inline(always)]
    fn add_quad_products(self, quad: u32, weights: Self) -> Self {
        if VNNI {
            return self.add_byte_products(quad.to_le_bytes(), weights);
        }
        // SAFETY: the processor has AVX2.
        Self(unsafe { multiply_bytes_and_add(self.0, _mm256_set1_epi32(quad as i32), weights.0) })
    }

    #[inline(always)]
    fn finish_quad_sum(self) -> Self {
        halfwise!(__m256i, x = self => if VNNI { x } else { _mm256_madd_epi16(x, _mm256_set1_epi16(1)) })
    }

    #[inline(always)]
    fn plus_multiple(self, factor: f32, other: Self) -> Self {
        halfwise!(__m256, x = self, y = other => _mm256_fmadd_ps(_mm256_set1_ps(factor), y, x))
    }

    #[inline(always)]
    fn prefetch(address: *const u8) {
        prefetch(address);
    }
}

/// With intrinsics, the compiler would put off the additions until it ran out of registers. Both
/// products come first, since Zen 3 then keeps its multipliers 6% busier.
macro_rules! multiply_and_add {
    ($name:ident, $multiply:literal, $add:literal) => {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn $name(mut sums: [__m256i; 2], x: __m256i, weights: [__m256i; 2]) -> [__m256i; 2] {
            // SAFETY: the instructions are enabled here, and touch only these registers.
            unsafe {
                asm!(
                    concat!($multiply, " {first}, {x}, {low}"),
                    concat!($multiply, " {second}, {x}, {high}"),
                    concat!($add, " {low_sum}, {low_sum}, {first}"),
                    concat!($add, " {high_sum}, {high_sum}, {second}"),
                    low_sum = inout(ymm_reg) sums[0], high_sum = inout(ymm_reg) sums[1],
                    x = in(ymm_reg) x, low = in(ymm_reg) weights[0], high = in(ymm_reg) weights[1],
                    first = out(ymm_reg) _, second = out(ymm_reg) _,
                    options(nomem, nostack, preserves_flags),
                );
            }
            sums
        }
    };
}
multiply_and_add!(multiply_shorts_and_add, "vpmaddwd", "vpaddd");
multiply_and_add!(multiply_bytes_and_add, "vpmaddubsw", "vpaddw");
