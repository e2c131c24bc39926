//! Last good reply, with forgetting: the answer to a move, or to two in a row, that last won a
//! playout is proposed again, until it loses one.

use super::simd::{LANES, TABLE_LEN, Table, Vector, blank_table};
use crate::board::{Bitboard, Color, Size};

/// One thread's replies. Moves are numbered as their cell plus one, with zero for none.
pub struct Replies {
    table: Box<Table>,
    /// One more than the highest move number.
    span: u64,
    komi: f32,
    /// The weight of a reply among a step's options.
    pub(super) weight: u64,
    /// For each lane's game, every chosen move: who played, its two places in `table`, itself.
    games: [Vec<(Color, [u32; 2], u16)>; LANES],
}

impl Replies {
    pub fn new<const N: usize>(size: Size, komi: f32, weight: f32) -> Self {
        let span = (size.side() * Bitboard::<N>::STRIDE) as u64 + 1;
        let games = std::array::from_fn(|_| Vec::with_capacity(4 * size.area() + 40));
        Self { table: blank_table(), span, komi, weight: weight as u64, games }
    }

    /// Where the answers to the last two moves and to the last move are kept. On a large board a
    /// few places serve twice, which does no harm.
    #[inline(always)]
    pub(super) fn places<V: Vector>(&self, black_to_move: V, last: V, before_last: V) -> [V; 2] {
        let to_one = (black_to_move & V::splat(self.span * self.span)) + last;
        [to_one + before_last.mul32(V::splat(self.span)), to_one]
    }

    /// The cell of the reply in `place`, or one that is off the board.
    #[inline(always)]
    pub(super) fn cell<V: Vector>(&self, place: V) -> V {
        place.lookup(&self.table) - V::splat(1)
    }

    /// Notes the moves that were chosen in the lanes of `chosen`.
    #[inline(always)]
    pub(super) fn note<V: Vector>(&mut self, chosen: V, black: V, places: [V; 2], number: V) {
        let (chosen, black, number) = (chosen.lane_bits(), black.lane_bits(), number.to_array());
        let places = [places[0].to_array(), places[1].to_array()];
        for lane in 0..LANES {
            if chosen >> lane & 1 != 0 {
                let color = if black >> lane & 1 != 0 { Color::Black } else { Color::White };
                let places = [places[0][lane] as u32, places[1][lane] as u32];
                self.games[lane].push((color, places, number[lane] as u16));
            }
        }
    }

    /// Learns from a lane's game, which Black ended with `margin` more area.
    pub(super) fn finish(&mut self, lane: usize, margin: f32) {
        let winner = if margin > self.komi { Color::Black } else { Color::White };
        for (color, places, number) in self.games[lane].drain(..) {
            for place in places {
                let reply = &mut self.table[place as usize % TABLE_LEN];
                let unless_refuted = if *reply == number { 0 } else { *reply };
                *reply = if color == winner { number } else { unless_refuted };
            }
        }
    }
}
