//! Subtree value bias correction, as in KataGo.
//!
//! A network that misjudges a fight does so in every line that the fight comes up in. So when search
//! finds a position to be better or worse than predicted, that difference is noted under its local
//! shape. Later predictions for the same shape are corrected by the mean difference.

use crate::board::{Bitboard, Color, fingerprint};
use crate::network::service::GameState;

const SLOTS: usize = 1 << 12;
/// Each shape starts with this much weight of results that show no bias.
const PRIOR_WEIGHT: f32 = 1.0;

/// The last move or two, and the stones within two lines of the last.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Shape(u32);

impl Shape {
    /// There is none after a pass.
    pub fn of<const N: usize>(state: &GameState<N>, moves: usize) -> Option<Self> {
        let recent = state.recent();
        let mut near = Bitboard::<N>::single(recent[0]?);
        for _ in 0..2 {
            near = (near | near.east() | near.west()) & state.position.whole();
            near |= near.north() | near.south();
        }
        let [black, white] = Color::BOTH.map(|color| state.position.stones(color) & near);
        let [last, before] =
            [recent[0], recent[1].filter(|_| moves > 1)].map(|point| point.into_iter().collect());
        Some(Self(fingerprint(&[black, white, last, before], &[]) as u32))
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

    /// How much more the mover's utility has turned out to be than the network said.
    pub fn of(&self, shape: Shape) -> f32 {
        let slot = &self.0[shape.0 as usize % SLOTS];
        if slot.shape == shape { slot.errors / (slot.weight + PRIOR_WEIGHT) } else { 0.0 }
    }

    /// Adds the `error` that a node's visit number `visits` found. Later visits count for less, so
    /// that one much visited position does not speak for its whole shape.
    pub fn learn(&mut self, shape: Shape, error: f32, visits: f32) {
        let slot = &mut self.0[shape.0 as usize % SLOTS];
        if slot.shape != shape {
            *slot = Slot { shape, ..Slot::default() };
        }
        let weight = visits.sqrt().sqrt().recip();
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
        shape_of_last(2, moves)
    }

    fn shape_of_last(count: usize, moves: &str) -> Option<Shape> {
        let mut game = Game::default();
        for mv in moves.split(' ') {
            game.play(game.to_move(), mv.parse().unwrap()).unwrap();
        }
        Shape::of::<SMALL>(&GameState::of(&game, game.to_move()), count)
    }

    #[test]
    fn an_error_carries_over_to_the_same_fight_alone() {
        let mut biases = Biases::new();
        (1..50).for_each(|visits| biases.learn(shape("G7 G3 C3 C4").unwrap(), 0.2, visits as f32));
        let bias = |moves| biases.of(shape(moves).unwrap());
        assert!((0.18..0.2).contains(&bias("F4 C7 C3 C4")));
        assert_eq!(bias("E6 G3 C3 C4"), 0.0);
        assert_eq!(bias("C3 G3 G7 C4"), 0.0);
        assert!(shape("C3 pass").is_none());
        let is_same =
            |count| shape_of_last(count, "C3 G3 G7 C4") == shape_of_last(count, "G7 G3 C3 C4");
        assert!(is_same(1) && !is_same(2));
    }
}
