//! AVX2 and AVX-512, each with and without VNNI.
//!
//! The accumulators are private, and only [`Detected::run`] hands one to other code. So wherever
//! one is used, the processor is known to have its instructions.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Accumulator, Kernel, Sums};
use crate::network::weights::Filters;

#[derive(Clone, Copy, Debug)]
enum Instructions {
    Avx2,
    Vnni256,
    Avx512,
    Vnni512,
}

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub struct Detected(Instructions);

/// Slowest first.
pub fn detect() -> impl Iterator<Item = Detected> {
    let avx2 = is_x86_feature_detected!("avx2");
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
        #[target_feature(enable = "avx2")]
        fn avx2(kernel: impl Kernel) {
            kernel.run::<Halves<false>, 4, 1>();
        }
        #[target_feature(enable = "avx2,avxvnni")]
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

impl<const VNNI: bool> Accumulator for Halves<VNNI> {
    #[inline(always)]
    fn zero() -> Self {
        // SAFETY: the processor has AVX2; see the top of the file.
        Self([unsafe { _mm256_setzero_si256() }; 2])
    }

    #[inline(always)]
    fn add_products(mut self, activations: [u8; 4], filters: &Filters) -> Self {
        // SAFETY: the processor has AVX2, and VNNI if that is set. Both types are 64 plain bytes.
        unsafe {
            let activations = _mm256_set1_epi32(i32::from_ne_bytes(activations));
            let filters = transmute::<Filters, [__m256i; 2]>(*filters);
            for half in 0..2 {
                let (sum, filters) = (&mut self.0[half], filters[half]);
                *sum = if VNNI {
                    _mm256_dpbusd_avx_epi32(*sum, activations, filters)
                } else {
                    let pairs = _mm256_maddubs_epi16(activations, filters);
                    _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
                };
            }
        }
        self
    }

    #[inline(always)]
    fn sums(self) -> Sums {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(self.0) }
    }
}

#[derive(Clone, Copy)]
struct Whole<const VNNI: bool>(__m512i);

impl<const VNNI: bool> Accumulator for Whole<VNNI> {
    #[inline(always)]
    fn zero() -> Self {
        // SAFETY: the processor has AVX-512; see the top of the file.
        Self(unsafe { _mm512_setzero_si512() })
    }

    #[inline(always)]
    fn add_products(self, activations: [u8; 4], filters: &Filters) -> Self {
        // SAFETY: the processor has AVX-512, and VNNI if that is set. Both types are 64 bytes.
        unsafe {
            let activations = _mm512_set1_epi32(i32::from_ne_bytes(activations));
            let filters = transmute::<Filters, __m512i>(*filters);
            Self(if VNNI {
                _mm512_dpbusd_epi32(self.0, activations, filters)
            } else {
                let pairs = _mm512_maddubs_epi16(activations, filters);
                _mm512_add_epi32(self.0, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
            })
        }
    }

    #[inline(always)]
    fn sums(self) -> Sums {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(self.0) }
    }
}
