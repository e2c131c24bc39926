//! A vector as one register of AVX-512.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use crate::network::kernel::vector::{BYTE_OFFSET, BYTE_WORDS, LANES, Vector, float_operators};

#[derive(Clone, Copy)]
pub struct Whole<const VNNI: bool>(__m512i);

/// Applies `$body` to the vectors, taken as `$lanes`.
macro_rules! whole {
    ($lanes:ty, $($name:ident = $vector:expr),* => $body:expr) => {
        #[allow(clippy::useless_transmute)]
        // SAFETY: the processor has AVX-512, and VNNI if that is set. Each type is 64 plain bytes.
        unsafe {
            $(let $name = transmute::<__m512i, $lanes>($vector.0);)*
            Whole(transmute::<$lanes, __m512i>($body))
        }
    };
}

float_operators!([const VNNI: bool] Whole<VNNI>, |a, b|
    Add add => whole!(__m512, x = a, y = b => _mm512_add_ps(x, y));
    Sub sub => whole!(__m512, x = a, y = b => _mm512_sub_ps(x, y));
    Mul mul => whole!(__m512, x = a, y = b => _mm512_mul_ps(x, y));
    Div div => whole!(__m512, x = a, y = b => _mm512_div_ps(x, y));
);

impl<const VNNI: bool> Vector for Whole<VNNI> {
    const ROWS: usize = 10;
    const COLUMNS: usize = 2;
    const STRIPS: usize = 3;
    const OFFSETS_BYTES: bool = true;
    const HAS_SHORT_SUMS: bool = !VNNI;

    #[inline(always)]
    fn from_words(words: [u32; LANES]) -> Self {
        // SAFETY: both types are 64 plain bytes.
        Self(unsafe { transmute::<[u32; LANES], __m512i>(words) })
    }

    #[inline(always)]
    fn words(self) -> [u32; LANES] {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        // SAFETY: the processor has AVX-512; see `mod.rs`.
        Self(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        whole!(__m512, x = self, y = other => _mm512_max_ps(x, y))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        whole!(__m512, x = self, y = other => _mm512_min_ps(x, y))
    }

    #[inline(always)]
    fn to_floats(self) -> Self {
        whole!(__m512i, x = self => _mm512_castps_si512(_mm512_cvtepi32_ps(x)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        whole!(__m512, x = self => _mm512_sqrt_ps(x))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        whole!(__m512i, x = self => _mm512_sll_epi32(x, _mm_cvtsi32_si128(bits as i32)))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        whole!(__m512i, x = self, y = other => _mm512_and_si512(x, y))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        whole!(__m512i, x = self, y = other => _mm512_xor_si512(x, y))
    }

    #[inline(always)]
    fn pair_with(self, high: Self) -> Self {
        whole!(__m512i, x = self, y = high => {
            _mm512_mask_blend_epi16(0xAAAA_AAAA, x, _mm512_slli_epi32::<16>(y))
        })
    }

    #[inline(always)]
    fn add_byte_products(self, inputs: Self, weights: Self) -> Self {
        whole!(__m512i, sum = self, x = inputs, y = weights => if VNNI {
            _mm512_dpbusd_epi32(sum, x, y)
        } else {
            let pairs = _mm512_maddubs_epi16(x, y);
            _mm512_add_epi32(sum, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
        })
    }

    #[inline(always)]
    fn add_pair_products(self, pair: u32, weights: Self) -> Self {
        whole!(__m512i, sum = self, x = Self::splat_word(pair), y = weights => if VNNI {
            dpwssd(sum, x, y)
        } else {
            _mm512_add_epi32(sum, _mm512_madd_epi16(x, y))
        })
    }

    #[inline(always)]
    fn add_shorts(self, other: Self) -> Self {
        whole!(__m512i, x = self, y = other => _mm512_add_epi16(x, y))
    }

    #[inline(always)]
    fn subtract_shorts(self, other: Self) -> Self {
        whole!(__m512i, x = self, y = other => _mm512_sub_epi16(x, y))
    }

    #[inline(always)]
    fn scale_shorts(self, factors: Self) -> Self {
        whole!(__m512i, x = self, y = factors => _mm512_mulhrs_epi16(x, y))
    }

    #[inline(always)]
    fn multiply_shorts(self, other: Self) -> Self {
        whole!(__m512i, x = self, y = other => _mm512_madd_epi16(x, y))
    }

    #[inline(always)]
    fn to_bytes(self) -> [u32; BYTE_WORDS] {
        // SAFETY: the processor has AVX-512. Both types are 32 plain bytes.
        unsafe {
            let bytes = _mm512_cvtepi16_epi8(self.0);
            transmute(_mm256_add_epi8(bytes, _mm256_set1_epi8(BYTE_OFFSET as i8)))
        }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        whole!(__m512i, x = self, y = other => _mm512_add_epi32(x, y))
    }

    #[inline(always)]
    fn max_words(self, other: Self) -> Self {
        whole!(__m512i, x = self, y = other => _mm512_max_epi32(x, y))
    }

    #[inline(always)]
    fn start_short_sums(weight_totals: Self) -> Self {
        whole!(__m512i, totals = weight_totals => if VNNI {
            _mm512_madd_epi16(totals, _mm512_set1_epi16(-BYTE_OFFSET))
        } else {
            _mm512_mullo_epi16(totals, _mm512_set1_epi16(-BYTE_OFFSET))
        })
    }

    #[inline(always)]
    fn add_byte_products_to_shorts(self, inputs: Self, weights: Self) -> Self {
        if VNNI {
            return self.add_byte_products(inputs, weights);
        }
        whole!(__m512i, sum = self, x = inputs, y = weights => _mm512_add_epi16(sum, _mm512_maddubs_epi16(x, y)))
    }

    #[inline(always)]
    fn finish_short_sums(self) -> Self {
        whole!(__m512i, x = self => if VNNI { x } else { _mm512_madd_epi16(x, _mm512_set1_epi16(1)) })
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        whole!(__m512, x = self, y = factor, z = term => _mm512_fmadd_ps(x, y, z))
    }

    #[inline(always)]
    fn prefetch(address: *const u8) {
        // SAFETY: every x86-64 has the instruction, which never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
}

/// The compiler would split the intrinsic into two instructions.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn dpwssd(mut sum: __m512i, x: __m512i, y: __m512i) -> __m512i {
    // SAFETY: the instruction is enabled here, and touches only these registers.
    unsafe {
        asm!(
            "vpdpwssd {sum}, {x}, {y}",
            sum = inout(zmm_reg) sum, x = in(zmm_reg) x, y = in(zmm_reg) y,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sum
}
