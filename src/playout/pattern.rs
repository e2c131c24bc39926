//! 3×3 patterns.
//!
//! A pattern is 18 bits: three rows from the bottom, each with three bits that say "own or
//! empty" and three that say "enemy or empty". A point off the board has neither.

use std::sync::LazyLock;

use super::simd::{TABLE_LEN, Vector};
use crate::board::{Bitboard, Color, Point, SMALL, Size, Symmetry};
use crate::rules::Position;

/// The steps, as (column, row), from the last move to the eight points around it.
pub const AROUND: [(isize, isize); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The bits of an empty point in the bottom left corner of a pattern.
const POINT: u32 = 0b1001;

/// Numbers the patterns, alike for all that a turn or a mirror makes equal.
pub struct Catalogue {
    /// One more than the place of a pattern in `entries`, or zero.
    places: Vec<u16>,
    pub entries: Vec<Entry>,
    pub shapes: usize,
    pub replies: usize,
}

/// A pattern that can occur around an empty point.
#[derive(Clone, Copy)]
pub struct Entry {
    pub pattern: u32,
    pub shape: u16,
    /// For each step of [`AROUND`] that leads here from an enemy stone: the number of the shape
    /// with that stone marked as the last move.
    pub replies: [Option<u16>; 8],
}

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::new);

impl Catalogue {
    fn new() -> Self {
        let mut all =
            Self { places: vec![0; TABLE_LEN], entries: Vec::new(), shapes: 0, replies: 0 };
        let three = Size::new(3).expect("3 is a board size");
        let sources = AROUND.map(|(x, y)| Point::new((1 - x) as usize, (1 - y) as usize));
        let shift = |point: Point| 6 * point.row() + point.column();
        // Where each symmetry takes each of the eight outer points.
        let images: Vec<[usize; 8]> = Symmetry::all()
            .map(|symmetry| {
                sources.map(|from| {
                    let to = symmetry.apply(from, three);
                    sources.iter().position(|&point| point == to).expect("the ring maps to itself")
                })
            })
            .collect();

        // The middle, a side and a corner; the symmetries supply the other sides and corners.
        for (first_column, first_row) in [(0, 0), (0, 1), (1, 1)] {
            let on_board =
                |&i: &usize| sources[i].column() >= first_column && sources[i].row() >= first_row;
            let real: Vec<usize> = (0..8).filter(on_board).collect();
            for mut digits in 0..3usize.pow(real.len() as u32) {
                let mut states = [0; 8];
                for &i in &real {
                    states[i] = [POINT, 0b0001, 0b1000][digits % 3];
                    digits /= 3;
                }
                let pattern_under = |image: &[usize; 8]| {
                    let outer = (0..8).map(|i| states[i] << shift(sources[image[i]]));
                    outer.fold(POINT << 7, |pattern, point| pattern | point)
                };
                if all.places[pattern_under(&images[0]) as usize] == 0 {
                    let variants = images.iter().map(|image| (pattern_under(image), *image));
                    all.add_shape(&variants.collect::<Vec<_>>(), states.map(|s| s == 0b1000));
                }
            }
        }
        all
    }

    fn add_shape(&mut self, variants: &[(u32, [usize; 8])], is_enemy: [bool; 8]) {
        for &(pattern, _) in variants {
            if self.places[pattern as usize] == 0 {
                self.entries.push(Entry { pattern, shape: self.shapes as u16, replies: [None; 8] });
                self.places[pattern as usize] = self.entries.len() as u16;
            }
        }
        self.shapes += 1;
        for last in (0..8).filter(|&i| is_enemy[i]) {
            if self.entry(variants[0].0).replies[last].is_none() {
                for (pattern, image) in variants {
                    let place = usize::from(self.places[*pattern as usize]) - 1;
                    self.entries[place].replies[image[last]] = Some(self.replies as u16);
                }
                self.replies += 1;
            }
        }
    }

    /// `pattern` must be that of an empty point.
    #[inline]
    pub fn entry(&self, pattern: u32) -> &Entry {
        &self.entries[usize::from(self.places[pattern as usize]) - 1]
    }
}

/// One position row by row, with a margin of two all round, for reading many patterns.
pub struct Rows([[u32; 2]; 23]);

impl Rows {
    pub fn new<const N: usize>(position: &Position<N>, color: Color) -> Self {
        let sets = [color, !color].map(|side| position.stones(side) | position.empty());
        let mut rows = [[0; 2]; 23];
        for row in 0..position.size().height() {
            rows[row + 2] = sets.map(|set| set.row(row) << 2);
        }
        Self(rows)
    }

    #[inline]
    pub fn pattern(&self, point: Point) -> u32 {
        (0..3).fold(0, |pattern, i| {
            let [own, enemy] =
                self.0[point.row() + 1 + i].map(|row| row >> (point.column() + 1) & 7);
            pattern | (own | enemy << 3) << (6 * i)
        })
    }

    /// The own and the enemy stones on the points `ring` marks, five bits a row, around `point`.
    #[inline]
    pub fn stones_around<const RINGS: usize>(
        &self,
        point: Point,
        rings: [u32; RINGS],
    ) -> [[usize; 2]; RINGS] {
        let window = |side: usize| {
            let row = |i: usize| (self.0[point.row() + i][side] >> point.column() & 31) << (5 * i);
            (0..5).fold(0, |window, i| window | row(i))
        };
        let (own, enemy) = (window(0), window(1));
        rings.map(|ring| [own & !enemy, enemy & !own].map(|set| (set & ring).count_ones() as usize))
    }
}

/// The same in lanes: the two sets that patterns are read from.
#[derive(Clone, Copy)]
pub struct Planes<const N: usize, V>(pub [Bitboard<N, V>; 2]);

impl<const N: usize, V: Vector> Planes<N, V> {
    const STRIDE: usize = Bitboard::<N>::STRIDE;

    /// The pattern at each lane's location.
    #[inline(always)]
    pub fn at(&self, location: V) -> V {
        let corner = location - V::splat(Self::STRIDE as u64 + 1);
        let planes = [self.0[0].bits_from(corner), self.0[1].bits_from(corner)];
        Self::pack::<3>(planes, 0, 0)
    }

    /// The patterns at the points [`AROUND`] each lane's location.
    #[inline(always)]
    pub fn around(&self, location: V) -> [V; 8] {
        let corner = location - V::splat(2 * Self::STRIDE as u64 + 2);
        let lower = [self.0[0].bits_from(corner), self.0[1].bits_from(corner)];
        let upper = if N == SMALL {
            [lower[0].shr(3 * Self::STRIDE), lower[1].shr(3 * Self::STRIDE)]
        } else {
            let corner = corner + V::splat(3 * Self::STRIDE as u64);
            [self.0[0].bits_from(corner), self.0[1].bits_from(corner)]
        };
        let left = Self::pack::<3>(lower, 0, 0) | Self::pack::<2>(upper, 0, 3);
        let middle = Self::pack::<3>(lower, 1, 0) | Self::pack::<2>(upper, 1, 3);
        let right = Self::pack::<3>(lower, 2, 0) | Self::pack::<2>(upper, 2, 3);
        // `lookup` ignores the rows above the lowest three.
        let (up, top) = (6, 12);
        [
            left,
            middle,
            right,
            left.shr(up),
            right.shr(up),
            left.shr(top),
            middle.shr(top),
            right.shr(top),
        ]
    }

    /// Three columns of `ROWS` rows, as the pattern rows from `first_row` on.
    #[inline(always)]
    fn pack<const ROWS: usize>(planes: [V; 2], column: usize, first_row: usize) -> V {
        let mut packed = V::splat(0);
        for i in 0..2 * ROWS {
            let (from, to) = (i / 2 * Self::STRIDE + column, 6 * first_row + 3 * i);
            let plane = planes[i % 2];
            let moved = if from > to { plane.shr(from - to) } else { plane.shl(to - from) };
            packed = packed | (moved & V::splat(7 << to));
        }
        packed
    }
}
