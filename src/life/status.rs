//! Whether one group of a game lives.

use super::effort::{Budget, Effort};
use super::facts::facts;
use super::fate::Fate;
use super::fight::Fight;
use super::reader::Reader;
use super::scout::Scout;
use crate::board::{Bitboard, Move, Point};
use crate::rules::Position;
use crate::search::Watcher;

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
    /// There is none of an empty point.
    pub fn group_status(
        &self,
        position: &Position,
        stone: Point,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Option<GroupStatus> {
        let (position, owner) = (&position.without_ko(), position.color_at(stone)?);
        if let Some(status) = self.known_status(position, stone) {
            return Some(status);
        }
        let fight = Fight::of_group(position, Bitboard::single(stone), &self.look(position, 1));
        let [attack, defence] = [!owner, owner].map(|first| {
            let budget = &mut Budget::new(effort.shared_by(2), &self.tuning.host, watcher);
            let reading = Reader::new(self, fight.clone(), first).read(None, budget);
            (reading.fate, fight.frame.outward(reading.line[0]))
        });
        Some(match (attack.0, defence.0) {
            (attacked, defended) if attacked.is_alive() && defended != Fate::Dies => {
                GroupStatus::Alive
            }
            (attacked, Fate::Dies) if !attacked.is_alive() => GroupStatus::Dead,
            _ => GroupStatus::Unsettled { kill: attack.1, save: defence.1 },
        })
    }

    /// That of a large group which eyes and liberties settle, or of stones that it circles.
    fn known_status(&self, position: &Position, stone: Point) -> Option<GroupStatus> {
        let owner = position.color_at(stone)?;
        let [attacking, defending] = [!owner, owner].map(|first| {
            let mut known = facts(position, first, &self.tuning.host);
            known.retain(|it| it.points.contains(stone));
            known.sort_by_key(|it| it.taker == owner);
            known.into_iter().next()
        });
        let (attacking, defending) = (attacking?, defending?);
        match (attacking.taker == owner, attacking.holds && defending.holds) {
            (true, true) if !attacking.exceptions.any() => Some(GroupStatus::Alive),
            (true, _) => None,
            (false, true) if !defending.exceptions.any() => Some(GroupStatus::Dead),
            (false, _) => {
                let (kill, save) = (attacking.exceptions.first()?, defending.exceptions.first()?);
                Some(GroupStatus::Unsettled { kill: kill.into(), save: save.into() })
            }
        }
    }
}
