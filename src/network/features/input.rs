//! A position in the form that a forward pass takes.

use crate::board::{Bitboard, Move, Point, Size, Symmetry};

/// It is from the side of the player to move.
#[derive(Clone)]
pub struct Input {
    pub size: Size,
    pub view: Symmetry,
    /// For each point of the board as seen through `view`, in reading order, a bit for each plane.
    pub planes: Vec<u32>,
    /// The stones that may be played.
    pub legal: Vec<Point>,
    /// The inputs for the whole board.
    pub globals: Vec<f32>,
    /// These two are what the mover receives, and turn a network's lead into a margin in area.
    pub komi_on_area: f32,
    pub smooth_komi: f32,
    /// Whether a long cycle can end the game.
    pub may_have_no_result: bool,
}

impl Input {
    pub fn new<const N: usize>(
        size: Size,
        view: Symmetry,
        planes: &[Bitboard<N>],
        legal: Bitboard<N>,
    ) -> Self {
        let mut points = Vec::with_capacity(legal.count());
        points.extend(legal.points());
        let mut input = Self {
            size,
            view,
            planes: vec![0; size.area()],
            legal: points,
            globals: Vec::new(),
            komi_on_area: 0.0,
            smooth_komi: 0.0,
            may_have_no_result: false,
        };
        for (number, plane) in planes.iter().enumerate() {
            for point in plane.points() {
                let index = input.index(point);
                input.planes[index] |= 1 << number;
            }
        }
        input
    }

    /// Where the network sees `point`.
    #[inline]
    fn index(&self, point: Point) -> usize {
        self.size.index(self.view.apply(point, self.size))
    }

    /// Every legal move with its logit. A pass is last.
    pub fn moves(&self, logits: &[f32], pass: f32) -> Vec<(Move, f32)> {
        let mut moves = Vec::with_capacity(self.legal.len() + 1);
        moves.extend(self.legal.iter().map(|&point| (point.into(), logits[self.index(point)])));
        moves.push((Move::Pass, pass));
        moves
    }

    /// Turns an output for each point back to the board's own reading order.
    pub fn unturn(&self, values: &[f32]) -> Vec<f32> {
        let mut unturned = Vec::with_capacity(values.len());
        unturned.extend(self.size.points().map(|point| values[self.index(point)]));
        unturned
    }
}
