//! Four 128-bit registers. Every 64-bit ARM processor has NEON.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::vector::{Kernel, LANES, Table, Vector, look_up_each, operators};
use crate::board::{Word, for_words};

#[inline(never)]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Neon>()
}

#[derive(Clone, Copy)]
struct Neon([uint64x2_t; 4]);

macro_rules! registers_only {
    ($intrinsics:expr) => {
        // SAFETY: these intrinsics touch no memory, and the processor has them.
        unsafe { $intrinsics }
    };
}

/// `$body` for each of the four registers, whose number is `$i`.
macro_rules! each {
    ($i:ident => $body:expr) => {
        each!($i, $body, 0 1 2 3)
    };
    ($i:ident, $body:expr, $($number:literal)*) => {
        registers_only!([$({ let $i: usize = $number; $body }),*])
    };
}

macro_rules! zip {
    ($intrinsic:expr, $a:expr, $b:expr) => {
        Neon(each!(i => $intrinsic($a.0[i], $b.0[i])))
    };
}

operators!(Neon, zip, Add add vaddq_u64, Sub sub vsubq_u64,
    BitAnd bitand vandq_u64, BitOr bitor vorrq_u64, BitXor bitxor veorq_u64);

impl Neon {
    /// To the left where `bits` is positive. Only its low byte counts.
    #[inline(always)]
    fn shifted(self, bits: Self) -> Self {
        Self(each!(i => vshlq_u64(self.0[i], vreinterpretq_s64_u64(bits.0[i]))))
    }

    #[inline(always)]
    fn is_within_a_word(self) -> Self {
        zip!(vcltq_u64, self, Self::splat(64))
    }
}

impl Word for Neon {
    const IS_BULKY: bool = true;

    #[inline(always)]
    fn splat(bits: u64) -> Self {
        Self(each!(_i => vdupq_n_u64(bits)))
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        self.shifted(Self::splat(bits as u64))
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        self.shifted(Self::splat((bits as u64).wrapping_neg()))
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [a, b, c, d] = self.0;
        let all = registers_only!(vorrq_u64(vorrq_u64(a, b), vorrq_u64(c, d)));
        registers_only!(vmaxvq_u32(vreinterpretq_u32_u64(all))) != 0
    }
}

impl Vector for Neon {
    #[inline(always)]
    fn from_array(lanes: [u64; LANES]) -> Self {
        // SAFETY: both types are 64 bytes that may hold any bits.
        Self(unsafe { transmute::<[u64; LANES], [uint64x2_t; 4]>(lanes) })
    }

    #[inline(always)]
    fn to_array(self) -> [u64; LANES] {
        // SAFETY: both types are 64 bytes that may hold any bits.
        unsafe { transmute::<[uint64x2_t; 4], [u64; LANES]>(self.0) }
    }

    #[inline(always)]
    fn mul32(self, other: Self) -> Self {
        Self(each!(i => vmull_u32(vmovn_u64(self.0[i]), vmovn_u64(other.0[i]))))
    }

    #[inline(always)]
    fn shl_each(self, bits: Self) -> Self {
        self.shifted(bits) & bits.is_within_a_word()
    }

    #[inline(always)]
    fn shr_each(self, bits: Self) -> Self {
        self.shifted(Self::splat(0) - bits) & bits.is_within_a_word()
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        zip!(vceqq_u64, self, other)
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        Self(
            each!(i => vcgtq_s64(vreinterpretq_s64_u64(self.0[i]), vreinterpretq_s64_u64(other.0[i]))),
        )
    }

    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        Self(each!(i => vbslq_u64(self.0[i], chosen.0[i], otherwise.0[i])))
    }

    #[inline(always)]
    fn lane_bits(self) -> u8 {
        let [a, b, c, d] = (self & Self::from_array([1, 2, 4, 8, 16, 32, 64, 128])).0;
        registers_only!(vaddvq_u64(vorrq_u64(vorrq_u64(a, b), vorrq_u64(c, d)))) as u8
    }

    /// Counts each byte's bits, and adds up the bytes once for all the words.
    #[inline(always)]
    fn count_ones<const N: usize>(words: [Self; N]) -> Self {
        let mut bytes = Self::splat(0);
        for_words!(at in 0.. => {
            let word = words[at];
            bytes = bytes
                + Self(each!(i => vreinterpretq_u64_u8(vcntq_u8(vreinterpretq_u8_u64(word.0[i])))));
        });
        Self(each!(i => vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vreinterpretq_u8_u64(bytes.0[i]))))))
    }

    /// NEON has no gather.
    #[inline(always)]
    fn lookup(self, table: &Table) -> Self {
        Self::from_array(look_up_each(self.to_array(), table))
    }
}
