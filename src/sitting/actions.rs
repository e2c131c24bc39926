//! What a person can do.

use super::notice::Notice;
use super::question::Question;
use super::seats::{Opponent, Seats};
use super::state::{End, Sitting, Upshot};
use crate::board::{Bitboard, Move};
use crate::rules::{Rules, Status};

impl Sitting {
    /// Plays for the person to move. After the count, a point marks its chain dead or alive.
    pub fn play(&mut self, mv: Move) -> Upshot {
        if let (Some(End::Counted(status)), Move::Place(point)) = (self.end, mv)
            && self.game.rules().removes_dead
            && let Some(color) = self.game.color_at(point)
        {
            let chain = Bitboard::single(point).flood(self.game.position().stones(color));
            return self.dispute(status, chain);
        }
        if !self.awaits_person() {
            return self.refuse_turn();
        }
        let dead_stones_count = !self.game.rules().removes_dead;
        if mv == Move::Pass && dead_stones_count && !self.warning.any() {
            self.notices.clear();
            return Upshot::Ask(Question::BeforePass);
        }
        self.play_as_person(mv)
    }

    pub fn hint(&mut self) -> Upshot {
        if !self.awaits_person() {
            return self.refuse_turn();
        }
        self.notices.clear();
        Upshot::Ask(Question::Hint)
    }

    /// Takes back a resignation, a friend's move, or the person's move with the answer to it.
    pub fn undo(&mut self) -> Upshot {
        if matches!(self.end, Some(End::Resigned(color)) if !self.seats.is_computer(color)) {
            self.end = None;
            self.tell(Notice::plain("The resignation is taken back."));
            return self.changed_by_person();
        }
        let turns = self.game.turns();
        let Some(keep) = turns.iter().rposition(|turn| !self.seats.is_computer(turn.color)) else {
            return self.refuse("There is no move to take back.");
        };
        let moves: Vec<_> = turns[keep..].iter().map(|turn| turn.mv.to_string()).collect();
        for _ in &moves {
            self.game.undo();
        }
        self.end = None;
        self.tell(Notice::plain(format!("Took back {}.", moves.join(" and "))));
        self.changed_by_person()
    }

    /// Takes back both passes, or only the person's if that came last.
    pub fn play_on(&mut self) -> Upshot {
        if !self.can_play_on() {
            return self.refuse("Only a game that two passes have ended can go on.");
        }
        self.game.undo();
        if self.seats.opponent == Opponent::Friend || self.seats.is_computer(self.game.to_move()) {
            self.game.undo();
        }
        let dead = self.turned_by;
        self.end = None;
        self.tell(Notice::plain(if dead.any() {
            "Play on, and capture the marked stones."
        } else {
            "The game goes on."
        }));
        let upshot = self.changed_by_person();
        self.warning = dead;
        upshot
    }

    /// The moves so far stand, and a game that was counted is counted again.
    pub fn set_rules(&mut self, rules: Rules) -> Upshot {
        self.game.set_rules(rules);
        self.end.take_if(|end| matches!(end, End::Counted(_)));
        self.tell(Notice::plain(format!("The game is now {}.", self.terms())));
        self.changed_by_person()
    }

    pub fn resign(&mut self) -> Upshot {
        if self.is_over() {
            return self.refuse_turn();
        }
        self.end = Some(End::Resigned(self.resigner()));
        self.notices.clear();
        self.changed_by_person()
    }

    /// Changes the players. The game goes on from where it is.
    pub fn reseat(&mut self, seats: Seats) -> Upshot {
        if seats == self.seats {
            return Upshot::Told;
        }
        // A result stays that of the players who reached it.
        (self.seats, self.is_rated) = (seats, self.end.is_none());
        self.tell(Notice::plain(self.pairing()));
        self.changed()
    }

    fn refuse(&mut self, why: &str) -> Upshot {
        self.tell(Notice::warning(why));
        Upshot::Told
    }

    fn refuse_turn(&mut self) -> Upshot {
        self.refuse(if self.is_over() {
            "The game is over. Undo, or start a new game."
        } else {
            "It is the computer's turn."
        })
    }

    fn dispute(&mut self, Status { dead, seki, claimed }: Status, chain: Bitboard) -> Upshot {
        let dead = if (dead & chain).any() { dead - chain } else { dead | chain };
        self.end = Some(End::Counted(Status { dead, seki: seki - chain, claimed }));
        self.notices.clear();
        self.changed_by_person()
    }

    pub(super) fn play_as_person(&mut self, mv: Move) -> Upshot {
        self.notices.clear();
        if self.play_move(mv) { self.changed_by_person() } else { Upshot::Told }
    }

    pub(super) fn play_move(&mut self, mv: Move) -> bool {
        let color = self.game.to_move();
        let before = self.game.captures(color);
        let played = self.game.play(color, mv);
        self.notices.push(match played {
            Ok(()) => self.describe_move(color, mv, self.game.captures(color) - before),
            Err(reason) => Notice::warning(format!("Illegal move: {reason}.")),
        });
        played.is_ok()
    }

    fn changed_by_person(&mut self) -> Upshot {
        self.is_touched = true;
        self.changed()
    }

    pub(super) fn changed(&mut self) -> Upshot {
        (self.hint, self.warning) = (None, Bitboard::none());
        if !self.can_play_on() {
            self.turned_by = Bitboard::none();
        }
        self.is_rated |= self.end.is_none();
        Upshot::Changed
    }
}
