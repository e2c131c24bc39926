//! What every instruction set provides.

use std::ops::{Add, Div, Mul, Sub};

use wide::bytemuck::{Pod, cast};

pub const LANES: usize = 16;
/// The words that a vector's shorts fill as bytes.
pub const BYTE_WORDS: usize = LANES / 2;
/// What is added to each byte of the inputs where a byte product has one unsigned factor.
pub const BYTE_OFFSET: i16 = 128;
/// Adding this to a float leaves the nearest integer in its low bits.
pub const ROUNDER: f32 = (3 << 22) as f32;

/// A vector's worth of four-byte values, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Aligned<T = f32>(pub [T; LANES]);

/// Sixteen lanes of 32 bits. The operators, `max`, `min` and `sqrt` take them as floats.
pub trait Vector:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The rows of a product of matrices whose sums stay in registers. From 2 to 10.
    const ROWS: usize;
    /// The vectors in each of those rows: 1 or 2.
    const COLUMNS: usize = 1;
    /// The words of inputs in one turn of that product's loop: 1, 2 or 4.
    const UNROLL: usize = 1;
    /// The strips of a transformer that take each weight at once. From 1 to 3.
    const STRIPS: usize = 1;
    /// Whether the inputs of a byte product have [`BYTE_OFFSET`] added.
    const OFFSETS_BYTES: bool = false;
    /// Whether [`Self::add_byte_products_to_shorts`] does keep two shorts, of offset inputs.
    const HAS_SHORT_SUMS: bool = false;

    fn from_words(words: [u32; LANES]) -> Self;
    fn words(self) -> [u32; LANES];
    fn splat_word(word: u32) -> Self;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    /// Converts signed integers.
    fn to_floats(self) -> Self;
    /// `bits` must be below 32.
    fn shift_left(self, bits: u32) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// The low 16 bits of `self` and, above them, those of `high`.
    fn pair_with(self, high: Self) -> Self;
    /// Adds each lane's two signed 16-bit numbers times the two halves of `pair`.
    fn add_pair_products(self, pair: u32, other: Self) -> Self;
    /// Adds each lane's four bytes of `inputs` times its four signed bytes of `weights`. Neither
    /// the first two weights nor the last two may add up to more than 128.
    fn add_byte_products(self, inputs: Self, weights: Self) -> Self;

    /// These five take each lane as two signed 16-bit numbers, called shorts. Sums wrap around.
    fn add_shorts(self, other: Self) -> Self;
    fn subtract_shorts(self, other: Self) -> Self;
    /// Multiplies by `factors / 32768`, which must not be negative, and rounds halves up.
    fn scale_shorts(self, factors: Self) -> Self;
    /// The sum of each lane's two products, as a signed integer.
    fn multiply_shorts(self, other: Self) -> Self;
    /// Shorts from -127 to 127 as the inputs of a byte product.
    fn to_bytes(self) -> [u32; BYTE_WORDS];

    /// These two take each lane as a signed integer. Sums wrap around.
    fn add_words(self, other: Self) -> Self;
    fn max_words(self, other: Self) -> Self;

    /// Begins a sum for [`Self::add_byte_products_to_shorts`]. Each lane's two shorts are the totals
    /// of the weights to come: those in the first two bytes, and those in the last two.
    #[inline(always)]
    fn start_short_sums(_weight_totals: Self) -> Self {
        Self::zero()
    }

    /// As [`Self::add_byte_products`], but a back end may keep the first two products and the last
    /// two in a short each, which saves AVX2 a step. Neither sum may end outside a short.
    #[inline(always)]
    fn add_byte_products_to_shorts(self, inputs: Self, weights: Self) -> Self {
        self.add_byte_products(inputs, weights)
    }

    /// Turns that sum into a signed integer.
    #[inline(always)]
    fn finish_short_sums(self) -> Self {
        self
    }

    /// `self * factor + term`, rounded once or twice as the processor prefers. Only a transformer
    /// may use it on a product that is not exact.
    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    /// `factor` must be a power of two, so that fusing the two steps changes nothing.
    #[inline(always)]
    fn plus_multiple(self, factor: f32, other: Self) -> Self {
        other.mul_add(Self::splat(factor), self)
    }

    /// Each lane changes places with the one whose number differs in this bit.
    #[inline(always)]
    fn swap_lanes<const DISTANCE: usize>(self) -> Self {
        let words = self.words();
        Self::from_words(
            unrolled!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => words[i ^ DISTANCE]),
        )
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
    fn splat_short(short: i16) -> Self {
        Self::splat_word(u32::from(short as u16) * 0x1_0001)
    }

    #[inline(always)]
    fn load<T: Pod>(values: &Aligned<T>) -> Self {
        Self::from_words(cast(values.0))
    }

    #[inline(always)]
    fn to_aligned<T: Pod>(self) -> Aligned<T> {
        Aligned(cast(self.words()))
    }
}

/// Multiplies signed weights by a strip's unsigned inputs, and replaces the sums, one vector for
/// each output. The inputs are in words of four bytes. The weights are by sixteen outputs, sixteen
/// words and output.
pub type TileProduct =
    fn(weights: &[Aligned<u32>], inputs: &[Aligned<u32>], sums: &mut [Aligned<u32>]);

/// Work to be compiled once for each back end.
///
/// `run` and all in its inner loops must be `#[inline(always)]`, and use no closure on a vector:
/// a function of its own would not have the back end's instructions.
pub trait Kernel {
    fn run<V: Vector>(self);
}

/// An array of `$body` for each `$i`. A loop would be left rolled, with its vectors in memory.
macro_rules! unrolled {
    ($i:ident in 2 => $body:expr) => { unrolled!($i in [0 1] => $body) };
    ($i:ident in 3 => $body:expr) => { unrolled!($i in [0 1 2] => $body) };
    ($i:ident in 4 => $body:expr) => { unrolled!($i in [0 1 2 3] => $body) };
    ($i:ident in 6 => $body:expr) => { unrolled!($i in [0 1 2 3 4 5] => $body) };
    ($i:ident in 8 => $body:expr) => { unrolled!($i in [0 1 2 3 4 5 6 7] => $body) };
    ($i:ident in [$($index:literal)*] => $body:expr) => { [$({ let $i: usize = $index; $body }),*] };
}
pub(crate) use unrolled;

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
pub(super) use float_operators;
