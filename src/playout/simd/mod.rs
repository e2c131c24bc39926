//! Eight 64-bit lanes, on whatever vector instructions the processor has.
//!
//! Every backend has the same eight lanes, so a seed gives the same games on every machine.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512;
#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
mod portable;

use std::ops::{Add, Sub};

#[cfg(test)]
pub use portable::run as run_portable;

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
    /// The entries at these indices, modulo [`TABLE_LEN`].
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

/// Work to be compiled once for each backend. `run` and all that it calls in its inner loops
/// must be `#[inline(always)]`, or they are compiled without the backend's instructions.
pub trait Kernel {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Detected),
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl Backend {
    /// Slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let faster = [avx2::detect().map(Self::Avx2), avx512::detect().map(Self::Avx512)];
        #[cfg(target_arch = "aarch64")]
        let faster = [Some(Self::Neon)];
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let faster: [Option<Self>; 0] = [];
        std::iter::once(Self::Portable).chain(faster.into_iter().flatten()).collect()
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
        }
    }

    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(one_backend)]
        return avx512::detect().expect("this build needs AVX-512").run(kernel);
        #[cfg(not(one_backend))]
        match self {
            Self::Portable => portable::run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(detected) => detected.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(detected) => detected.run(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => neon::run(kernel),
        }
    }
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
use operators;

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    struct EveryOperation<'a>([u64; LANES], [u64; LANES], &'a Table);

    impl Kernel for EveryOperation<'_> {
        type Output = (Vec<[u64; LANES]>, [bool; 2], u8);

        fn run<V: Vector>(self) -> Self::Output {
            let (a, b) = (V::from_array(self.0), V::from_array(self.1));
            let rank = V::count_ones([a]).mul32(b & V::splat(0xff)).shr(8);
            let vectors = [
                a + b,
                a - b,
                a & b,
                a | b,
                a ^ b,
                !a,
                a.shl(7),
                a.shr(50),
                a.mul32(b),
                a.shl_each(b),
                a.shr_each(b),
                a.equals(b),
                a.exceeds(b),
                a.exceeds(b).select(a, b),
                V::count_ones([a, b, !a, a, b, a, a]),
                a.lookup(self.2),
                (a | V::splat(1 << 63)).nth_bit(rank),
            ];
            let anys = [a.any(), a.equals(b).any()];
            (vectors.map(V::to_array).to_vec(), anys, a.exceeds(b).lane_bits())
        }
    }

    #[test]
    fn every_backend_computes_what_the_portable_one_does() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let entries: Vec<u16> = (0..=TABLE_LEN).map(|_| rng.random::<u16>()).collect();
        let table = entries.as_slice().try_into().unwrap();
        let mut lanes = || {
            std::array::from_fn(|_| match rng.random_range(0..4) {
                0 => rng.random_range(0..70),
                1 => !0,
                _ => rng.random(),
            })
        };
        for _ in 0..2000 {
            let (a, b) = (lanes(), lanes());
            let expected = Backend::Portable.run(EveryOperation(a, b, table));
            for backend in Backend::available() {
                assert_eq!(backend.run(EveryOperation(a, b, table)), expected, "{backend:?}");
            }
        }
    }
}
