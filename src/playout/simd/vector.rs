//! What every backend can do.

use std::ops::{Add, Sub};

use crate::board::Word;

pub const LANES: usize = 8;

/// The number of indices that [`Vector::lookup`] tells apart.
pub const TABLE_LEN: usize = 1 << 18;
/// The spare entry lets the last real one be read with a 32-bit load.
pub type Table = [u16; TABLE_LEN + 1];

pub fn blank_table() -> Box<Table> {
    vec![0; TABLE_LEN + 1].try_into().expect("the vector has a table's length")
}

/// Lane-wise arithmetic, which wraps. A *mask* has all or none of the bits of each lane set.
pub trait Vector: Word + Add<Output = Self> + Sub<Output = Self> {
    fn from_array(lanes: [u64; LANES]) -> Self;
    fn to_array(self) -> [u64; LANES];
    /// The product of the low 32 bits of each.
    fn mul32(self, other: Self) -> Self;
    /// Zero where `bits` is 64 or more.
    fn shl_each(self, bits: Self) -> Self;
    /// Zero where `bits` is 64 or more.
    fn shr_each(self, bits: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    /// Compares as signed numbers.
    fn exceeds(self, other: Self) -> Self;
    /// One bit for each lane of this mask.
    fn lane_bits(self) -> u8;
    /// The set bits of all `words` together.
    fn count_ones<const N: usize>(words: [Self; N]) -> Self;
    /// The entries at these indices, modulo `TABLE_LEN`.
    fn lookup(self, table: &Table) -> Self;

    #[inline(always)]
    fn is(self, value: u64) -> Self {
        self.equals(Self::splat(value))
    }

    #[inline(always)]
    fn is_below(self, value: u64) -> Self {
        Self::splat(value).exceeds(self)
    }

    /// `chosen` in the lanes of this mask, `otherwise` in the rest.
    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        (self & chosen) | (!self & otherwise)
    }

    /// The place of the set bit that has `rank` set bits below it.
    #[inline(always)]
    fn nth_bit(self, rank: Self) -> Self {
        let mut place = Self::splat(0);
        for step in [32, 16, 8, 4, 2, 1] {
            let further = place + Self::splat(step);
            let below = Self::count_ones([self & !Self::splat(!0).shl_each(further)]);
            place = below.exceeds(rank).select(place, further);
        }
        place
    }
}

/// [`Vector::lookup`] by plain loads.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub fn look_up_each(lanes: [u64; LANES], table: &Table) -> [u64; LANES] {
    macro_rules! entries {
        ($($lane:literal)*) => { [$(table[lanes[$lane] as usize % TABLE_LEN].into()),*] };
    }
    entries!(0 1 2 3 4 5 6 7)
}

/// Work to be compiled once for each backend. `run` and all that it calls in its inner loops
/// must be `#[inline(always)]`, or they are compiled without the backend's instructions.
pub trait Kernel {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// Implements the five binary operators of a [`Vector`] with its `zip` macro.
macro_rules! operators {
    ($vector:ty, $zip:ident, $($name:ident $method:ident $operation:expr),*) => {
        $(impl std::ops::$name for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                $zip!($operation, self, other)
            }
        })*

        impl std::ops::Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(!0)
            }
        }
    };
}
pub(super) use operators;
