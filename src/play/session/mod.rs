//! A sitting in the terminal, with its file, its engine and its review: all that the full screen
//! and the plain lines have in common.

mod keeping;
mod lesson;
mod ranking;
mod state;
#[cfg(test)]
pub mod tests;
mod words;

use std::io;
use std::time::Duration;

pub use state::Session;
pub use words::ranks;

use super::autosave::Autosave;
use super::command::Command;
use super::game_file::GameFile;
use super::thinker::{Errand, Reply, Thinker};
use kosumi::board::{Bitboard, ByColor, Point, Size};
use kosumi::engine::Settings;
use kosumi::host;
use kosumi::rules::{Game, Rules, fixed_handicap};
use kosumi::sitting::{Notice, Opponent, RankChoice, Seats, Sitting, Upshot};
use state::Lesson;

impl Session {
    /// Nothing happens until [`Self::begin`].
    pub fn new(
        game: Game,
        file: GameFile,
        seats: Seats,
        settings: Settings,
        autosave: Autosave,
    ) -> Self {
        let mut sitting = Sitting::new(game, seats);
        if let Some(assumptions) = file.assumptions(sitting.game()) {
            sitting.tell(Notice::plain(assumptions));
        }
        Self {
            sitting,
            settings,
            chosen_rules: None,
            file,
            autosave,
            autosave_failure: None,
            thinker: Thinker::start(),
            inquiry: None,
            lesson: None,
            id: host::seed(),
        }
    }

    pub fn with_chosen_rules(self, chosen_rules: Option<Rules>) -> Self {
        Self { chosen_rules, ..self }
    }

    /// Sets the engine to whatever the position calls for.
    pub fn begin(&mut self) {
        self.inquiry = None;
        let has_computer = self.sitting.seats().opponent == Opponent::Computer;
        if let Some(question) = self.sitting.next_question() {
            self.send(Errand::Ask(question));
        } else if self.settings.ponder && has_computer && !self.sitting.is_over() {
            self.send(Errand::Ponder);
        }
    }

    /// The one on the board, which in a review is an earlier part of it.
    pub fn game(&self) -> &Game {
        self.lesson.as_ref().map_or(self.sitting.game(), |lesson| &lesson.game)
    }

    /// The errand whose reply is awaited.
    pub fn pending(&self) -> Option<Errand> {
        self.inquiry.as_ref().map(|inquiry| inquiry.errand).filter(|&sent| sent != Errand::Ponder)
    }

    pub fn hinted(&self) -> Option<Point> {
        self.lesson.as_ref().map_or(self.sitting.hinted(), Lesson::better_point)
    }

    pub fn dead(&self) -> Bitboard {
        if self.is_reviewing() { Bitboard::none() } else { self.sitting.dead() }
    }

    pub fn territory(&self) -> ByColor<Bitboard> {
        if self.is_reviewing() { ByColor::default() } else { self.sitting.territory() }
    }

    /// Carries out a command with no questions asked. Help and quitting are the front end's.
    pub fn obey(&mut self, command: Command) {
        let seats = self.sitting.seats();
        let computer = Seats { opponent: Opponent::Computer, ..seats };
        let was_reviewing = self.is_reviewing();
        if !matches!(command, Command::Review | Command::Back) {
            self.end_review();
        }
        match command {
            // A click on an earlier position is not meant as a move.
            Command::Play(_) if was_reviewing => {}
            Command::Play(mv) => self.act(|it| it.play(mv)),
            Command::Hint => self.act(Sitting::hint),
            Command::Undo => self.act(Sitting::undo),
            Command::Resign => self.act(Sitting::resign),
            Command::New(size) => self.new_game(size),
            Command::Save(file) => self.save(&file.unwrap_or_else(|| self.suggested_file()), false),
            Command::Overwrite(file) => self.save(&file, true),
            Command::Opponent(opponent) => self.act(|it| it.reseat(Seats { opponent, ..seats })),
            Command::Level(level) => {
                let seats = Seats { level, rank: None, follows_results: false, ..computer };
                self.act(|it| it.reseat(seats));
            }
            Command::Rank(Some(choice)) => self.set_rank(choice),
            Command::Rank(None) => self.sitting.tell(Notice::plain(words::ranks())),
            Command::Rules(rules) => {
                self.chosen_rules = Some(rules);
                self.act(|it| it.set_rules(rules));
            }
            Command::PlayOn => self.act(Sitting::play_on),
            Command::Review => self.review(),
            Command::Back => self.review_back(),
            Command::Color(person) => self.act(|it| it.reseat(Seats { person, ..computer })),
            Command::Resume => self.resume_newest(),
            Command::Done | Command::Help | Command::Quit => {}
        }
    }

    /// Starts again with the same komi and, as far as the board has room, handicap. Rules that
    /// were only the default follow the size.
    fn new_game(&mut self, size: Option<Size>) {
        let (old, seats) = (self.sitting.game(), self.sitting.seats());
        let size = size.unwrap_or(old.size());
        let unusual = Some(old.rules()).filter(|&it| it != Rules::default_for(old.size()));
        let rules = unusual.or(self.chosen_rules).unwrap_or(Rules::default_for(size));
        let mut game = Game::new(size, old.komi(), rules);
        let mut handicaps = (2..=old.handicap()).rev();
        if let Some(points) = handicaps.find_map(|stones| fixed_handicap(size, stones).ok()) {
            game.place_handicap(&points).expect("fixed points suit an empty board");
        }
        self.autosave.discard();
        (self.sitting, self.file) = (Sitting::new(game, seats), GameFile::default());
        self.id = host::seed();
        if seats.follows_results && seats.opponent == Opponent::Computer {
            self.set_rank(RankChoice::Auto);
        }
        self.changed();
    }

    /// Acts on the engine's reply if it comes within `patience`, and says whether it did.
    pub fn poll(&mut self, patience: Duration) -> io::Result<bool> {
        let Some(inquiry) = &self.inquiry else { return Ok(false) };
        let Some(reply) = inquiry.reply(patience)? else { return Ok(false) };
        self.inquiry = None;
        match reply {
            Reply::Answer(answer) => self.act(|it| it.hear(answer)),
            Reply::Review(review) => self.start_lesson(review),
            Reply::Pondered => {}
        }
        Ok(true)
    }

    /// Waits until the engine has nothing more to answer.
    pub fn settle(&mut self) -> io::Result<()> {
        while self.pending().is_some() {
            self.poll(Duration::from_secs(60))?;
        }
        Ok(())
    }

    fn act(&mut self, action: impl FnOnce(&mut Sitting) -> Upshot) {
        match action(&mut self.sitting) {
            Upshot::Told => {}
            Upshot::Ask(question) => self.send(Errand::Ask(question)),
            Upshot::Changed => self.changed(),
        }
    }

    fn send(&mut self, errand: Errand) {
        let (mut settings, seats) = (self.settings.clone(), self.sitting.seats());
        (settings.level, settings.rank) = (seats.level, seats.rank);
        self.inquiry = Some(self.thinker.send(errand, self.sitting.game().clone(), settings));
    }

    fn changed(&mut self) {
        self.note_result();
        self.keep();
        self.begin();
    }
}
