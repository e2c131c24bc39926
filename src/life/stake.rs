//! What a problem is about: what differs between its solution and the opponent's moving first.

use super::fight::Fight;
use super::ownership::Ownership;
use crate::board::{Bitboard, Color};

/// A chain is at stake if its ownership moves by this much, of the 2 between life and death.
const SWING: f32 = 0.7;
/// Fewer stones than this inside a group's eye space are a sacrifice, not its rival in a race.
const SMALLEST_RIVAL: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stake {
    /// One group's eyes.
    Life,
    /// Stones of both sides, of which only one can live.
    Race,
    /// Enemy stones.
    Capture,
    /// Own stones that are joined to safe ones.
    Connection,
    /// Own stones that are saved in another way.
    Rescue,
    /// No stones.
    Points,
}

/// Where a line ends.
pub struct Ending {
    pub ownership: Ownership,
    /// The first player's stones, and the points that are safely theirs.
    pub held: Bitboard,
}

/// The stones whose fate the first move changes.
#[derive(Clone, Copy, Default)]
pub struct Swing {
    pub captured: Bitboard,
    pub saved: Bitboard,
    /// Whether all that are saved reach stones that were never in danger.
    is_connected: bool,
}

impl Swing {
    pub fn between(fight: &Fight, first: Color, solved: &Ending, missed: &Ending) -> Self {
        let (board, mut swing) = (&fight.frame.position, Self::default());
        let mut safe = Bitboard::none();
        for (color, chain) in board.chains().filter(|(_, it)| (*it & fight.field).any()) {
            let [with, without] = [solved, missed].map(|it| it.ownership.of(first, chain));
            if with - without > SWING {
                *(if color == first { &mut swing.saved } else { &mut swing.captured }) |= chain;
            } else if color == first && without > SWING {
                safe |= chain;
            }
        }
        swing.is_connected = !(swing.saved - safe.flood(solved.held)).any();
        swing
    }

    pub fn stones(self) -> Bitboard {
        self.captured | self.saved
    }

    /// For a fight that is about its group's life: whether that hangs on a race.
    pub fn is_a_race(self, fight: &Fight) -> bool {
        let (board, group) = (&fight.frame.position, fight.group());
        let others = board.stones(fight.owner) - self.stones() - group;
        (self.stones() & board.stones(!fight.owner)).components().any(|rival| {
            let beside = rival.neighbours();
            rival.count() >= SMALLEST_RIVAL && (beside & group).any() && (beside & others).any()
        })
    }

    /// For any other fight.
    pub fn stake(self) -> Stake {
        let (captured, saved) = (self.captured.count(), self.saved.count());
        let is_a_race = captured.min(saved) >= SMALLEST_RIVAL
            && (self.captured.neighbours() & self.saved).any();
        match (captured, saved) {
            (0, 0) => Stake::Points,
            _ if is_a_race => Stake::Race,
            _ if captured >= saved => Stake::Capture,
            _ if self.is_connected => Stake::Connection,
            _ => Stake::Rescue,
        }
    }
}
