//! Vectors of sixteen lanes, on whatever instructions the processor has.
//!
//! Integer sums are exact, and only exact products are fused with a sum. So every backend gives the
//! same bits.

#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
mod portable;
#[cfg(test)]
pub mod scalar;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use std::hint::black_box;
use std::ops::{Add, Div, Mul, Sub};

#[cfg(target_arch = "aarch64")]
use neon as native;
use wide::bytemuck::{Pod, cast};
#[cfg(target_arch = "x86_64")]
use x86 as native;

/// Channels go in groups of this many, one to a lane.
pub const GROUP: usize = 16;
/// The words that a vector's shorts fill as bytes.
pub const QUADS: usize = GROUP / 2;

/// A vector's worth of four-byte values, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Line<T>(pub [T; GROUP]);

/// Sixteen lanes of 32 bits. The operators, `max` and `min` take them as floats.
pub trait Vector:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The rows of a product of matrices whose sums stay in registers. From 3 to 10.
    const ROWS: usize;
    /// The words of inputs in one turn of that product's loop: 1, 2 or 4.
    const PAIRS: usize = 1;

    fn from_words(words: [u32; GROUP]) -> Self;
    fn words(self) -> [u32; GROUP];
    fn splat_word(word: u32) -> Self;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// Converts signed integers.
    fn to_floats(self) -> Self;
    /// Moves each lane's low nine bits to where a float has its sign and exponent.
    fn shift_to_exponent(self) -> Self;
    /// The low 16 bits of `self` and, above them, those of `high`.
    fn pair_with(self, high: Self) -> Self;
    /// Adds each lane's four signed bytes of `weights` times these activations, none above 127.
    fn add_byte_products(self, activations: [u8; 4], weights: Self) -> Self;
    /// Adds each lane's two signed 16-bit `weights` times the two halves of `pair`.
    fn add_pair_products(self, pair: u32, weights: Self) -> Self;

    /// These five take each lane as two signed 16-bit numbers, called shorts. Sums wrap around.
    fn add_shorts(self, other: Self) -> Self;
    fn subtract_shorts(self, other: Self) -> Self;
    /// Multiplies by `factor / 32768`, which must not be negative, and rounds halves up.
    fn scale_shorts(self, factor: i16) -> Self;
    /// The sum of each lane's two squares.
    fn square_shorts(self) -> Self;
    /// Shorts from -127 to 127 as bytes, in a code that only [`Self::add_quad_products`] reads.
    fn to_quads(self) -> [u32; QUADS];
    /// These two take each lane as a signed integer. Sums wrap around.
    fn add_words(self, other: Self) -> Self;
    fn max_words(self, other: Self) -> Self;

    /// Begins a sum of quads' products. Each lane's two shorts are the totals of the weights to come:
    /// those in the first two bytes, and those in the last two.
    #[inline(always)]
    fn start_quad_sum(_weight_totals: Self) -> Self {
        Self::zero()
    }

    /// Adds each lane's four signed bytes of `weights` times those of `quad`.
    ///
    /// A backend may keep the first two products and the last two in a short each. So neither of those
    /// sums may end outside a short, and neither pair of weights may add up to more than 128.
    fn add_quad_products(self, quad: u32, weights: Self) -> Self;

    /// Turns that sum into a signed integer.
    #[inline(always)]
    fn finish_quad_sum(self) -> Self {
        self
    }

    /// `factor` must be a power of two, so that fusing the two steps changes nothing.
    #[inline(always)]
    fn plus_multiple(self, factor: f32, other: Self) -> Self {
        self + Self::splat(factor) * other
    }

    /// Asks for memory that will be read soon. Any address will do.
    #[inline(always)]
    fn prefetch(_address: *const u8) {}

    #[inline(always)]
    fn zero() -> Self {
        Self::splat_word(0)
    }

    #[inline(always)]
    fn splat(number: f32) -> Self {
        Self::splat_word(number.to_bits())
    }

    #[inline(always)]
    fn load<T: Pod>(line: &Line<T>) -> Self {
        Self::from_words(cast(line.0))
    }

    #[inline(always)]
    fn to_line<T: Pod>(self) -> Line<T> {
        Line(cast(self.words()))
    }
}

/// Work to be compiled once for each backend, whose registers hold the sums of `POINTS` points and
/// `GROUPS` groups of 8-bit products.
///
/// `run` and all in its inner loops must be `#[inline(always)]`, and use no closure on a vector:
/// a function of its own would not have the backend's instructions.
pub trait Kernel {
    fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(self);
}

/// What a product is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factors {
    Shorts,
    Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Portable,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    Native(native::Detected),
}

impl Backend {
    /// Slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        let faster = native::detect().map(Self::Native);
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let faster = [];
        std::iter::once(Self::Portable).chain(faster).collect()
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Self::Native(detected) => detected.name(),
        }
    }

    /// Makes products as fast as the core can, with no memory to wait for, and counts them.
    pub fn multiply_in_registers(self, factors: Factors) -> u64 {
        struct Spin<'a, const PER_LANE: usize>(&'a mut u64);
        impl<const PER_LANE: usize> Kernel for Spin<'_, PER_LANE> {
            #[inline(always)]
            fn run<V: Vector, const POINTS: usize, const GROUPS: usize>(self) {
                const ROUNDS: usize = 100_000;
                let (mut sums, count) = ([V::zero(); 18], (V::ROWS + 1).min(9) * GROUPS.min(2));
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
                            _ => sums[i].add_quad_products(word, factor),
                        };
                    }
                }
                for sum in &sums[..count] {
                    black_box(sum.words());
                }
                *self.0 = (ROUNDS * count * PER_LANE * GROUP) as u64;
            }
        }
        let mut products = 0;
        match factors {
            Factors::Shorts => self.run(Spin::<2>(&mut products)),
            Factors::Bytes => self.run(Spin::<4>(&mut products)),
        }
        products
    }

    pub fn run(self, kernel: impl Kernel) {
        #[cfg(one_backend)]
        native::detect().last().expect("this build needs AVX-512").run(kernel);
        #[cfg(not(one_backend))]
        match self {
            Self::Portable => kernel.run::<portable::Quarters, 3, 1>(),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Self::Native(detected) => detected.run(kernel),
        }
    }
}

/// The four arithmetic operators of a vector type, each from an expression in `$a` and `$b`.
macro_rules! float_operators {
    ($generics:tt $vector:ty, |$a:ident, $b:ident| $($name:ident $method:ident => $body:expr;)*) => {
        $(float_operators!(@one $generics $vector, $a $b $name $method $body);)*
    };
    (@one [$($generics:tt)*] $vector:ty, $a:ident $b:ident $name:ident $method:ident $body:expr) => {
        impl<$($generics)*> std::ops::$name for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    };
}
use float_operators;
