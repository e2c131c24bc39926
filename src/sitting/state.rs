//! All that a sitting holds, and what can be seen of it.

use super::notice::Notice;
use super::question::Question;
use super::seats::{Opponent, Seats};
use crate::board::{Bitboard, ByColor, Color, Point};
use crate::engine::Rank;
use crate::rules::{Game, Score, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "a game has only one at a time")]
pub enum End {
    Resigned(Color),
    Counted(Status),
}

/// What is left for the front end to do after an action or an answer.
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upshot {
    /// Only to show the notices.
    Told,
    Ask(Question),
    /// To drop any question in progress, keep the game, and ask [`Sitting::next_question`].
    Changed,
}

/// What a result has done to the opponent's rank.
pub(super) enum NextRank {
    Moved(Rank),
    /// A handicap or an unfair komi says more about the result than the rank does.
    NotEven,
    NotKept(String),
}

pub struct Sitting {
    pub(super) game: Game,
    pub(super) seats: Seats,
    pub(super) end: Option<End>,
    pub(super) is_touched: bool,
    pub(super) notices: Vec<Notice>,
    pub(super) hint: Option<Point>,
    /// The dead stones of the warning that is showing.
    pub(super) warning: Bitboard,
    /// The dead stones that have had their one warning.
    pub(super) warned: Bitboard,
    /// Dead stones that were counted as alive, and so changed the winner.
    pub(super) turned_by: Bitboard,
    pub(super) is_rated: bool,
    pub(super) next_rank: Option<NextRank>,
}

impl Sitting {
    pub fn new(game: Game, seats: Seats) -> Self {
        Self {
            game,
            seats,
            end: None,
            is_touched: false,
            notices: Vec::new(),
            hint: None,
            warning: Bitboard::none(),
            warned: Bitboard::none(),
            turned_by: Bitboard::none(),
            is_rated: true,
            next_rank: None,
        }
    }

    /// One that was kept. Its result, if it has one, has been rated already.
    pub fn resumed(game: Game, seats: Seats, end: Option<End>) -> Self {
        Self { end, is_touched: true, is_rated: end.is_none(), ..Self::new(game, seats) }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn seats(&self) -> Seats {
        self.seats
    }

    pub fn end(&self) -> Option<End> {
        self.end
    }

    /// Whether a person has changed the game. One that was only looked at is not worth keeping.
    pub fn is_touched(&self) -> bool {
        self.is_touched
    }

    /// Whether a person has played in a game that is not over.
    pub fn is_in_progress(&self) -> bool {
        self.is_touched && !self.is_over() && !self.game.turns().is_empty()
    }

    pub fn is_over(&self) -> bool {
        self.end.is_some() || self.game.is_over()
    }

    /// Whether it is for a person to move.
    pub fn awaits_person(&self) -> bool {
        !self.is_over() && !self.seats.is_computer(self.game.to_move())
    }

    pub fn can_play_on(&self) -> bool {
        matches!(self.end, Some(End::Counted(_)))
    }

    /// Who would be giving up: the person, or between friends the player to move.
    pub fn resigner(&self) -> Color {
        match self.seats.opponent {
            Opponent::Computer => self.seats.person,
            Opponent::Friend => self.game.to_move(),
        }
    }

    /// Whatever the position calls for.
    pub fn next_question(&self) -> Option<Question> {
        match self.end {
            Some(_) => None,
            None if self.game.is_over() => Some(Question::Count),
            None => self.seats.is_computer(self.game.to_move()).then_some(Question::Turn),
        }
    }

    pub fn hinted(&self) -> Option<Point> {
        self.hint
    }

    /// The stones to mark as dead: those taken off at the end, or those of a warning.
    pub fn dead(&self) -> Bitboard {
        match self.end {
            Some(End::Counted(status)) => status.dead | self.turned_by,
            _ => self.warning,
        }
    }

    /// The empty points and dead stones that each side is given, once the game is counted.
    pub fn territory(&self) -> ByColor<Bitboard> {
        let Some(End::Counted(status)) = self.end else { return ByColor::default() };
        ByColor::from_fn(|color| self.game.territory(color, status))
    }

    pub fn score(&self) -> Score {
        match self.end {
            Some(End::Counted(status)) => self.game.score(status),
            _ => self.game.count(),
        }
    }

    /// What has happened since the person last acted.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// Shows `notice` in place of the earlier ones.
    pub fn tell(&mut self, notice: Notice) {
        self.notices = vec![notice];
    }

    pub fn tell_also(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    pub fn clear_notices(&mut self) {
        self.notices.clear();
    }
}
