//! One 512-bit register, on Ice Lake, Zen 4 and later.
//!
//! `Avx512` is private, and only [`Detected::run`] hands it to other code. So wherever it is
//! used, the processor is known to have these instructions.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::vector::{Kernel, LANES, TABLE_LEN, Table, Vector, operators};
use crate::board::{Word, for_words};

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub struct Detected(());

pub fn detect() -> Option<Detected> {
    let found = super::avx2::detect().is_some()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vpopcntdq");
    found.then_some(Detected(()))
}

impl Detected {
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
        #[target_feature(enable = "avx512vpopcntdq")]
        fn enabled<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<Avx512>()
        }
        // SAFETY: `detect` found every feature that `enabled` turns on.
        unsafe { enabled(kernel) }
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

macro_rules! registers_only {
    ($intrinsics:expr) => {
        // SAFETY: these intrinsics touch no memory, and the processor has them (see the top).
        unsafe { $intrinsics }
    };
}

macro_rules! zip {
    ($intrinsic:expr, $a:expr, $b:expr) => {
        Avx512(registers_only!($intrinsic($a.0, $b.0)))
    };
}

operators!(Avx512, zip, Add add _mm512_add_epi64, Sub sub _mm512_sub_epi64,
    BitAnd bitand _mm512_and_epi64, BitOr bitor _mm512_or_epi64, BitXor bitxor _mm512_xor_epi64);

impl Word for Avx512 {
    #[inline(always)]
    fn splat(bits: u64) -> Self {
        Self(registers_only!(_mm512_set1_epi64(bits as i64)))
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        self.shl_each(Self::splat(bits as u64))
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        self.shr_each(Self::splat(bits as u64))
    }

    #[inline(always)]
    fn any(self) -> bool {
        registers_only!(_mm512_test_epi64_mask(self.0, self.0)) != 0
    }
}

impl Vector for Avx512 {
    #[inline(always)]
    fn from_array(lanes: [u64; LANES]) -> Self {
        // SAFETY: both types are 64 bytes that may hold any bits.
        Self(unsafe { transmute::<[u64; LANES], __m512i>(lanes) })
    }

    #[inline(always)]
    fn to_array(self) -> [u64; LANES] {
        // SAFETY: both types are 64 bytes that may hold any bits.
        unsafe { transmute::<__m512i, [u64; LANES]>(self.0) }
    }

    #[inline(always)]
    fn mul32(self, other: Self) -> Self {
        zip!(_mm512_mul_epu32, self, other)
    }

    #[inline(always)]
    fn shl_each(self, bits: Self) -> Self {
        zip!(_mm512_sllv_epi64, self, bits)
    }

    #[inline(always)]
    fn shr_each(self, bits: Self) -> Self {
        zip!(_mm512_srlv_epi64, self, bits)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(registers_only!(_mm512_movm_epi64(_mm512_cmpeq_epi64_mask(self.0, other.0))))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        Self(registers_only!(_mm512_movm_epi64(_mm512_cmpgt_epi64_mask(self.0, other.0))))
    }

    #[inline(always)]
    fn lane_bits(self) -> u8 {
        registers_only!(_mm512_movepi64_mask(self.0))
    }

    #[inline(always)]
    fn count_ones<const N: usize>(words: [Self; N]) -> Self {
        let mut sum = Self::splat(0);
        for_words!(at in 0.. => {
            let word = words[at];
            sum = sum + Self(registers_only!(_mm512_popcnt_epi64(word.0)));
        });
        sum
    }

    #[inline(always)]
    fn lookup(self, table: &Table) -> Self {
        let index = self & Self::splat(TABLE_LEN as u64 - 1);
        // SAFETY: each load covers the entry at an index below `TABLE_LEN` and the one after it.
        let pairs = unsafe { _mm512_i64gather_epi32::<2>(index.0, table.as_ptr().cast()) };
        Self(registers_only!(_mm512_cvtepu32_epi64(pairs))) & Self::splat(0xffff)
    }
}
