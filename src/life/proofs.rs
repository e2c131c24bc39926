//! What the exact solver can say of a fight whose room may have gaps.

use super::effort::Budget;
use super::enclosure::Room;
use super::exact::{self, Contest, Solver};
use super::fate::Fate;
use crate::board::{Color, Move};

/// The positions that the likeliest first move gets in the first round.
const FIRST_ALLOWANCE: u64 = 2000;

/// The best that the first player can get with the gaps filled for the attacker.
pub struct Best {
    pub fate: Fate,
    /// The first moves that reach it. There is none if every move fails.
    pub winning: Vec<Move>,
    /// Those that were neither proved nor refuted.
    pub open: Vec<Move>,
}

pub struct Proofs {
    first: Color,
    owner: Color,
    /// With the gaps filled for the attacker.
    harsh: Box<dyn Solver>,
    /// With them filled for the owner, unless there are none.
    kind: Option<Box<dyn Solver>>,
}

impl Proofs {
    pub fn new(room: &Room, first: Color, bytes: usize) -> Self {
        let (owner, is_closed) = (room.owner, room.is_closed());
        let bytes = if is_closed { bytes } else { bytes / 2 };
        let harsh = exact::solver(&room.filled_for(!owner), bytes);
        let kind = (!is_closed).then(|| exact::solver(&room.widened().filled_for(owner), bytes));
        Self { first, owner, harsh, kind }
    }

    pub fn is_closed(&self) -> bool {
        self.kind.is_none()
    }

    fn favouring(&mut self, color: Color) -> &mut dyn Solver {
        &mut **self.kind.as_mut().filter(|_| color == self.owner).unwrap_or(&mut self.harsh)
    }

    /// Of these first moves, the likeliest first. With `finds_all`, it goes on after one that wins.
    pub fn best(&mut self, moves: &[Move], finds_all: bool, budget: &mut Budget) -> Option<Best> {
        for fate in Fate::preferences(self.first, self.owner) {
            let Some(contest) = Contest::for_fate(fate, self.first, self.owner) else {
                return Some(Best { fate, winning: Vec::new(), open: Vec::new() });
            };
            let (mut winning, mut open) = (Vec::new(), moves.to_vec());
            let mut allowance = FIRST_ALLOWANCE;
            // The last guards against a full memory, which spends nothing.
            while !open.is_empty() && (finds_all || winning.is_empty()) && allowance < 1 << 40 {
                if budget.is_spent() {
                    break;
                }
                let mut place = 0u64;
                open.retain(|&mv| {
                    // The network's favourites get more of each round.
                    place += 1;
                    let most = if budget.is_spent() { 0 } else { allowance / place.pow(2).min(16) };
                    let wins = self.harsh.wins(contest, &[mv], most, budget);
                    winning.extend((wins == Some(true)).then_some(mv));
                    wins.is_none()
                });
                allowance += allowance / 2;
            }
            if !winning.is_empty() {
                return Some(Best { fate, winning, open });
            }
            if !open.is_empty() {
                break;
            }
        }
        None
    }

    /// Whether this first move gets `fate` or better, however the gaps are filled.
    pub fn reaches(&mut self, mv: Move, fate: Fate, budget: &mut Budget) -> bool {
        Contest::for_fate(fate, self.first, self.owner).is_none_or(|contest| {
            self.favouring(!self.first).wins(contest, &[mv], u64::MAX, budget) == Some(true)
        })
    }

    /// Whether nothing better than `fate` can be had after the `opening`.
    pub fn cannot_beat(&mut self, opening: &[Move], fate: Fate, budget: &mut Budget) -> bool {
        let (first, owner) = (self.first, self.owner);
        fate.better_ones(first, owner).filter_map(|it| Contest::for_fate(it, first, owner)).all(
            |contest| self.favouring(first).wins(contest, opening, u64::MAX, budget) == Some(false),
        )
    }

    /// The line to `fate`, as near to the hint as is right. After a failure it shows the refutation.
    pub fn line(&mut self, hint: &[Move], fate: Fate, budget: &mut Budget) -> Vec<Move> {
        let (first, owner) = (self.first, self.owner);
        let least = fate.better_ones(first, owner).last();
        let of = |fate| Contest::for_fate(fate, first, owner);
        match of(fate).or_else(|| of(least?)) {
            Some(contest) => self.harsh.line(contest, hint, budget),
            None => hint.to_vec(),
        }
    }
}
