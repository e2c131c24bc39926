//! Acting on what the engine answers.

use super::notice::Notice;
use super::question::Answer;
use super::state::{End, Sitting, Upshot};
use crate::board::{Bitboard, Move};
use crate::engine::Action;
use crate::rules::Status;
use crate::tactics::effect;

impl Sitting {
    /// The game must not have changed since the question.
    pub fn hear(&mut self, answer: Answer) -> Upshot {
        let color = self.game.to_move();
        match answer {
            Answer::Turn(Action::Play(mv)) => {
                self.notices.retain(|notice| !notice.is_warning);
                if self.play_move(mv) { self.changed() } else { Upshot::Told }
            }
            Answer::Turn(Action::Resign) => {
                self.end = Some(End::Resigned(color));
                self.notices.clear();
                self.changed()
            }
            Answer::Hint(action) => {
                self.hint = if let Action::Play(mv) = action { mv.point() } else { None };
                let does = self.hint.and_then(|point| effect(self.game.position(), color, point));
                self.tell(Notice::hint(self.hint, does));
                Upshot::Told
            }
            Answer::BeforePass(status) => self.pass_or_warn(status),
            Answer::Count(status, as_seen) => self.count_out(status, as_seen),
        }
    }

    fn pass_or_warn(&mut self, status: Status) -> Upshot {
        let color = self.game.to_move();
        let dead = status.dead & self.game.position().stones(!color);
        if !(dead - self.warned).any() {
            return self.play_as_person(Move::Pass);
        }
        self.warned |= dead;
        self.warning = dead;
        self.tell(Notice::dead_stones(!color, dead));
        Upshot::Told
    }

    fn count_out(&mut self, status: Status, as_seen: Status) -> Upshot {
        self.end = Some(End::Counted(status));
        let winner = self.score().winner();
        let is_turned = self.game.score(as_seen).winner() != winner;
        let of_winner = winner.map_or(as_seen.dead, |it| self.game.position().stones(it));
        self.turned_by = if is_turned { as_seen.dead & of_winner } else { Bitboard::none() };
        self.notices.clear();
        self.changed()
    }
}
