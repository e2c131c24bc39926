//! AVX2 and AVX-512, each with and without VNNI.
//!
//! The vector types are private, and only [`Detected::run`] hands one to other code. So wherever
//! one is used, the processor is known to have its instructions.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{GROUP, Kernel, Vector, float_operators};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Avx2,
    Vnni256,
    Avx512,
    Vnni512,
}

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(Instructions);

/// Slowest first.
pub fn detect() -> impl Iterator<Item = Detected> {
    let avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    let avx512 = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl");
    let found = [
        (Instructions::Avx2, avx2),
        (Instructions::Vnni256, avx2 && is_x86_feature_detected!("avxvnni")),
        (Instructions::Avx512, avx512),
        (Instructions::Vnni512, avx512 && is_x86_feature_detected!("avx512vnni")),
    ];
    found.into_iter().filter_map(|(instructions, found)| found.then_some(Detected(instructions)))
}

impl Detected {
    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Avx2 => "avx2",
            Instructions::Vnni256 => "avx-vnni",
            Instructions::Avx512 => "avx512",
            Instructions::Vnni512 => "avx512-vnni",
        }
    }

    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2,fma")]
        fn avx2(kernel: impl Kernel) {
            kernel.run::<Halves<false>, 4, 1>();
        }
        #[target_feature(enable = "avx2,fma,avxvnni")]
        fn vnni256(kernel: impl Kernel) {
            kernel.run::<Halves<true>, 6, 1>();
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
        fn avx512(kernel: impl Kernel) {
            kernel.run::<Whole<false>, 9, 2>();
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni")]
        fn vnni512(kernel: impl Kernel) {
            kernel.run::<Whole<true>, 9, 3>();
        }
        // SAFETY: `detect` found every feature that the chosen function turns on.
        unsafe {
            match self.0 {
                Instructions::Avx2 => avx2(kernel),
                Instructions::Vnni256 => vnni256(kernel),
                Instructions::Avx512 => avx512(kernel),
                Instructions::Vnni512 => vnni512(kernel),
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Halves<const VNNI: bool>([__m256i; 2]);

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
        // SAFETY: the processor has AVX2; see the top of the file.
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
        halfwise!(__m256i, sum = self, x = Self::splat_word(pair), y = weights => if VNNI {
            _mm256_dpwssd_avx_epi32(sum, x, y)
        } else {
            multiply_and_add(sum, x, y)
        })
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

#[derive(Clone, Copy)]
struct Whole<const VNNI: bool>(__m512i);

/// Applies `$body` to the vectors, taken as `$lanes`.
macro_rules! whole {
    ($lanes:ty, $($name:ident = $vector:expr),* => $body:expr) => {
        // SAFETY: the processor has AVX-512, and VNNI if that is set. Each type is 64 plain bytes.
        #[allow(clippy::useless_transmute)]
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

    #[inline(always)]
    fn from_words(words: [u32; GROUP]) -> Self {
        // SAFETY: both types are 64 plain bytes.
        Self(unsafe { transmute::<[u32; GROUP], __m512i>(words) })
    }

    #[inline(always)]
    fn words(self) -> [u32; GROUP] {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        // SAFETY: the processor has AVX-512; see the top of the file.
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
    fn shift_to_exponent(self) -> Self {
        whole!(__m512i, x = self => _mm512_slli_epi32::<23>(x))
    }

    #[inline(always)]
    fn pair_with(self, high: Self) -> Self {
        whole!(__m512i, x = self, y = high => {
            _mm512_mask_blend_epi16(0xAAAA_AAAA, x, _mm512_slli_epi32::<16>(y))
        })
    }

    #[inline(always)]
    fn add_byte_products(self, activations: [u8; 4], weights: Self) -> Self {
        let activations = Self::splat_word(u32::from_ne_bytes(activations));
        whole!(__m512i, sum = self, x = activations, y = weights => if VNNI {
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
    fn plus_multiple(self, factor: f32, other: Self) -> Self {
        whole!(__m512, x = self, y = other => _mm512_fmadd_ps(_mm512_set1_ps(factor), y, x))
    }

    #[inline(always)]
    fn prefetch(address: *const u8) {
        prefetch(address);
    }
}

/// With intrinsics, the compiler would put off the additions until it ran out of registers.
#[inline]
#[target_feature(enable = "avx2")]
fn multiply_and_add(mut sum: __m256i, x: __m256i, y: __m256i) -> __m256i {
    // SAFETY: the instructions are enabled here, and touch only these registers.
    unsafe {
        asm!(
            "vpmaddwd {products}, {x}, {y}",
            "vpaddd {sum}, {sum}, {products}",
            sum = inout(ymm_reg) sum, x = in(ymm_reg) x, y = in(ymm_reg) y,
            products = out(ymm_reg) _,
            options(nomem, nostack, preserves_flags),
        );
    }
    sum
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

#[inline(always)]
fn prefetch(address: *const u8) {
    // SAFETY: every x86-64 has the instruction, which never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}
