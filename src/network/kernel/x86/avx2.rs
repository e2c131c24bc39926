//! A vector as two registers of AVX2.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use crate::network::kernel::vector::{
    BYTE_OFFSET, BYTE_WORDS, LANES, Vector, float_operators, unrolled,
};

#[derive(Clone, Copy)]
pub struct Halves<const VNNI: bool>([__m256i; 2]);

/// Applies `$body` to each half of the vectors, taken as `$lanes`.
macro_rules! halfwise {
    ($lanes:ty, $($name:ident = $vector:expr),* => $body:expr) => {
        #[allow(clippy::useless_transmute)]
        // SAFETY: the processor has AVX2 and FMA, and VNNI if that is set. Each type is 32 plain bytes.
        unsafe {
            let result = unrolled!(i in 2 => {
                $(let $name = transmute::<__m256i, $lanes>($vector.0[i]);)*
                transmute::<$lanes, __m256i>($body)
            });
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
    const UNROLL: usize = 4;
    const OFFSETS_BYTES: bool = true;
    const HAS_SHORT_SUMS: bool = !VNNI;

    #[inline(always)]
    fn from_words(words: [u32; LANES]) -> Self {
        // SAFETY: both types are 64 plain bytes.
        Self(unsafe { transmute::<[u32; LANES], [__m256i; 2]>(words) })
    }

    #[inline(always)]
    fn words(self) -> [u32; LANES] {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        // SAFETY: the processor has AVX2; see `mod.rs`.
        let half = unsafe { _mm256_set1_epi32(word as i32) };
        Self([half, half])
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
    fn sqrt(self) -> Self {
        halfwise!(__m256, x = self => _mm256_sqrt_ps(x))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        halfwise!(__m256i, x = self => _mm256_sll_epi32(x, _mm_cvtsi32_si128(bits as i32)))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        halfwise!(__m256i, x = self, y = other => _mm256_and_si256(x, y))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        halfwise!(__m256i, x = self, y = other => _mm256_xor_si256(x, y))
    }

    #[inline(always)]
    fn pair_with(self, high: Self) -> Self {
        halfwise!(__m256i, x = self, y = high => {
            _mm256_blend_epi16::<0xAA>(x, _mm256_slli_epi32::<16>(y))
        })
    }

    #[inline(always)]
    fn add_byte_products(self, inputs: Self, weights: Self) -> Self {
        if VNNI {
            halfwise!(__m256i, sum = self, x = inputs, y = weights => _mm256_dpbusd_avx_epi32(sum, x, y))
        } else {
            // SAFETY: the processor has AVX2.
            Self(unsafe { multiply_bytes_and_widen(self.0, inputs.0, weights.0) })
        }
    }

    #[inline(always)]
    fn add_pair_products(self, pair: u32, weights: Self) -> Self {
        if VNNI {
            halfwise!(__m256i, sum = self, x = Self::splat_word(pair), y = weights => {
                _mm256_dpwssd_avx_epi32(sum, x, y)
            })
        } else {
            // SAFETY: the processor has AVX2.
            Self(unsafe { multiply_shorts_and_add(self.0, Self::splat_word(pair).0, weights.0) })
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
    fn scale_shorts(self, factors: Self) -> Self {
        halfwise!(__m256i, x = self, y = factors => _mm256_mulhrs_epi16(x, y))
    }

    #[inline(always)]
    fn multiply_shorts(self, other: Self) -> Self {
        halfwise!(__m256i, x = self, y = other => _mm256_madd_epi16(x, y))
    }

    #[inline(always)]
    fn to_bytes(self) -> [u32; BYTE_WORDS] {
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
    fn start_short_sums(weight_totals: Self) -> Self {
        halfwise!(__m256i, totals = weight_totals => if VNNI {
            _mm256_madd_epi16(totals, _mm256_set1_epi16(-BYTE_OFFSET))
        } else {
            _mm256_mullo_epi16(totals, _mm256_set1_epi16(-BYTE_OFFSET))
        })
    }

    #[inline(always)]
    fn add_byte_products_to_shorts(self, inputs: Self, weights: Self) -> Self {
        if VNNI {
            return self.add_byte_products(inputs, weights);
        }
        // SAFETY: the processor has AVX2.
        Self(unsafe { multiply_bytes_and_add(self.0, inputs.0, weights.0) })
    }

    #[inline(always)]
    fn finish_short_sums(self) -> Self {
        halfwise!(__m256i, x = self => if VNNI { x } else { _mm256_madd_epi16(x, _mm256_set1_epi16(1)) })
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        halfwise!(__m256, x = self, y = factor, z = term => _mm256_fmadd_ps(x, y, z))
    }

    #[inline(always)]
    fn prefetch(address: *const u8) {
        // SAFETY: every x86-64 has the instruction, which never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
}

/// With intrinsics, the compiler would put off the additions until it ran out of registers. Both
/// products come first, since Zen 3 then keeps its multipliers 6% busier.
macro_rules! multiply_and_add {
    ($name:ident, $multiply:literal, $add:literal) => {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn $name(mut sums: [__m256i; 2], x: [__m256i; 2], y: [__m256i; 2]) -> [__m256i; 2] {
            // SAFETY: the instructions are enabled here, and touch only these registers.
            unsafe {
                asm!(
                    concat!($multiply, " {first}, {x0}, {y0}"),
                    concat!($multiply, " {second}, {x1}, {y1}"),
                    concat!($add, " {low_sum}, {low_sum}, {first}"),
                    concat!($add, " {high_sum}, {high_sum}, {second}"),
                    low_sum = inout(ymm_reg) sums[0], high_sum = inout(ymm_reg) sums[1],
                    x0 = in(ymm_reg) x[0], x1 = in(ymm_reg) x[1], y0 = in(ymm_reg) y[0], y1 = in(ymm_reg) y[1],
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

#[inline]
#[target_feature(enable = "avx2")]
fn multiply_bytes_and_widen(
    mut sums: [__m256i; 2],
    x: [__m256i; 2],
    y: [__m256i; 2],
) -> [__m256i; 2] {
    // SAFETY: the instructions are enabled here, and touch only these registers.
    unsafe {
        asm!(
            "vpmaddubsw {first}, {x0}, {y0}",
            "vpmaddubsw {second}, {x1}, {y1}",
            "vpmaddwd {first}, {first}, {ones}",
            "vpmaddwd {second}, {second}, {ones}",
            "vpaddd {sum0}, {sum0}, {first}",
            "vpaddd {sum1}, {sum1}, {second}",
            sum0 = inout(ymm_reg) sums[0], sum1 = inout(ymm_reg) sums[1],
            x0 = in(ymm_reg) x[0], x1 = in(ymm_reg) x[1], y0 = in(ymm_reg) y[0], y1 = in(ymm_reg) y[1],
            ones = in(ymm_reg) _mm256_set1_epi16(1), first = out(ymm_reg) _, second = out(ymm_reg) _,
            options(nomem, nostack, preserves_flags),
        );
    }
    sums
}
