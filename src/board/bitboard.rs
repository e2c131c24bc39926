//! Sets of points as bits.
//!
//! Each word holds whole rows in its low 60 bits, with a spare column between rows so that a
//! sideways shift cannot wrap. The word count `N` picks the geometry, and the word type is
//! either `u64`, for one board, or a vector, for one board in each lane.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Sub, SubAssign};

use super::{Move, Point, Size};

/// Word count for boards up to 9×9: six rows of ten bits in a word.
pub const SMALL: usize = 2;
/// Word count for boards up to 14×14: four rows of fifteen bits in a word.
pub const MEDIUM: usize = 4;
/// Word count for every board: three rows of twenty bits in a word.
pub const LARGE: usize = 7;
/// The bits of a word that hold points.
pub const WORD_BITS: usize = 60;

/// Evaluates `$body` with the constant `$n` set to the smallest geometry that holds `$size`.
#[doc(hidden)]
#[macro_export]
macro_rules! with_geometry {
    ($size:expr, $n:ident => $body:expr) => {
        match $size.side() {
            ..=9 => {
                const $n: usize = $crate::board::SMALL;
                $body
            }
            10..=14 => {
                const $n: usize = $crate::board::MEDIUM;
                $body
            }
            _ => {
                const $n: usize = $crate::board::LARGE;
                $body
            }
        }
    };
}
pub use with_geometry;

/// Evaluates `$body` in place, but as a function of its own where words are bulky: inlined, those
/// make playout loops that take minutes to compile. With `if_large`, for a single operation on
/// sets, that is so only above the smallest geometry. A whole `stage` of a move is there also offered
/// to [`Word::apart`].
macro_rules! outlined {
    (stage $word:ty, $body:expr) => {
        if const { N > $crate::board::SMALL && !<$word>::IS_BULKY } {
            <$word>::apart(#[inline(always)] || $body)
        } else {
            outlined!($word, $body)
        }
    };
    (if_large $word:ty, $body:expr) => {
        outlined!(when <$word>::IS_BULKY && N > $crate::board::SMALL, $body)
    };
    (when $condition:expr, $body:expr) => {
        if const { $condition } {
            #[inline(never)]
            fn call<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
            call(|| $body)
        } else {
            $body
        }
    };
    ($word:ty, $body:expr) => {
        outlined!(when <$word>::IS_BULKY, $body)
    };
}
pub(crate) use outlined;

/// `for $i in 0..N` or `1..N`, unrolled here: the optimiser takes minutes over the thousands of little
/// loops that a playout's inner loop would hold. A repeated array, `[x; N]`, is such a loop too.
macro_rules! for_words {
    ($i:ident in 0.. => $body:expr) => {
        for_words!($i, $body, 0 1 2 3 4 5 6)
    };
    ($i:ident in 1.. => $body:expr) => {
        for_words!($i, $body, 1 2 3 4 5 6)
    };
    ($i:ident, $body:expr, $($word:literal)*) => {
        $(if const { $word < N } {
            let $i: usize = $word;
            $body;
        })*
    };
}
pub(crate) use for_words;

/// Sixty-four bits, or several such side by side.
pub trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Whether each operation takes many instructions, none of which needs enabling.
    const IS_BULKY: bool = false;

    fn splat(bits: u64) -> Self;
    fn shl(self, bits: usize) -> Self;
    fn shr(self, bits: usize) -> Self;
    /// Whether any bit at all is set.
    fn any(self) -> bool;

    /// Runs `body`, which must be `#[inline(always)]`, in a function of its own or in place.
    #[inline(always)]
    fn apart<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}

impl Word for u64 {
    #[inline(always)]
    fn splat(bits: u64) -> Self {
        bits
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != 0
    }
}

/// A set of points. `a - b` is the points of `a` that are not in `b`.
///
/// The shifting methods may set bits that are off the board: intersect their result with a set
/// of real points before counting it or shifting it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bitboard<const N: usize = LARGE, W = u64>(pub [W; N]);

// No closures: a closure would not inherit the vector instructions that its
// caller enables.
impl<const N: usize, W: Word> Bitboard<N, W> {
    /// The distance in bits from a point to the one above it.
    pub const STRIDE: usize = match N {
        SMALL => 10,
        MEDIUM => 15,
        _ => 20,
    };

    #[inline(always)]
    pub fn none() -> Self {
        Self::filled(W::splat(0))
    }

    /// `[word; N]`, which would be another little loop.
    #[inline(always)]
    pub fn filled(word: W) -> Self {
        match [word, word, word, word, word, word, word].first_chunk() {
            Some(words) => Self(*words),
            None => unreachable!(),
        }
    }

    /// All words folded into one, which is zero where the set is empty.
    #[inline(always)]
    pub fn folded(self) -> W {
        let mut folded = self.0[0];
        for_words!(i in 1.. => folded = folded | self.0[i]);
        folded
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.folded().any()
    }

    #[inline(always)]
    pub fn east(mut self) -> Self {
        outlined!(if_large W, {
            for_words!(i in 0.. => self.0[i] = self.0[i].shl(1));
            self
        })
    }

    #[inline(always)]
    pub fn west(mut self) -> Self {
        outlined!(if_large W, {
            for_words!(i in 0.. => self.0[i] = self.0[i].shr(1));
            self
        })
    }

    #[inline(always)]
    pub fn north(self) -> Self {
        outlined!(if_large W, {
            let mut moved = self;
            moved.0[0] = self.0[0].shl(Self::STRIDE);
            for_words!(i in 1.. => {
                moved.0[i] = self.0[i].shl(Self::STRIDE) | self.0[i - 1].shr(WORD_BITS - Self::STRIDE);
            });
            moved
        })
    }

    #[inline(always)]
    pub fn south(self) -> Self {
        outlined!(if_large W, {
            let mut moved = self;
            moved.0[N - 1] = self.0[N - 1].shr(Self::STRIDE);
            for_words!(i in 1.. => {
                moved.0[i - 1] =
                    self.0[i - 1].shr(Self::STRIDE) | self.0[i].shl(WORD_BITS - Self::STRIDE);
            });
            moved
        })
    }

    /// Every point beside one of these.
    #[inline(always)]
    pub fn neighbours(self) -> Self {
        outlined!(W, {
            let (mut beside, carry) = (self, WORD_BITS - Self::STRIDE);
            for_words!(i in 0.. => {
                let word = self.0[i];
                beside.0[i] =
                    word.shl(1) | word.shr(1) | word.shl(Self::STRIDE) | word.shr(Self::STRIDE);
            });
            for_words!(i in 1.. => {
                beside.0[i] = beside.0[i] | self.0[i - 1].shr(carry);
                beside.0[i - 1] = beside.0[i - 1] | self.0[i].shl(carry);
            });
            beside
        })
    }

    /// The points beside at least one, two, three and four of these.
    #[inline(always)]
    pub fn neighbours_by_count(self) -> [Self; 4] {
        outlined!(W, {
            let (east, west, north, south) = (self.east(), self.west(), self.north(), self.south());
            let (either_side, both_sides) = (east | west, east & west);
            let (either_end, both_ends) = (north | south, north & south);
            [
                either_side | either_end,
                both_sides | both_ends | (either_side & either_end),
                (both_sides & either_end) | (both_ends & either_side),
                both_sides & both_ends,
            ]
        })
    }

    /// These points and all of `within` that is joined to them along the lines.
    #[inline(always)]
    pub fn flood(mut self, within: Self) -> Self {
        outlined!(W, {
            loop {
                let added = (self.neighbours() & within) - self;
                if !added.any() {
                    return self;
                }
                self |= added;
            }
        })
    }
}

impl<const N: usize> Bitboard<N> {
    /// A point's *location* is the number of its bit, counting [`WORD_BITS`] to a word.
    #[inline(always)]
    pub const fn location(point: Point) -> usize {
        point.row() * Self::STRIDE + point.column()
    }

    /// The inverse of [`Self::location`].
    #[inline(always)]
    pub const fn point(location: usize) -> Point {
        Point::new(location % Self::STRIDE, location / Self::STRIDE)
    }

    #[inline]
    pub fn single(point: Point) -> Self {
        let (location, mut set) = (Self::location(point), Self::none());
        for_words!(i in 0.. => set.0[i] = u64::from(i == location / WORD_BITS) << (location % WORD_BITS));
        set
    }

    pub fn whole(size: Size) -> Self {
        size.points().collect()
    }

    #[inline]
    pub fn contains(self, point: Point) -> bool {
        let location = Self::location(point);
        self.0[location / WORD_BITS] >> (location % WORD_BITS) & 1 != 0
    }

    #[inline]
    pub fn count(self) -> usize {
        let mut count = 0;
        for_words!(i in 0.. => count += self.0[i].count_ones() as usize);
        count
    }

    /// The points of one row, the leftmost in the lowest bit.
    #[inline]
    pub fn row(self, row: usize) -> u32 {
        let location = row * Self::STRIDE;
        (self.0[location / WORD_BITS] >> (location % WORD_BITS)) as u32 & ((1 << Self::STRIDE) - 1)
    }

    /// The lowest point: the leftmost of the bottom row.
    #[inline]
    pub fn first(self) -> Option<Point> {
        self.points().next()
    }

    /// The points row by row from the bottom left.
    #[inline]
    pub fn points(mut self) -> impl Iterator<Item = Point> {
        let mut word = 0;
        std::iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(Self::point(word * WORD_BITS + bit))
        })
    }

    /// The connected parts of this set: the chains of stones, or the regions of empty points.
    #[inline]
    pub fn components(self) -> impl Iterator<Item = Self> {
        self.components_at(self)
    }

    /// The connected parts of this set that hold a point of `seeds`.
    #[inline]
    pub fn components_at(self, mut seeds: Self) -> impl Iterator<Item = Self> {
        seeds &= self;
        std::iter::from_fn(move || {
            let component = Self::single(seeds.first()?).flood(self);
            seeds -= component;
            Some(component)
        })
    }

    /// The same points in another geometry, which must be large enough.
    pub fn convert<const M: usize>(self) -> Bitboard<M> {
        self.points().collect()
    }
}

/// One more than the highest location of a move on this size.
pub fn location_count<const N: usize>(size: Size) -> usize {
    (size.height() - 1) * Bitboard::<N>::STRIDE + size.width()
}

/// A pass has the spare location after the first row.
#[inline(always)]
pub fn to_location<const N: usize>(mv: Move) -> u16 {
    mv.point().map_or(Bitboard::<N>::STRIDE - 1, Bitboard::<N>::location) as u16
}

#[inline(always)]
pub fn to_move<const N: usize>(location: u16) -> Move {
    if location == to_location::<N>(Move::Pass) {
        Move::Pass
    } else {
        Bitboard::<N>::point(location.into()).into()
    }
}

/// A hash of some sets and numbers that is the same on every machine and with every toolchain.
pub fn fingerprint<const N: usize>(sets: &[Bitboard<N>], numbers: &[u64]) -> u64 {
    let (mut bytes, mut count) = ([[0; 8]; 48], 0);
    debug_assert!(sets.len() * N + numbers.len() <= bytes.len());
    for (bytes, word) in bytes.iter_mut().zip(sets.iter().flat_map(|set| &set.0).chain(numbers)) {
        (*bytes, count) = (word.to_le_bytes(), count + 1);
    }
    xxhash_rust::xxh3::xxh3_64(bytes[..count].as_flattened())
}

impl<const N: usize> Default for Bitboard<N> {
    fn default() -> Self {
        Self::none()
    }
}

impl<const N: usize> FromIterator<Point> for Bitboard<N> {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().fold(Self::none(), |set, point| set | Self::single(point))
    }
}

macro_rules! set_operator {
    ($name:ident $method:ident, |$a:ident, $b:ident| $word:expr $(, $assign:ident $assign_method:ident)?) => {
        impl<const N: usize, W: Word> $name for Bitboard<N, W> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                outlined!(if_large W, {
                    for_words!(i in 0.. => {
                        let ($a, $b) = (self.0[i], other.0[i]);
                        self.0[i] = $word;
                    });
                    self
                })
            }
        }

        $(impl<const N: usize, W: Word> $assign for Bitboard<N, W> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}

set_operator!(BitAnd bitand, |a, b| a & b, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, |a, b| a | b, BitOrAssign bitor_assign);
set_operator!(Sub sub, |a, b| a & !b, SubAssign sub_assign);
set_operator!(BitXor bitxor, |a, b| a ^ b);

#[cfg(test)]
mod tests {
    use super::*;

    fn neighbours_are_one_step_away<const N: usize>(side: usize) {
        let size = Size::new(side).unwrap();
        for point in size.points() {
            let beside = |other: &Point| {
                other.row().abs_diff(point.row()) + other.column().abs_diff(point.column()) == 1
            };
            let found = Bitboard::<N>::single(point).neighbours() & Bitboard::whole(size);
            assert_eq!(found, size.points().filter(beside).collect(), "{point} on {side}");
        }
    }

    #[test]
    fn neighbours_never_wrap_in_any_geometry() {
        (2..=9).for_each(neighbours_are_one_step_away::<SMALL>);
        (2..=14).for_each(neighbours_are_one_step_away::<MEDIUM>);
        (2..=19).for_each(neighbours_are_one_step_away::<LARGE>);
    }
}
