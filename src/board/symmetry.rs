use super::{Bitboard, Move, Point, Size};

/// One of the eight ways to turn or mirror a square. The first four also fit a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Self = Self(0);

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    /// The one that KataGo gives this number. It counts rows from the top.
    pub fn from_katago(number: u8) -> Self {
        let mirrors = (number & 1) << 1 | (number & 2) >> 1;
        Self(if number & 4 == 0 { mirrors } else { 4 | (mirrors ^ 3) })
    }

    pub fn apply_to_move(self, mv: Move, size: Size) -> Move {
        mv.point().map_or(mv, |point| self.apply(point, size).into())
    }

    pub fn apply_to_set(self, set: Bitboard, size: Size) -> Bitboard {
        set.points().map(|point| self.apply(point, size)).collect()
    }

    #[inline]
    pub fn apply(self, point: Point, size: Size) -> Point {
        let mirrored = |bit: u8, offset: usize, length: usize| {
            if self.0 & bit == 0 { offset } else { length - 1 - offset }
        };
        let column = mirrored(1, point.column(), size.width());
        let row = mirrored(2, point.row(), size.height());
        if self.0 & 4 == 0 { Point::new(column, row) } else { Point::new(row, column) }
    }
}

impl Size {
    /// The eight of a square or the four of a rectangle, the identity first.
    pub fn symmetries(self) -> impl ExactSizeIterator<Item = Symmetry> + Clone {
        (0..if self.is_square() { 8 } else { 4 }).map(Symmetry)
    }

    /// The one of those that a hash picks.
    pub fn symmetry_for(self, hash: u64) -> Symmetry {
        Symmetry(hash as u8 % self.symmetries().len() as u8)
    }
}
