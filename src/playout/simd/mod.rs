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
#[cfg(not(target_feature = "simd128"))]
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;
mod vector;

// WebAssembly's vectors are chosen when it is compiled, and then need no fallback.
#[cfg(target_feature = "simd128")]
use simd128 as portable;

#[cfg(test)]
pub use portable::run as run_portable;

pub use vector::{Kernel, LANES, TABLE_LEN, Table, Vector, blank_table};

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
