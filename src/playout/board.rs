//! The board that every playout is played on: eight games at once, one in each lane.
//!
//! It keeps no chains, only the sets of stones whose chain has one liberty or at most two. That
//! is enough to tell legal moves and captures by plain logic, and a move renews the sets with
//! floods that stop at a chain's third liberty.

use super::simd::Vector;
use crate::board::{Bitboard, Color, Word, outlined};
use crate::rules::Position;

#[derive(Clone, Copy)]
pub struct Boards<const N: usize, V> {
    /// The stones of the player to move.
    pub own: Bitboard<N, V>,
    pub enemy: Bitboard<N, V>,
    pub empty: Bitboard<N, V>,
    /// Stones of either colour whose chain has one liberty.
    pub atari: Bitboard<N, V>,
    /// Stones of either colour whose chain has one or two liberties.
    pub weak: Bitboard<N, V>,
    pub ko: Bitboard<N, V>,
    /// The mask of the lanes where Black is to move.
    pub black_to_move: V,
}

/// A chain, followed only until it shows three liberties.
#[derive(Clone, Copy)]
pub struct Chain<const N: usize, V> {
    pub stones: Bitboard<N, V>,
    pub liberties: Bitboard<N, V>,
    /// Where this is below three, it and the two sets are exact.
    pub liberty_count: V,
}

/// What a move would do.
#[derive(Clone, Copy)]
pub struct Preview<const N: usize, V> {
    pub stone: Bitboard<N, V>,
    pub captured: Bitboard<N, V>,
    /// Enemy chains that it leaves with one liberty.
    pub put_in_atari: Bitboard<N, V>,
    /// The chain of the new stone.
    pub chain: Chain<N, V>,
}

impl<const N: usize> Boards<N, u64> {
    pub fn new(position: &Position<N>, to_move: Color) -> Self {
        let (mut atari, mut weak) = (Bitboard::none(), Bitboard::none());
        for (_, chain) in position.chains() {
            match position.liberties(chain).count() {
                1 => atari |= chain,
                2 => weak |= chain,
                _ => {}
            }
        }
        Self {
            own: position.stones(to_move),
            enemy: position.stones(!to_move),
            empty: position.empty(),
            atari,
            weak: weak | atari,
            ko: position.ko(to_move),
            black_to_move: if to_move == Color::Black { !0 } else { 0 },
        }
    }
}

impl<const N: usize, W: Word> Boards<N, W> {
    /// Where the player to move may play, suicide never being allowed.
    #[inline(always)]
    pub fn legal(&self) -> Bitboard<N, W> {
        outlined!(W, {
            let gives_liberty = self.empty | (self.own - self.atari) | (self.enemy & self.atari);
            (gives_liberty.neighbours() & self.empty) - self.ko
        })
    }

    /// The mover's eyes: points with only own neighbours and at most one enemy diagonal, none
    /// on the `edge`.
    #[inline(always)]
    pub fn eyes(&self, edge: Bitboard<N, W>) -> Bitboard<N, W> {
        outlined!(W, {
            let enclosed = self.empty - (self.empty | self.enemy).neighbours();
            let (east, west) = (self.enemy.east(), self.enemy.west());
            let (either, both) = (east | west, east & west);
            let (above, below) = (either.south(), either.north());
            let two_diagonals = both.north() | both.south() | (above & below);
            enclosed - two_diagonals - ((above | below) & edge)
        })
    }

    /// The legal moves that fill no eye, unless that is the way out of atari.
    #[inline(always)]
    pub fn sensible(&self, edge: Bitboard<N, W>) -> Bitboard<N, W> {
        let eyes = self.eyes(edge);
        self.legal() - (eyes - (self.own & self.atari).neighbours())
    }
}

impl<const N: usize, V: Vector> Boards<N, V> {
    /// Boards with no points at all.
    #[inline(always)]
    pub fn blank() -> Self {
        let (none, black_to_move) = (Bitboard::none(), V::splat(0));
        Self {
            own: none,
            enemy: none,
            empty: none,
            atari: none,
            weak: none,
            ko: none,
            black_to_move,
        }
    }

    /// Sets up `start` in the lanes of `mask`.
    #[inline(always)]
    pub fn restart(&mut self, mask: V, start: &Boards<N, u64>) {
        outlined!(V, {
            self.own.replace(mask, Bitboard::in_every_lane(start.own));
            self.enemy.replace(mask, Bitboard::in_every_lane(start.enemy));
            self.empty.replace(mask, Bitboard::in_every_lane(start.empty));
            self.atari.replace(mask, Bitboard::in_every_lane(start.atari));
            self.weak.replace(mask, Bitboard::in_every_lane(start.weak));
            self.ko.replace(mask, Bitboard::in_every_lane(start.ko));
            self.black_to_move = mask.select(V::splat(start.black_to_move), self.black_to_move);
        })
    }

    /// Looks at a legal move in each lane. A location that is no empty point is a pass.
    #[inline(always)]
    pub fn preview(&self, location: V) -> Preview<N, V> {
        outlined!(stage V, {
            let stone = Bitboard::at_location(location) & self.empty;
            let weak_enemy = self.enemy & self.weak;
            let hit = (stone.neighbours() & weak_enemy).flood(weak_enemy);
            let captured = hit & self.atari;
            let chain = follow(stone, self.own, (self.empty - stone) | captured);
            Preview { stone, captured, put_in_atari: hit - captured, chain }
        })
    }

    /// Plays the previewed moves in the lanes of `mask`, and returns the stones that they left
    /// with exactly two liberties, the new stone's own chain aside.
    #[inline(always)]
    pub fn play(&mut self, mask: V, preview: &Preview<N, V>) -> Bitboard<N, V> {
        outlined!(stage V, {
            let (stone, captured) = (preview.stone.only(mask), preview.captured.only(mask));
            let (beside, chain) = (stone.neighbours(), &preview.chain);
            let weak_own = self.own & self.weak;
            let freed = captured.neighbours() & weak_own;
            let stale = captured | ((beside & weak_own) | freed).flood(weak_own);
            let alone = !(beside & self.own).occupied();

            self.own |= stone;
            self.enemy -= captured;
            self.empty = (self.empty - stone) | captured;
            let in_atari = chain.liberty_count.is(1);
            self.atari = (self.atari - stale)
                | (preview.put_in_atari | chain.stones.only(in_atari)).only(mask);
            self.weak =
                (self.weak - stale) | chain.stones.only(mask & chain.liberty_count.is_below(3));
            self.ko.replace(mask, captured.only(alone & in_atari & captured.counts().is(1)));

            let weak_before = self.weak;
            self.recount(((beside & self.enemy) - self.weak) | (freed - chain.stones));
            self.own.swap(mask, &mut self.enemy);
            self.black_to_move = self.black_to_move ^ mask;
            self.weak - weak_before
        })
    }

    /// Marks those chains of `seeds` that are short of liberties. None of them is marked yet.
    #[inline(always)]
    fn recount(&mut self, mut seeds: Bitboard<N, V>) {
        while seeds.any() {
            let seed = seeds.lowest();
            let mut stones = self.enemy;
            stones.replace((seed & self.own).occupied(), self.own);
            let chain = follow(seed, stones, self.empty);
            self.atari |= chain.stones.only(chain.liberty_count.is(1));
            self.weak |= chain.stones.only(chain.liberty_count.is_below(3));
            seeds -= chain.stones;
        }
    }
}

/// Follows each lane's `seed` through `within` until it is whole or has three liberties.
#[inline(always)]
fn follow<const N: usize, V: Vector>(
    seed: Bitboard<N, V>,
    within: Bitboard<N, V>,
    empty: Bitboard<N, V>,
) -> Chain<N, V> {
    outlined!(V, {
        let mut stones = seed;
        loop {
            // Two steps between checks: leaving the loop costs a mispredicted branch either way.
            stones |= stones.neighbours() & within;
            let beside = stones.neighbours();
            let (liberties, added) = (beside & empty, (beside & within) - stones);
            let liberty_count = liberties.counts();
            if !(added.folded() & liberty_count.is_below(3)).any() {
                return Chain { stones, liberties, liberty_count };
            }
            stones |= added;
        }
    })
}
