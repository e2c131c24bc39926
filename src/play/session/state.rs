//! All that a session holds.

use std::io;

use super::notice::Notice;
use crate::play::autosave::Autosave;
use crate::play::game_file::GameFile;
use crate::play::seats::Seats;
use crate::play::thinker::{Inquiry, Thinker};
use kosumi::board::{Bitboard, Color, Point};
use kosumi::engine::{Rank, Settings};
use kosumi::review::Verdict;
use kosumi::rules::{Game, Rules, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Resigned(Color),
    Counted(Status),
}

pub struct Session {
    pub(super) game: Game,
    pub(super) seats: Seats,
    pub(super) settings: Settings,
    /// Those that a flag or a command asked for, which last from game to game.
    pub(super) chosen_rules: Option<Rules>,
    pub(super) end: Option<End>,
    pub(super) file: GameFile,
    pub(super) autosave: Autosave,
    /// Whether a person has changed the game. One that was only looked at is not kept.
    pub(super) touched: bool,
    pub(super) autosave_failure: Option<io::Error>,
    pub(super) thinker: Thinker,
    pub(super) inquiry: Option<Inquiry>,
    /// What has happened since the person last acted.
    pub(super) notices: Vec<Notice>,
    pub(super) hint: Option<Point>,
    /// The dead stones of the warning that is showing.
    pub(super) warning: Bitboard,
    /// The dead stones that have had their one warning.
    pub(super) warned: Bitboard,
    /// Dead stones that were counted as alive, and so changed the winner.
    pub(super) turned_by: Bitboard,
    pub(super) lesson: Option<Lesson>,
    /// The game's name among the person's results.
    pub(super) id: u32,
    pub(super) is_rated: bool,
    pub(super) next_rank: Option<NextRank>,
}

pub struct Lesson {
    /// In the order of the game. Never empty.
    pub(super) mistakes: Vec<Verdict>,
    pub(super) place: usize,
    /// The game up to and with that mistake.
    pub(super) game: Game,
}

impl Lesson {
    pub fn better_point(&self) -> Option<Point> {
        self.mistakes[self.place].best_line[0].point()
    }
}

/// What a result has done to the opponent's rank.
pub enum NextRank {
    Moved(Rank),
    /// A handicap or an unfair komi says more about the result than the rank does.
    NotEven,
    NotKept(String),
}
