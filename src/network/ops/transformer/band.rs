//! A few strips that go through a layer together, and the tile of sums that they share.
//!
//! With one load of a weight for each product, Intel's cores reach under half of their peak. So each
//! weight is used for as many strips as the registers allow.

use crate::network::kernel::{Aligned, Vector};
use crate::network::ops::tensor::grow;

pub const MOST_STRIPS: usize = 3;
const MOST_ROWS: usize = 8;

/// A vector for each strip and channel. Its memory is kept when its shape changes.
#[derive(Default)]
pub struct Band<T = f32> {
    values: Vec<Aligned<T>>,
    pub strips: usize,
    channels: usize,
}

impl<T: Copy + Default> Band<T> {
    pub fn reshape(&mut self, strips: usize, channels: usize) {
        (self.strips, self.channels) = (strips, channels);
        grow(&mut self.values, strips * channels);
    }

    /// The same, with zeros after the first `used` channels.
    pub fn reshape_padded(&mut self, strips: usize, used: usize, channels: usize) {
        self.reshape(strips, channels);
        (0..strips).for_each(|strip| self.strip_mut(strip)[used..].fill(Aligned::default()));
    }

    #[inline(always)]
    pub fn strip(&self, strip: usize) -> &[Aligned<T>] {
        &self.values[strip * self.channels..][..self.channels]
    }

    #[inline(always)]
    pub fn strip_mut(&mut self, strip: usize) -> &mut [Aligned<T>] {
        &mut self.values[strip * self.channels..][..self.channels]
    }

    /// Some channels of each of the first `count` strips. Any others repeat the first.
    #[inline(always)]
    pub fn of_each(&self, count: usize, first: usize, len: usize) -> [&[Aligned<T>]; MOST_STRIPS] {
        let of = |strip| &self.strip(if strip < count { strip } else { 0 })[first..][..len];
        [of(0), of(1), of(2)]
    }
}

#[cfg(test)]
impl Band {
    /// `value` takes a token and a channel.
    pub fn of(strips: usize, channels: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        use crate::network::kernel::LANES;
        let vector = |at: usize| {
            Aligned(std::array::from_fn(|lane| value(at / channels * LANES + lane, at % channels)))
        };
        Self { values: (0..strips * channels).map(vector).collect(), strips, channels }
    }
}

/// Sums that stay in registers, by strip and row.
pub type Tile<V> = [[V; MOST_ROWS]; MOST_STRIPS];

#[inline(always)]
pub fn empty_tile<V: Vector>() -> Tile<V> {
    [[V::zero(); MOST_ROWS]; MOST_STRIPS]
}

/// The rows of a tile that are used.
#[inline(always)]
pub const fn tile_rows<V: Vector>() -> usize {
    if V::STRIPS > 1 && !V::HAS_SHORT_SUMS { MOST_ROWS } else { MOST_ROWS / 2 }
}

/// `$body` for each `$row` of a tile.
macro_rules! for_rows {
    ($row:ident in $vector:ty => $body:expr) => {
        unrolled!($row in 8 => if const { tile_rows::<$vector>() > 4 } || $row < 4 { $body; })
    };
}

/// `$body` for each `$strip` of so many, which must be a constant.
macro_rules! for_strips {
    ($strip:ident in $count:expr => $body:expr) => {
        unrolled!($strip in 3 => if $strip == 0 || const { $count > 1 } && $strip < $count { $body; })
    };
}

/// `$body` with a band's number of strips as the constant `$name`. It is compiled only for those
/// that the back end can have.
macro_rules! with_strips {
    ($name:ident = $count:expr, $vector:ty => $body:expr) => {
        if const { <$vector>::STRIPS > 2 } && $count == 3 {
            const $name: usize = 3;
            $body
        } else if const { <$vector>::STRIPS > 1 } && $count == 2 {
            const $name: usize = 2;
            $body
        } else {
            const $name: usize = 1;
            debug_assert_eq!($count, 1);
            $body
        }
    };
}
pub(super) use {for_rows, for_strips, with_strips};
