//! The 128-bit vectors that every processor has.

use std::marker::PhantomData;

use wide::bytemuck::cast;
use wide::{f32x4, i16x8, i32x4};

use super::vector::{BYTE_WORDS, LANES, Vector, float_operators, unrolled};

#[derive(Clone, Copy)]
pub struct Quarters<B = Widened>([i32x4; 4], PhantomData<B>);

/// A quarter's share of those items of [`Vector`] that have the same names.
pub trait ByteProducts: Copy {
    const ROWS: usize;
    const OFFSETS_BYTES: bool = false;

    fn add_byte_products(sum: i32x4, inputs: i32x4, weights: i32x4) -> i32x4;

    #[inline(always)]
    fn to_bytes(shorts: [i32x4; 4]) -> [u32; BYTE_WORDS] {
        cast(cast::<_, [i16; 2 * LANES]>(shorts).map(|short| short as i8))
    }

    #[inline(always)]
    fn start_short_sums(_weight_totals: i32x4) -> i32x4 {
        i32x4::ZERO
    }

    #[inline(always)]
    fn add_byte_products_to_shorts(sum: i32x4, inputs: i32x4, weights: i32x4) -> i32x4 {
        Self::add_byte_products(sum, inputs, weights)
    }

    #[inline(always)]
    fn finish_short_sums(sum: i32x4) -> i32x4 {
        sum
    }
}

/// Multiplies bytes as shorts, which needs no special instruction.
#[derive(Clone, Copy)]
pub struct Widened;

impl ByteProducts for Widened {
    const ROWS: usize = 3;

    #[inline(always)]
    fn add_byte_products(sum: i32x4, inputs: i32x4, weights: i32x4) -> i32x4 {
        let (x, y) = (bytes_apart(cast(inputs)), bytes_apart(cast(weights)));
        sum + (x.0.dot(y.0) + x.1.dot(y.1))
    }
}

/// Applies `$body` to each quarter of the vectors, taken as `$lanes`.
macro_rules! quarterwise {
    ($lanes:ty, $($name:ident = $vector:expr),* => $body:expr) => {{
        let result = unrolled!(i in 4 => {
            $(let $name: $lanes = cast($vector.0[i]);)*
            cast($body)
        });
        Quarters(result, PhantomData)
    }};
}

float_operators!([B] Quarters<B>, |a, b|
    Add add => quarterwise!(f32x4, x = a, y = b => x + y);
    Sub sub => quarterwise!(f32x4, x = a, y = b => x - y);
    Mul mul => quarterwise!(f32x4, x = a, y = b => x * y);
    Div div => quarterwise!(f32x4, x = a, y = b => x / y);
);

impl<B: ByteProducts> Vector for Quarters<B> {
    const ROWS: usize = B::ROWS;
    const OFFSETS_BYTES: bool = B::OFFSETS_BYTES;

    #[inline(always)]
    fn from_words(words: [u32; LANES]) -> Self {
        Self(cast(words), PhantomData)
    }

    #[inline(always)]
    fn words(self) -> [u32; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        let quarter = i32x4::splat(word as i32);
        Self([quarter, quarter, quarter, quarter], PhantomData)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        quarterwise!(f32x4, x = self, y = other => x.fast_max(y))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        quarterwise!(f32x4, x = self, y = other => x.fast_min(y))
    }

    #[inline(always)]
    fn to_floats(self) -> Self {
        quarterwise!(i32x4, x = self => x.round_float())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        quarterwise!(f32x4, x = self => x.sqrt())
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        quarterwise!(i32x4, x = self => x << bits)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        quarterwise!(i32x4, x = self, y = other => x & y)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        quarterwise!(i32x4, x = self, y = other => x ^ y)
    }

    #[inline(always)]
    fn pair_with(self, high: Self) -> Self {
        quarterwise!(i32x4, x = self, y = high => (x & i32x4::splat(0xFFFF)) | (y << 16))
    }

    #[inline(always)]
    fn add_byte_products(self, inputs: Self, weights: Self) -> Self {
        quarterwise!(i32x4, sum = self, x = inputs, y = weights => B::add_byte_products(sum, x, y))
    }

    #[inline(always)]
    fn start_short_sums(weight_totals: Self) -> Self {
        quarterwise!(i32x4, totals = weight_totals => B::start_short_sums(totals))
    }

    #[inline(always)]
    fn add_byte_products_to_shorts(self, inputs: Self, weights: Self) -> Self {
        quarterwise!(i32x4, sum = self, x = inputs, y = weights => B::add_byte_products_to_shorts(sum, x, y))
    }

    #[inline(always)]
    fn finish_short_sums(self) -> Self {
        quarterwise!(i32x4, sum = self => B::finish_short_sums(sum))
    }

    #[inline(always)]
    fn add_pair_products(self, pair: u32, weights: Self) -> Self {
        let pair: i16x8 = cast([pair; 4]);
        quarterwise!(i32x4, sum = self, weights = weights => sum + pair.dot(cast(weights)))
    }

    #[inline(always)]
    fn add_shorts(self, other: Self) -> Self {
        quarterwise!(i16x8, x = self, y = other => x + y)
    }

    #[inline(always)]
    fn subtract_shorts(self, other: Self) -> Self {
        quarterwise!(i16x8, x = self, y = other => x - y)
    }

    #[inline(always)]
    fn scale_shorts(self, factors: Self) -> Self {
        quarterwise!(i16x8, x = self, y = factors => x.mul_scale_round(y))
    }

    #[inline(always)]
    fn multiply_shorts(self, other: Self) -> Self {
        quarterwise!(i16x8, x = self, y = other => x.dot(y))
    }

    #[inline(always)]
    fn to_bytes(self) -> [u32; BYTE_WORDS] {
        B::to_bytes(self.0)
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        quarterwise!(i32x4, x = self, y = other => x + y)
    }

    #[inline(always)]
    fn max_words(self, other: Self) -> Self {
        quarterwise!(i32x4, x = self, y = other => x.max(y))
    }
}

/// The low and the high byte of each lane, with its sign.
#[inline(always)]
fn bytes_apart(lanes: i16x8) -> (i16x8, i16x8) {
    ((lanes << 8) >> 8, lanes >> 8)
}
