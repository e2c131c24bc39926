//! Sets of points with one board in each lane.

use super::simd::{LANES, Vector};
use crate::board::{Bitboard, WORD_BITS, for_words, outlined};

/// A location far from every board: no point, as for a pass.
pub const NOWHERE: u64 = 1000;

impl<const N: usize, V: Vector> Bitboard<N, V> {
    #[inline(always)]
    pub(super) fn in_every_lane(set: Bitboard<N>) -> Self {
        outlined!(if_large V, {
            let mut sets = Self::none();
            for_words!(i in 0.. => sets.0[i] = V::splat(set.0[i]));
            sets
        })
    }

    #[inline(always)]
    pub(super) fn lane(self, lane: usize) -> Bitboard<N> {
        let mut set = Bitboard::none();
        for_words!(i in 0.. => set.0[i] = self.0[i].to_array()[lane % LANES]);
        set
    }

    /// The one point at each lane's location. Intersect it with a set of real points.
    #[inline(always)]
    pub(super) fn at_location(location: V) -> Self {
        outlined!(V, {
            let mut set = Self::none();
            for_words!(i in 0.. => {
                set.0[i] = V::splat(1).shl_each(location - V::splat((i * WORD_BITS) as u64));
            });
            set
        })
    }

    #[inline(always)]
    pub(super) fn counts(self) -> V {
        V::count_ones(self.0)
    }

    /// The mask of the lanes whose set has a point.
    #[inline(always)]
    pub(super) fn occupied(self) -> V {
        outlined!(if_large V, !self.folded().is(0))
    }

    /// These sets in the lanes of `mask`, and nothing in the rest.
    #[inline(always)]
    pub(super) fn only(self, mask: V) -> Self {
        outlined!(if_large V, self & Self::filled(mask))
    }

    /// Takes `other`'s sets in the lanes of `mask`.
    #[inline(always)]
    pub(super) fn replace(&mut self, mask: V, other: Self) {
        outlined!(if_large V, {
            for_words!(i in 0.. => self.0[i] = mask.select(other.0[i], self.0[i]));
        })
    }

    /// Exchanges sets with `other` in the lanes of `mask`.
    #[inline(always)]
    pub(super) fn swap(&mut self, mask: V, other: &mut Self) {
        let before = *self;
        self.replace(mask, *other);
        other.replace(mask, before);
    }

    /// Each lane's lowest point.
    #[inline(always)]
    pub(super) fn lowest(self) -> Self {
        outlined!(V, {
            let (mut lowest, mut searching) = (self, V::splat(!0));
            for_words!(i in 0.. => lowest.0[i] = self.0[i] & (V::splat(0) - self.0[i]));
            for_words!(i in 1.. => {
                searching = searching & self.0[i - 1].is(0);
                lowest.0[i] = lowest.0[i] & searching;
            });
            lowest
        })
    }

    /// The location of a uniformly chosen point, given 16 random bits; [`NOWHERE`] for an empty
    /// set.
    #[inline(always)]
    pub(super) fn random_location(self, random: V) -> V {
        outlined!(V, {
            let count = self.counts();
            let rank = count.mul32(random & V::splat(0xffff)).shr(16);
            let (mut word, mut first_location, mut skipped) = (self.0[0], V::splat(0), V::splat(0));
            let mut below = V::splat(0);
            for_words!(i in 1.. => {
                below = below + V::count_ones([self.0[i - 1]]);
                let earlier = below.exceeds(rank);
                word = earlier.select(word, self.0[i]);
                first_location = earlier.select(first_location, V::splat((i * WORD_BITS) as u64));
                skipped = earlier.select(skipped, below);
            });
            count.is(0).select(V::splat(NOWHERE), first_location + word.nth_bit(rank - skipped))
        })
    }

    /// The 64 locations from `location` on, which may start before the board.
    #[inline(always)]
    pub(super) fn bits_from(self, location: V) -> V {
        outlined!(V, {
            let mut bits = V::splat(0);
            for_words!(i in 0.. => {
                let first = V::splat((i * WORD_BITS) as u64);
                bits = bits | self.0[i].shr_each(location - first) | self.0[i].shl_each(first - location);
            });
            bits
        })
    }
}
