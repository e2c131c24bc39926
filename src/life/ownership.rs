//! Who is expected to get each point.

use crate::board::{Bitboard, Color, Point, Size};
use crate::rules::Position;
use crate::search::Report;

/// Each point's expected owner, from -1 for White to 1 for Black.
pub struct Ownership {
    size: Size,
    values: Vec<f32>,
}

impl Ownership {
    /// The mean over these searches of one position.
    pub fn new(size: Size, reports: &[&Report]) -> Self {
        let sum = |i: usize| reports.iter().map(|r| r.color.sign() * r.ownership[i]).sum::<f32>();
        Self::from_fn(size, |point| sum(size.index(point)) / reports.len() as f32)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn from_fn(size: Size, owner: impl FnMut(Point) -> f32) -> Self {
        Self { size, values: size.points().map(owner).collect() }
    }

    /// How surely `color` gets these points, on average, from -1 to 1.
    pub fn of(&self, color: Color, points: Bitboard) -> f32 {
        let at = |point: Point| self.values[self.size.index(point)];
        color.sign() * points.points().map(at).sum::<f32>() / points.count().max(1) as f32
    }

    /// The chains that their opponent gets at least this surely.
    pub fn lost_stones(&self, position: &Position, surely: f32) -> Bitboard {
        let lost = position.chains().filter(|&(color, chain)| self.of(!color, chain) > surely);
        lost.fold(Bitboard::none(), |all, (_, chain)| all | chain)
    }
}
