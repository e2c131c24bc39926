//! Choosing the instructions at run time.

use std::hint::black_box;

#[cfg(target_arch = "aarch64")]
use super::neon as native;
use super::portable;
#[cfg(target_feature = "relaxed-simd")]
use super::relaxed as native;
use super::vector::{Kernel, LANES, TileProduct, Vector};
#[cfg(target_arch = "x86_64")]
use super::x86 as native;

/// The integers that the factors of a product are rounded to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Shorts,
    Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Portable,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "relaxed-simd"))]
    Native(native::Detected),
}

impl Backend {
    /// Slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_feature = "relaxed-simd"
        ))]
        let faster = native::detect().map(Self::Native);
        #[cfg(not(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_feature = "relaxed-simd"
        )))]
        let faster = [];
        std::iter::once(Self::Portable).chain(faster).collect()
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(any(
                target_arch = "x86_64",
                target_arch = "aarch64",
                target_feature = "relaxed-simd"
            ))]
            Self::Native(detected) => detected.name(),
        }
    }

    /// There is one where the processor has a matrix unit.
    pub(in crate::network) fn tile_product(self) -> Option<TileProduct> {
        #[cfg(target_arch = "x86_64")]
        if let Self::Native(detected) = self {
            return detected.tile_product();
        }
        None
    }

    /// The strips of a transformer that take each weight at once.
    pub(in crate::network) fn strips_at_once(self) -> usize {
        struct Ask<'a>(&'a mut usize);
        impl Kernel for Ask<'_> {
            fn run<V: Vector>(self) {
                *self.0 = V::STRIPS;
            }
        }
        let mut strips = 1;
        self.run(Ask(&mut strips));
        strips
    }

    /// Makes products as fast as the core can, with no memory to wait for, and counts them.
    pub fn multiply_in_registers(self, precision: Precision) -> u64 {
        struct Spin<'a, const PER_LANE: usize>(&'a mut u64);
        impl<const PER_LANE: usize> Kernel for Spin<'_, PER_LANE> {
            #[inline(always)]
            fn run<V: Vector>(self) {
                const ROUNDS: usize = 100_000;
                let (mut sums, count) = ([V::zero(); 18], (V::ROWS + 1).min(9) * V::COLUMNS);
                for sum in &mut sums[..count] {
                    *sum = V::splat_word(black_box(1));
                }
                let word = black_box(3);
                for _ in 0..ROUNDS {
                    for i in 0..count {
                        // A fixed factor would be hoisted, and the sum itself needs a spare register.
                        let factor = sums[(i + 1) % count];
                        sums[i] = match PER_LANE {
                            2 => sums[i].add_pair_products(word, factor),
                            _ => sums[i].add_byte_products_to_shorts(V::splat_word(word), factor),
                        };
                    }
                }
                for sum in &sums[..count] {
                    black_box(sum.words());
                }
                *self.0 = (ROUNDS * count * PER_LANE * LANES) as u64;
            }
        }
        let mut products = 0;
        match precision {
            Precision::Shorts => self.run(Spin::<2>(&mut products)),
            Precision::Bytes => self.run(Spin::<4>(&mut products)),
        }
        products
    }

    pub fn run(self, kernel: impl Kernel) {
        match self {
            Self::Portable => kernel.run::<portable::Quarters>(),
            #[cfg(any(
                target_arch = "x86_64",
                target_arch = "aarch64",
                target_feature = "relaxed-simd"
            ))]
            Self::Native(detected) => detected.run(kernel),
        }
    }
}
