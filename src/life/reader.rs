//! Reading out one fight.
//!
//! The game's search cannot do this: it plays wherever the points are, and to it a ko is won or
//! lost. So this one has an aim and a graph of its own. Where the group has little room, the exact
//! solver then corrects its answer, or proves it.

use super::effort::Budget;
use super::enclosure::Room;
use super::fate::{Fate, Reading};
use super::fight::{Aim, Fight};
use super::graph::Graph;
use super::proofs::{Best, Proofs};
use super::scout::Scout;
use crate::board::{Color, Move};
use crate::search::Params;

/// With more empty points than this, the time is better spent with the network.
const LARGEST_SPACE: usize = 22;

/// Its moves are those of the fight's frame.
pub struct Reader<'a> {
    pub graph: Graph<'a>,
    pub first: Color,
    pub proofs: Option<Proofs>,
    params: &'a Params,
}

impl<'a> Reader<'a> {
    pub fn new(scout: &Scout<'a>, fight: Fight, first: Color) -> Self {
        let (board, bytes) = (&fight.frame.position, scout.memory_mb.saturating_mul(1 << 20) / 2);
        let room = Room::of(board, fight.owner, fight.group(), fight.safe).filter(|it| {
            fight.aim != Aim::Points
                && it.space() <= LARGEST_SPACE
                && !(it.inside & fight.barred).any()
        });
        let proofs = room.map(|room| Proofs::new(&room, first, bytes));
        Self {
            graph: Graph::new(scout, fight, first, bytes),
            first,
            proofs,
            params: &scout.tuning.params,
        }
    }

    /// Best play, or best play after the first player's `opening`.
    pub fn read(&mut self, opening: Option<Move>, budget: &mut Budget) -> Reading {
        let Params { life_proof_from, life_proof_until, life_check_from, .. } = *self.params;
        self.graph.start_with(opening);
        self.graph.search(budget.until(life_proof_from));
        let best = self.prove(opening.is_none(), budget.until(life_proof_until));
        if let Some(Best { winning, open, .. }) = best.as_ref().filter(|it| !it.winning.is_empty())
        {
            self.graph.keep_first_moves(|mv| winning.contains(&mv) || open.contains(&mv));
        }
        let is_closed = self.proofs.as_ref().is_some_and(Proofs::is_closed);
        let has_choice =
            |it: &Best| self.graph.fight.aim != Aim::Status && it.winning.len() + it.open.len() > 1;
        self.graph.search(budget.until(match &best {
            Some(best) if is_closed && !has_choice(best) => life_proof_from,
            Some(_) => life_check_from,
            None => 1.0,
        }));
        log::debug!("{} first: {}", self.first, self.graph);
        let guess = self.graph.reading();
        match best {
            Some(best) => self.check(guess, &best, opening, budget.until(1.0)),
            None => guess,
        }
    }

    /// What the exact solver finds, if that can be trusted or is at least a guide.
    fn prove(&mut self, is_a_choice: bool, budget: &mut Budget) -> Option<Best> {
        let (proofs, fight) = (self.proofs.as_mut()?, &self.graph.fight);
        let is_a_problem = fight.aim != Aim::Status && is_a_choice;
        let mut best = proofs.best(&self.graph.ranking(), is_a_problem, budget)?;
        // Gaps were filled for the attacker, which can only refute an attack or prove a defence.
        if proofs.is_closed() || best.fate.is_alive() {
            best.open.clear();
            return Some(best);
        }
        let is_a_guide = self.first != fight.owner || best.fate != Fate::Dies;
        (is_a_guide && is_a_problem || self.graph.reading().fate == best.fate).then_some(best)
    }

    /// The network's line is the more natural one, so it stays as far as it is right.
    fn check(
        &mut self,
        guess: Reading,
        best: &Best,
        opening: Option<Move>,
        budget: &mut Budget,
    ) -> Reading {
        let Some(proofs) = self.proofs.as_mut().filter(|_| !best.open.contains(&guess.line[0]))
        else {
            return guess;
        };
        let fate = best.fate;
        let is_right = best.winning.is_empty() || best.winning.contains(&guess.line[0]);
        let hint = if is_right { &guess.line[..] } else { &best.winning[..1] };
        let line = proofs.line(hint, fate, budget);
        let is_proved = proofs.reaches(line[0], fate, budget)
            && proofs.cannot_beat(opening.as_slice(), fate, budget);
        Reading { fate, line: self.graph.playable(line), is_proved }
    }
}
