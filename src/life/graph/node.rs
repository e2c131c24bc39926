//! What the graph is made of.

use crate::board::{Color, LARGE, Move, fingerprint};
use crate::network::service::GameState;

/// For the group's owner.
#[derive(Clone, Copy, Default)]
pub struct Value {
    /// The chance that the group lives.
    pub life: f32,
    /// The owner's area in the field, less the attacker's.
    pub points: f32,
    /// What the search maximises: a blend of the two.
    pub utility: f32,
}

impl Value {
    pub fn mean(parts: impl Iterator<Item = (f32, Self)>) -> Self {
        let (mut total, mut sum) = (0.0, Self::default());
        for (weight, part) in parts {
            total += weight;
            sum.life += weight * part.life;
            sum.points += weight * part.points;
            sum.utility += weight * part.utility;
        }
        Self { life: sum.life / total, points: sum.points / total, utility: sum.utility / total }
    }
}

/// A point in a line.
#[derive(Clone, Copy)]
pub struct Stage {
    pub state: GameState<LARGE>,
    /// Who has the threats to win every ko.
    pub ko_master: Option<Color>,
}

impl Stage {
    pub fn passes(&self) -> usize {
        let is_pass = |turn: &&Option<_>| matches!(turn, Some((_, Move::Pass)));
        self.state.history.iter().take_while(is_pass).count()
    }

    pub fn key(&self) -> u64 {
        let GameState { position, to_move, .. } = &self.state;
        let sets = [position.stones(*to_move), position.stones(!*to_move), position.ko(*to_move)];
        let master = self.ko_master.map_or(2, |color| color as u64);
        fingerprint(&sets, &[*to_move as u64, master, self.passes() as u64])
    }

    /// With the owner as the ko's master, and with the attacker. They are equal if that is settled,
    /// or no ko has come up.
    pub fn after(mut self, mv: Move, owner: Color) -> [Self; 2] {
        self.state.advance(mv);
        let next = self.state.to_move;
        if !self.state.position.ko(next).any() {
            return [self; 2];
        }
        [self.with_master(owner), self.with_master(!owner)]
    }

    fn with_master(mut self, master: Color) -> Self {
        if *self.ko_master.get_or_insert(master) == self.state.to_move {
            self.state.position = self.state.position.without_ko();
        }
        self
    }
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub mv: Move,
    pub prior: f32,
    pub visits: u32,
    /// As [`Stage::after`] gives them.
    pub children: Option<[usize; 2]>,
}

impl Branch {
    pub fn new(mv: Move, prior: f32) -> Self {
        Self { mv, prior, visits: 0, children: None }
    }
}

pub struct Node {
    pub mover: Color,
    pub predicted: Value,
    pub value: Value,
    pub visits: u32,
    /// By falling prior. There are none once the fight is over.
    pub branches: Vec<Branch>,
}
