//! WebAssembly's relaxed dot products of bytes. All else is the portable code.
//!
//! The standard lets each browser take the second factor as signed or as unsigned, whichever its
//! processor has an instruction for. It must keep to its choice, so one probe makes the sums exact.

use std::arch::wasm32::*;
use std::hint::black_box;

use wide::bytemuck::cast;
use wide::i32x4 as Quarter;

use super::portable::{ByteProducts, Quarters};
use super::vector::{BYTE_OFFSET, BYTE_WORDS, Kernel};

/// How this browser takes the second factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detected {
    /// As ARM does.
    Signed,
    /// As x86 does.
    Unsigned,
}

pub fn detect() -> impl Iterator<Item = Detected> {
    let (ones, high) = (black_box(i8x16_splat(1)), black_box(i8x16_splat(-1)));
    let of_two = i16x8_extract_lane::<0>(i16x8_relaxed_dot_i8x16_i7x16(ones, high));
    let of_four = i32x4_relaxed_dot_i8x16_i7x16_add(ones, high, i32x4_splat(0));
    let signed = (i32x4_extract_lane::<0>(of_four) == -4).then_some(Detected::Signed);
    signed.or((of_two == 2 * 255).then_some(Detected::Unsigned)).into_iter()
}

impl Detected {
    pub fn name(self) -> &'static str {
        "relaxed-simd"
    }

    pub fn run(self, kernel: impl Kernel) {
        // Apart, so that a browser compiles only the one that it runs.
        #[inline(never)]
        fn with<B: ByteProducts>(kernel: impl Kernel) {
            kernel.run::<Quarters<B>>();
        }
        match self {
            Self::Signed => with::<Signed>(kernel),
            Self::Unsigned => with::<Unsigned>(kernel),
        }
    }
}

#[derive(Clone, Copy)]
struct Signed;

impl ByteProducts for Signed {
    const ROWS: usize = 4;

    #[inline(always)]
    fn add_byte_products(sum: Quarter, inputs: Quarter, weights: Quarter) -> Quarter {
        cast(i32x4_relaxed_dot_i8x16_i7x16_add(cast(weights), cast(inputs), cast(sum)))
    }

    #[inline(always)]
    fn to_bytes(shorts: [Quarter; 4]) -> [u32; BYTE_WORDS] {
        cast(narrow(shorts))
    }
}

#[derive(Clone, Copy)]
struct Unsigned;

impl ByteProducts for Unsigned {
    /// Two rows of sums and one of weights are all that x86 has registers for.
    const ROWS: usize = 2;
    const OFFSETS_BYTES: bool = true;

    #[inline(always)]
    fn add_byte_products(sum: Quarter, inputs: Quarter, weights: Quarter) -> Quarter {
        sum + Self::finish_short_sums(cast(products_of_pairs(inputs, weights)))
    }

    #[inline(always)]
    fn to_bytes(shorts: [Quarter; 4]) -> [u32; BYTE_WORDS] {
        let ([low, high], offset) = (narrow(shorts), i8x16_splat(BYTE_OFFSET as i8));
        cast([i8x16_add(low, offset), i8x16_add(high, offset)])
    }

    #[inline(always)]
    fn start_short_sums(weight_totals: Quarter) -> Quarter {
        cast(i16x8_mul(cast(weight_totals), i16x8_splat(-BYTE_OFFSET)))
    }

    #[inline(always)]
    fn add_byte_products_to_shorts(sum: Quarter, inputs: Quarter, weights: Quarter) -> Quarter {
        cast(i16x8_add(cast(sum), products_of_pairs(inputs, weights)))
    }

    #[inline(always)]
    fn finish_short_sums(sum: Quarter) -> Quarter {
        cast(i32x4_extadd_pairwise_i16x8(cast(sum)))
    }
}

#[inline(always)]
fn products_of_pairs(inputs: Quarter, weights: Quarter) -> v128 {
    i16x8_relaxed_dot_i8x16_i7x16(cast(weights), cast(inputs))
}

#[inline(always)]
fn narrow(shorts: [Quarter; 4]) -> [v128; 2] {
    let [a, b, c, d]: [v128; 4] = cast(shorts);
    [i8x16_narrow_i16x8(a, b), i8x16_narrow_i16x8(c, d)]
}
