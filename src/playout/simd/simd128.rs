//! Four of WebAssembly's 128-bit vectors.

use std::arch::wasm32::*;

use wide::bytemuck::cast;

use super::vector::{Kernel, LANES, TABLE_LEN, Table, Vector, operators};
use crate::board::Word;

#[inline(never)]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Simd128>()
}

#[derive(Clone, Copy)]
struct Simd128([v128; 4]);

/// `$body` for each of the four vectors, whose number is `$i`.
macro_rules! each {
    ($i:ident => $body:expr) => {
        each!($i, $body, 0 1 2 3)
    };
    ($i:ident, $body:expr, $($number:literal)*) => {
        Simd128([$({ let $i: usize = $number; $body }),*])
    };
}

macro_rules! zip {
    ($instruction:expr, $a:expr, $b:expr) => {
        each!(i => $instruction($a.0[i], $b.0[i]))
    };
}

operators!(Simd128, zip, Add add i64x2_add, Sub sub i64x2_sub,
    BitAnd bitand v128_and, BitOr bitor v128_or, BitXor bitxor v128_xor);

impl Simd128 {
    /// A shift moves both lanes of a vector alike, so each lane takes its own.
    #[inline(always)]
    fn shifted(self, bits: Self, shift: impl Fn(v128, u32) -> v128) -> Self {
        let shifted = each!(i => i64x2_shuffle::<0, 3>(
            shift(self.0[i], u32x4_extract_lane::<0>(bits.0[i])),
            shift(self.0[i], u32x4_extract_lane::<2>(bits.0[i])),
        ));
        shifted & bits.shr(6).is(0)
    }
}

impl Word for Simd128 {
    const IS_BULKY: bool = true;

    #[inline(always)]
    fn splat(bits: u64) -> Self {
        Self([u64x2_splat(bits); 4])
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        each!(i => u64x2_shl(self.0[i], bits as u32))
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        each!(i => u64x2_shr(self.0[i], bits as u32))
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [a, b, c, d] = self.0;
        v128_any_true(v128_or(v128_or(a, b), v128_or(c, d)))
    }
}

#[allow(clippy::redundant_closure, reason = "an intrinsic with a target feature is no `Fn`")]
impl Vector for Simd128 {
    #[inline(always)]
    fn from_array(lanes: [u64; LANES]) -> Self {
        Self(cast(lanes))
    }

    #[inline(always)]
    fn to_array(self) -> [u64; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn mul32(self, other: Self) -> Self {
        let low_words = |lanes| i32x4_shuffle::<0, 2, 0, 2>(lanes, lanes);
        each!(i => u64x2_extmul_low_u32x4(low_words(self.0[i]), low_words(other.0[i])))
    }

    #[inline(always)]
    fn shl_each(self, bits: Self) -> Self {
        self.shifted(bits, |lanes, by| u64x2_shl(lanes, by))
    }

    #[inline(always)]
    fn shr_each(self, bits: Self) -> Self {
        self.shifted(bits, |lanes, by| u64x2_shr(lanes, by))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        zip!(i64x2_eq, self, other)
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        zip!(i64x2_gt, self, other)
    }

    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        each!(i => v128_bitselect(chosen.0[i], otherwise.0[i], self.0[i]))
    }

    #[inline(always)]
    fn lane_bits(self) -> u8 {
        (0..4).fold(0, |bits, i| bits | i64x2_bitmask(self.0[i]) << (2 * i))
    }

    fn count_ones<const N: usize>(words: [Self; N]) -> Self {
        let mut counts = [0; LANES];
        for word in words {
            for (count, lane) in counts.iter_mut().zip(word.to_array()) {
                *count += u64::from(lane.count_ones());
            }
        }
        Self::from_array(counts)
    }

    fn lookup(self, table: &Table) -> Self {
        Self::from_array(self.to_array().map(|index| table[index as usize % TABLE_LEN].into()))
    }

    /// Lane by lane, since both counting bits and shifting by a lane's own amount are slow.
    fn nth_bit(self, rank: Self) -> Self {
        let (words, mut places) = (self.to_array(), rank.to_array());
        for (word, rank_then_place) in words.into_iter().zip(&mut places) {
            let mut place = 0;
            for step in [32, 16, 8, 4, 2, 1] {
                let below = (word & !(!0 << (place + step))).count_ones();
                place += step * u64::from(i64::from(below) <= *rank_then_place as i64);
            }
            *rank_then_place = place;
        }
        Self::from_array(places)
    }
}
