//! Plain arrays, for any processor. This is also the reference for the other backends.

use super::vector::{Kernel, LANES, TABLE_LEN, Table, Vector, operators};
use crate::board::Word;

#[inline(never)]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

#[derive(Clone, Copy)]
struct Portable([u64; LANES]);

impl Portable {
    // Not `always`, so that the loop is unrolled once, before it is inlined.
    #[inline]
    fn zip(mut self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

macro_rules! zip {
    ($operation:expr, $a:expr, $b:expr) => {
        $a.zip($b, $operation)
    };
}

operators!(Portable, zip, Add add u64::wrapping_add, Sub sub u64::wrapping_sub,
    BitAnd bitand |a, b| a & b, BitOr bitor |a, b| a | b, BitXor bitxor |a, b| a ^ b);

impl Word for Portable {
    const IS_BULKY: bool = true;

    #[inline(always)]
    fn splat(bits: u64) -> Self {
        Self([bits; LANES])
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        self.zip(self, |a, _| a << bits)
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        self.zip(self, |a, _| a >> bits)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, lane| all | lane) != 0
    }
}

// The methods that the compiler cannot turn into a few vector instructions are left for it to
// inline or not, which keeps the playout loop small.
impl Vector for Portable {
    #[inline(always)]
    fn from_array(lanes: [u64; LANES]) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    fn to_array(self) -> [u64; LANES] {
        self.0
    }

    #[inline(always)]
    fn mul32(self, other: Self) -> Self {
        self.zip(other, |a, b| (a & 0xffff_ffff) * (b & 0xffff_ffff))
    }

    fn shl_each(self, bits: Self) -> Self {
        self.zip(bits, |a, bits| if bits < 64 { a << bits } else { 0 })
    }

    fn shr_each(self, bits: Self) -> Self {
        self.zip(bits, |a, bits| if bits < 64 { a >> bits } else { 0 })
    }

    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| u64::from(a == b).wrapping_neg())
    }

    fn exceeds(self, other: Self) -> Self {
        self.zip(other, |a, b| u64::from(a as i64 > b as i64).wrapping_neg())
    }

    fn lane_bits(self) -> u8 {
        (0..LANES).fold(0, |bits, lane| bits | (self.0[lane] as u8 & 1 << lane))
    }

    fn count_ones<const N: usize>(words: [Self; N]) -> Self {
        let add_ones = |sum: u64, word: u64| sum + u64::from(word.count_ones());
        words.iter().fold(Self::splat(0), |sum, &word| sum.zip(word, add_ones))
    }

    fn lookup(self, table: &Table) -> Self {
        self.zip(self, |index, _| table[index as usize % TABLE_LEN].into())
    }
}
