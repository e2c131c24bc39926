//! All that a session holds.

use std::io;

use crate::play::autosave::Autosave;
use crate::play::game_file::GameFile;
use crate::play::thinker::{Inquiry, Thinker};
use kosumi::board::Point;
use kosumi::engine::Settings;
use kosumi::review::Verdict;
use kosumi::rules::{Game, Rules};
use kosumi::sitting::Sitting;

pub struct Session {
    pub sitting: Sitting,
    pub(super) settings: Settings,
    /// Those that a flag or a command asked for, which last from game to game.
    pub(super) chosen_rules: Option<Rules>,
    pub(super) file: GameFile,
    pub(super) autosave: Autosave,
    pub(super) autosave_failure: Option<io::Error>,
    pub(super) thinker: Thinker,
    pub(super) inquiry: Option<Inquiry>,
    pub(super) lesson: Option<Lesson>,
    /// The game's name among the person's results.
    pub(super) id: u64,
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
