//! Questions about one group's life.

use super::fate::{Fate, Reading};
use super::fight::Fight;
use super::reader::Effort;
use super::scout::Scout;
use crate::board::{Bitboard, Color, Move, Point};
use crate::rules::Position;
use crate::search::Watcher;

/// The answer to a problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// Whose group it is about.
    pub owner: Color,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupStatus {
    Alive,
    Dead,
    /// It depends on who moves first, or on a ko.
    Unsettled {
        kill: Move,
        save: Move,
    },
}

impl Scout<'_> {
    /// Takes the position as a problem about the `marked` stones, if any. An empty board is none.
    pub fn solve(
        &self,
        position: &Position,
        first: Color,
        marked: Bitboard,
        effort: Effort,
    ) -> Option<Solution> {
        let fight = Fight::of_problem(self, (position, first), marked)?;
        Some(Solution { owner: fight.owner, reading: self.read(&fight, first, effort, &mut ()) })
    }

    /// There is none of an empty point.
    pub fn group_status(
        &self,
        position: &Position,
        stone: Point,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Option<GroupStatus> {
        let (position, owner) = (&position.without_ko(), position.color_at(stone)?);
        let fight = Fight::of_group(position, Bitboard::single(stone), &self.look(position, 1));
        let [attack, defence] =
            [!owner, owner].map(|first| self.read(&fight, first, effort.shared_by(2), watcher));
        Some(match (attack.fate, defence.fate) {
            (Fate::Lives | Fate::Seki, Fate::Lives | Fate::Seki | Fate::Ko) => GroupStatus::Alive,
            (Fate::Dies | Fate::Ko, Fate::Dies) => GroupStatus::Dead,
            _ => GroupStatus::Unsettled { kill: attack.line[0], save: defence.line[0] },
        })
    }
}
