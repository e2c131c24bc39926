//! Numbering what a move does to liberties, for the informed policy's second gate.

use super::board::{Boards, Preview};
use super::simd::Vector;
use crate::board::Bitboard;

/// The number of sets that a move is proposed from. The last is the whole board.
pub const SETS: usize = 12;
/// The number of values that [`situation`] can take.
pub const SITUATIONS: usize = 3 * 8 * 3 * 3 * 2 * 2;

/// The digits of a situation, most significant first.
pub struct Digits {
    /// 1, 2, or 3 for more.
    pub liberties: usize,
    /// 0 to 2 for one to three stones; then 3 and 4 for four to six that do and do not fill an
    /// eye space in a killing shape; 5 for more. Always 0 with three liberties.
    pub size: usize,
    /// None, one, or more.
    pub captures: usize,
}

impl Digits {
    pub fn decode(index: usize) -> Self {
        Self { liberties: index / 288 + 1, size: index / 36 % 8, captures: index / 4 % 3 }
    }
}

/// Numbers what a move does: its chain's liberties and size, where the proposal came from, what
/// it captures, whether it gives atari, and whether it joins stones in atari.
#[inline(always)]
pub fn situation<const N: usize, V: Vector>(
    boards: &Boards<N, V>,
    preview: &Preview<N, V>,
    option: V,
) -> V {
    let (chain, one) = (&preview.chain, V::splat(1));
    let (stones, short) = (chain.stones.counts(), chain.liberty_count.is_below(3));
    let middling = !stones.is_below(4) & stones.is_below(7);
    let mut size = stones.is_below(4).select(stones - one, V::splat(5) + middling) & short;
    let may_kill = middling & chain.liberty_count.is(1);
    if may_kill.any() {
        size = size + (may_kill & is_killing_shape(chain.stones, stones));
    }
    let liberties = short.select(chain.liberty_count - one, V::splat(2));
    let source = V::splat(2) + option.is_below(SETS as u64) + option.is_below(SETS as u64 - 1);
    let captured = preview.captured.counts();
    let captures = captured.is_below(2).select(captured, V::splat(2));
    let gives_atari = preview.put_in_atari.occupied() & one;
    let rescues = (chain.stones & boards.atari).occupied() & one;
    liberties.mul32(V::splat(288))
        + size.mul32(V::splat(36))
        + source.mul32(V::splat(12))
        + captures.shl(2)
        + gives_atari.shl(1)
        + rescues
}

/// Whether taking these four to six stones leaves a space that cannot make two eyes: the square,
/// the pyramid, the bulky and the crossed five, or the rabbity six.
#[inline(always)]
fn is_killing_shape<const N: usize, V: Vector>(chain: Bitboard<N, V>, stones: V) -> V {
    let [_, _, three, four] = chain.neighbours_by_count();
    let (fork, cross) = ((chain & three).occupied(), (chain & four).occupied());
    let pairs = chain & chain.east();
    let square = (pairs & pairs.north()).occupied();
    (stones.is(4) & (fork | square)) | (stones.is(5) & (cross | square)) | (cross & square)
}
