//! The network's errors that one search has found, by local shape.
//!
//! A misjudged fight is misjudged in every line that it comes up in. So what deeper search showed
//! of one position corrects all others with the same last moves and the same stones around them.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::prior::Scene;
use crate::board::{Bitboard, Color};

const SLOTS: usize = 1 << 12;
/// The results' worth of belief that a shape has no error.
const DOUBT: f32 = 1.0;

/// The last two moves, and the stones within two lines of the last.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Shape(u32);

impl Shape {
    /// There is none after a pass.
    pub fn of<const N: usize>(scene: &Scene<N>) -> Option<Self> {
        let mut near = Bitboard::<N>::single(scene.recent[0]?);
        for _ in 0..2 {
            near = (near | near.east() | near.west()) & scene.position.whole();
            near |= near.north() | near.south();
        }
        let stones = Color::BOTH.map(|color| scene.position.stones(color) & near);
        let mut hasher = DefaultHasher::new();
        (stones, scene.recent).hash(&mut hasher);
        Some(Self(hasher.finish() as u32))
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    shape: Shape,
    errors: f32,
    weight: f32,
}

/// A shape takes its slot from any earlier one.
pub struct Biases(Vec<Slot>);

impl Biases {
    pub fn new() -> Self {
        Self(vec![Slot::default(); SLOTS])
    }

    /// How much more the mover's reward has turned out to be than the network said.
    pub fn of(&self, shape: Shape) -> f32 {
        let slot = &self.0[shape.0 as usize % SLOTS];
        if slot.shape == shape { slot.errors / (slot.weight + DOUBT) } else { 0.0 }
    }

    /// Adds what a node's visit number `visits` found. Later ones count for less, as they share
    /// that one position's luck.
    pub fn learn(&mut self, shape: Shape, error: f32, visits: u64) {
        let slot = &mut self.0[shape.0 as usize % SLOTS];
        if slot.shape != shape {
            *slot = Slot { shape, ..Slot::default() };
        }
        let weight = (visits as f32).sqrt().sqrt().recip();
        slot.errors += weight * error;
        slot.weight += weight;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::SMALL;
    use crate::rules::Game;

    fn shape(moves: &str) -> Option<Shape> {
        let mut game = Game::default();
        for mv in moves.split(' ') {
            game.play(game.to_move(), mv.parse().unwrap()).unwrap();
        }
        Shape::of::<SMALL>(&Scene::of(&game, game.to_move()))
    }

    #[test]
    fn an_error_carries_over_to_the_same_fight_alone() {
        let mut biases = Biases::new();
        (1..50).for_each(|visits| biases.learn(shape("G7 G3 C3 C4").unwrap(), 0.2, visits));
        let bias = |moves| biases.of(shape(moves).unwrap());
        assert!((0.18..0.2).contains(&bias("F4 C7 C3 C4")));
        assert_eq!(bias("E6 G3 C3 C4"), 0.0);
        assert_eq!(bias("C3 G3 G7 C4"), 0.0);
        assert!(shape("C3 pass").is_none());
    }
}
