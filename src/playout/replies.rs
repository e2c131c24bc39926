//! Last good reply, with forgetting: the answer to a move, or to two in a row, that last won a
//! playout is proposed again, until it loses one.

use std::hint::select_unpredictable;

use super::simd::{LANES, TABLE_LEN, Table, Vector, blank_table};
use crate::board::{Bitboard, Size};

/// The bits for a place in a noted move.
const FIELD: usize = TABLE_LEN.ilog2() as usize;
/// More than any playout's moves, and no power of two, which would put all lanes in one cache set.
const LONGEST_GAME: usize = 1600;

/// One thread's replies. Moves are numbered as their location plus one, with zero for none.
pub struct Replies {
    table: Box<Table>,
    /// One more than the highest move number.
    span: u64,
    komi: f32,
    /// The weight of a reply among a step's options.
    pub(super) weight: u64,
    /// Each lane's moves. From the low bits up: two places in `table`, the move, and who made it.
    games: Box<[[u64; LONGEST_GAME]; LANES]>,
    lengths: [usize; LANES],
}

impl Replies {
    pub fn new<const N: usize>(size: Size, komi: f32, weight: f32) -> Self {
        let span = (size.height() * Bitboard::<N>::STRIDE) as u64 + 1;
        let games = vec![[0; LONGEST_GAME]; LANES].try_into().expect("there is one for each lane");
        Self { table: blank_table(), span, komi, weight: weight as u64, games, lengths: [0; LANES] }
    }

    /// Where the answers to the last two moves and to the last move are kept. On a large board a
    /// few places serve twice, which does no harm.
    #[inline(always)]
    pub(super) fn places<V: Vector>(&self, black_to_move: V, last: V, before_last: V) -> [V; 2] {
        let to_one = (black_to_move & V::splat(self.span * self.span)) + last;
        [to_one + before_last.mul32(V::splat(self.span)), to_one]
    }

    /// The location of the reply in `place`, or one that is off the board.
    #[inline(always)]
    pub(super) fn location<V: Vector>(&self, place: V) -> V {
        place.lookup(&self.table) - V::splat(1)
    }

    /// Notes the moves that were made in the lanes of `made`.
    #[inline(always)]
    pub(super) fn note<V: Vector>(&mut self, made: V, black: V, places: [V; 2], number: V) {
        let place_bits = V::splat(TABLE_LEN as u64 - 1);
        let packed = (black & V::splat(1 << 63))
            | number.shl(2 * FIELD)
            | (places[1] & place_bits).shl(FIELD)
            | (places[0] & place_bits);
        let (packed, made) = (packed.to_array(), made.lane_bits());
        // Without a branch: an entry that is not counted is written over.
        for (lane, entry) in packed.into_iter().enumerate() {
            self.games[lane][self.lengths[lane].min(LONGEST_GAME - 1)] = entry;
            self.lengths[lane] += usize::from(made >> lane & 1);
        }
    }

    /// Learns from a lane's game, which Black ended with `margin` more area.
    pub(super) fn finish(&mut self, lane: usize, margin: f32) {
        let length = std::mem::take(&mut self.lengths[lane]).min(LONGEST_GAME);
        for &entry in &self.games[lane][..length] {
            let won = (entry >> 63 != 0) == (margin > self.komi);
            let number = (entry >> (2 * FIELD)) as u16;
            for place in [entry, entry >> FIELD] {
                let reply = &mut self.table[place as usize % TABLE_LEN];
                let unless_refuted = select_unpredictable(*reply == number, 0, *reply);
                *reply = select_unpredictable(won, number, unless_refuted);
            }
        }
    }
}
