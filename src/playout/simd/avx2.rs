//! Two 256-bit registers, on Haswell, Zen and later.
//!
//! `Avx2` is private, and only [`Detected::run`] hands it to other code. So wherever it is used,
//! the processor is known to have these instructions.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::vector::{Kernel, LANES, Table, Vector, look_up_each, operators};
use crate::board::{Word, for_words};

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub struct Detected(());

pub fn detect() -> Option<Detected> {
    let found = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    found.then_some(Detected(()))
}

impl Detected {
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<Avx2>()
        }
        // SAFETY: `detect` found every feature that `enabled` turns on.
        unsafe { enabled(kernel) }
    }
}

#[derive(Clone, Copy)]
struct Avx2([__m256i; 2]);

macro_rules! registers_only {
    ($intrinsics:expr) => {
        // SAFETY: these intrinsics touch no memory, and the processor has them (see the top).
        unsafe { $intrinsics }
    };
}

macro_rules! zip {
    ($intrinsic:expr, $a:expr, $b:expr) => {{
        let (a, b) = ($a.0, $b.0);
        Avx2(registers_only!([$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])]))
    }};
}

operators!(Avx2, zip, Add add _mm256_add_epi64, Sub sub _mm256_sub_epi64,
    BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

impl Word for Avx2 {
    #[inline(always)]
    fn splat(bits: u64) -> Self {
        let half = registers_only!(_mm256_set1_epi64x(bits as i64));
        Self([half, half])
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
        let both = registers_only!(_mm256_or_si256(self.0[0], self.0[1]));
        registers_only!(_mm256_testz_si256(both, both)) == 0
    }

    /// A large set fills all the registers, so the call costs nothing.
    #[inline(always)]
    fn apart<R>(body: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: the processor has these features (see the top).
        unsafe { enabled(body) }
    }
}

impl Vector for Avx2 {
    #[inline(always)]
    fn from_array(lanes: [u64; LANES]) -> Self {
        // SAFETY: both types are 64 bytes that may hold any bits.
        Self(unsafe { transmute::<[u64; LANES], [__m256i; 2]>(lanes) })
    }

    #[inline(always)]
    fn to_array(self) -> [u64; LANES] {
        // SAFETY: both types are 64 bytes that may hold any bits.
        unsafe { transmute::<[__m256i; 2], [u64; LANES]>(self.0) }
    }

    #[inline(always)]
    fn mul32(self, other: Self) -> Self {
        zip!(_mm256_mul_epu32, self, other)
    }

    #[inline(always)]
    fn shl_each(self, bits: Self) -> Self {
        zip!(_mm256_sllv_epi64, self, bits)
    }

    #[inline(always)]
    fn shr_each(self, bits: Self) -> Self {
        zip!(_mm256_srlv_epi64, self, bits)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        zip!(_mm256_cmpeq_epi64, self, other)
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        zip!(_mm256_cmpgt_epi64, self, other)
    }

    #[inline(always)]
    fn lane_bits(self) -> u8 {
        let low = registers_only!(_mm256_movemask_pd(_mm256_castsi256_pd(self.0[0])));
        let high = registers_only!(_mm256_movemask_pd(_mm256_castsi256_pd(self.0[1])));
        (low | high << 4) as u8
    }

    /// Looks up each nibble's count, and adds up the bytes once for all the words.
    #[inline(always)]
    fn count_ones<const N: usize>(words: [Self; N]) -> Self {
        let (low, high) = (0x0302_0201_0201_0100, 0x0403_0302_0302_0201);
        let counts = Self::from_array([low, high, low, high, low, high, low, high]);
        let nibbles = Self::splat(0x0f0f_0f0f_0f0f_0f0f);
        let mut bytes = Self::splat(0);
        for_words!(at in 0.. => {
            let word = words[at];
            bytes = bytes
                + zip!(_mm256_shuffle_epi8, counts, word & nibbles)
                + zip!(_mm256_shuffle_epi8, counts, word.shr(4) & nibbles);
        });
        zip!(_mm256_sad_epu8, bytes, Self::splat(0))
    }

    /// Plain loads, since the gather instruction is slow on many processors of this class.
    #[inline(always)]
    fn lookup(self, table: &Table) -> Self {
        Self::from_array(look_up_each(self.to_array(), table))
    }
}
