//! Questions about one group's life.

use std::time::Duration;

use super::{Engine, Settings};
use crate::board::{Bitboard, Color, Move, Point};
use crate::search::Watcher;
use crate::search::life::{Effort, Fate, Fight, Reading, Scout};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// In place of that, where a seed promises the same answer on any machine.
const USUAL_EVALUATIONS: u64 = 800;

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

impl Settings {
    /// The large network reads better than the small one on every board.
    pub(super) fn reading_network(&self) -> &crate::network::Network {
        self.network_for(crate::board::Size::MAX)
    }

    fn reading_effort(&self) -> Effort {
        match (self.playouts, self.move_time, self.seed) {
            (None, None, None) => Effort { evaluations: None, time: Some(USUAL_TIME) },
            (None, None, Some(_)) => Effort { evaluations: Some(USUAL_EVALUATIONS), time: None },
            (evaluations, time, _) => Effort { evaluations, time },
        }
    }
}

impl Engine {
    fn scout(&self) -> Scout<'_> {
        Scout {
            service: self.search.service(),
            network: self.settings.reading_network(),
            tuning: &self.settings.tuning,
        }
    }

    /// Takes the position as a problem about the `marked` stones, if any. An empty board is none.
    pub fn solve(&self, first: Color, marked: Bitboard) -> Option<Solution> {
        let scout = self.scout();
        let fight = Fight::of_problem(&scout, (self.game.position(), first), marked)?;
        let reading = scout.read(&fight, first, self.settings.reading_effort(), &mut ());
        Some(Solution { owner: fight.owner, reading })
    }

    /// There is none of an empty point.
    pub fn group_status(&self, stone: Point, watcher: &mut dyn Watcher) -> Option<GroupStatus> {
        let (position, scout) = (&self.game.position().without_ko(), self.scout());
        let (owner, effort) = (self.game.color_at(stone)?, self.settings.reading_effort());
        let fight = Fight::of_group(position, Bitboard::single(stone), &scout.look(position, 1));
        let [attack, defence] =
            [!owner, owner].map(|first| scout.read(&fight, first, effort.shared_by(2), watcher));
        Some(match (attack.fate, defence.fate) {
            (Fate::Lives | Fate::Seki, Fate::Lives | Fate::Seki | Fate::Ko) => GroupStatus::Alive,
            (Fate::Dies | Fate::Ko, Fate::Dies) => GroupStatus::Dead,
            _ => GroupStatus::Unsettled { kill: attack.line[0], save: defence.line[0] },
        })
    }
}
