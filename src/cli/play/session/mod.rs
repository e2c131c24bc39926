//! One sitting at the board: all that the full screen and the plain lines have in common.

mod keeping;
#[cfg(test)]
pub mod tests;
mod words;

use std::io;
use std::time::Duration;

pub use words::{Notice, level_name, name};

use super::autosave::Autosave;
use super::command::Command;
use super::record::Record;
use super::seats::{Opponent, Seats};
use super::thinker::{Answer, Question, Task, Thinker};
use crate::board::{Bitboard, ByColor, Color, Move, Point, Size};
use crate::engine::{Action, Settings};
use crate::rules::{Counting, Game, Score, Status, fixed_handicap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    Resigned(Color),
    Counted(Status),
}

pub struct Session {
    game: Game,
    seats: Seats,
    settings: Settings,
    end: Option<End>,
    record: Record,
    autosave: Autosave,
    /// Whether a person has changed the game. One that was only looked at is not kept.
    touched: bool,
    autosave_failure: Option<io::Error>,
    thinker: Thinker,
    task: Option<Task>,
    /// What has happened since the person last acted.
    notices: Vec<Notice>,
    hint: Option<Point>,
    /// The dead stones of the warning that is showing.
    warning: Bitboard,
    /// The dead stones that have had their one warning.
    warned: Bitboard,
}

impl Session {
    /// Nothing happens until [`Self::begin`].
    pub fn new(
        game: Game,
        record: Record,
        seats: Seats,
        settings: Settings,
        autosave: Autosave,
    ) -> Self {
        Self {
            game,
            seats,
            settings,
            end: None,
            record,
            autosave,
            touched: false,
            autosave_failure: None,
            thinker: Thinker::start(),
            task: None,
            notices: Vec::new(),
            hint: None,
            warning: Bitboard::none(),
            warned: Bitboard::none(),
        }
    }

    /// Sets the engine to whatever the position calls for.
    pub fn begin(&mut self) {
        self.task = None;
        if self.end.is_some() {
            return;
        }
        if self.game.is_over() {
            self.ask(Question::Count);
        } else if self.seats.is_computer(self.game.to_move()) {
            self.ask(Question::Turn);
        } else if self.settings.ponder && self.seats.opponent == Opponent::Computer {
            self.ask(Question::Ponder);
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn seats(&self) -> Seats {
        self.seats
    }

    pub fn is_over(&self) -> bool {
        self.end.is_some() || self.game.is_over()
    }

    /// Whether it is for a person to move.
    pub fn awaits_person(&self) -> bool {
        !self.is_over() && !self.seats.is_computer(self.game.to_move())
    }

    /// The question whose answer is awaited.
    pub fn pending(&self) -> Option<Question> {
        self.task.as_ref().map(|task| task.question).filter(|&asked| asked != Question::Ponder)
    }

    pub fn hinted(&self) -> Option<Point> {
        self.hint
    }

    /// The stones to mark as dead: those taken off at the end, or those of a warning.
    pub fn dead(&self) -> Bitboard {
        match self.end {
            Some(End::Counted(status)) => status.dead,
            _ => self.warning,
        }
    }

    /// The empty points and dead stones that each side is given, once the game is counted.
    pub fn territory(&self) -> ByColor<Bitboard> {
        let Some(End::Counted(status)) = self.end else { return ByColor::default() };
        let cleared = self.game.position().without(status.dead);
        let neutral = match self.game.rules().counting {
            Counting::Area => Bitboard::none(),
            Counting::Territory => cleared.liberties(status.seki).flood(cleared.empty()),
        };
        ByColor::from_fn(|color| cleared.territory(color) - neutral)
    }

    pub fn score(&self) -> Score {
        match self.end {
            Some(End::Counted(status)) => self.game.score(status),
            _ => self.game.count(),
        }
    }

    /// Carries out a command with no questions asked. Help and quitting are the front end's.
    pub fn obey(&mut self, command: Command) {
        let computer = Seats { opponent: Opponent::Computer, ..self.seats };
        match command {
            Command::Play(mv) => self.play(mv),
            Command::Hint => self.hint(),
            Command::Undo => self.undo(),
            Command::Resign => self.resign(),
            Command::New(size) => self.new_game(size),
            Command::Save(file) => self.save(&file.unwrap_or_else(|| self.suggested_file()), false),
            Command::Overwrite(file) => self.save(&file, true),
            Command::Opponent(opponent) => self.reseat(Seats { opponent, ..self.seats }),
            Command::Level(level) => self.reseat(Seats { level, ..computer }),
            Command::Color(person) => self.reseat(Seats { person, ..computer }),
            Command::Resume => self.resume_newest(),
            Command::Help | Command::Quit => {}
        }
    }

    /// Plays for the person to move. After the count, a point marks its chain dead or alive.
    fn play(&mut self, mv: Move) {
        if let (Some(End::Counted(status)), Move::Place(point)) = (self.end, mv)
            && self.game.rules().removes_dead
            && let Some(color) = self.game.color_at(point)
        {
            let chain = Bitboard::single(point).flood(self.game.position().stones(color));
            return self.dispute(status, chain);
        }
        if !self.check_turn() {
            return;
        }
        let dead_stones_count = !self.game.rules().removes_dead;
        if mv == Move::Pass && dead_stones_count && !self.warning.any() {
            self.notices.clear();
            return self.ask(Question::BeforePass);
        }
        self.play_as_person(mv);
    }

    fn hint(&mut self) {
        if self.check_turn() {
            self.notices.clear();
            self.ask(Question::Hint);
        }
    }

    /// Takes back a resignation, a friend's move, or the person's move with the answer to it.
    fn undo(&mut self) {
        if matches!(self.end, Some(End::Resigned(color)) if !self.seats.is_computer(color)) {
            self.end = None;
            self.tell(Notice::plain("The resignation is taken back."));
            return self.changed_by_person();
        }
        let turns = self.game.turns();
        let Some(keep) = turns.iter().rposition(|turn| !self.seats.is_computer(turn.color)) else {
            return self.tell(Notice::warning("There is no move to take back."));
        };
        let moves: Vec<_> = turns[keep..].iter().map(|turn| turn.mv.to_string()).collect();
        for _ in &moves {
            self.game.undo();
        }
        self.end = None;
        self.tell(Notice::plain(format!("Took back {}.", moves.join(" and "))));
        self.changed_by_person();
    }

    /// Who would be giving up: the person, or between friends the player to move.
    pub fn resigner(&self) -> Color {
        match self.seats.opponent {
            Opponent::Computer => self.seats.person,
            Opponent::Friend => self.game.to_move(),
        }
    }

    fn resign(&mut self) {
        if self.is_over() {
            return self.tell(Notice::game_over());
        }
        self.end = Some(End::Resigned(self.resigner()));
        self.notices.clear();
        self.changed_by_person();
    }

    /// Starts again with the same rules, komi and, as far as the board has room, handicap.
    fn new_game(&mut self, size: Option<Size>) {
        let size = size.unwrap_or(self.game.size());
        let mut game = Game::new(size, self.game.komi(), self.game.rules());
        let mut handicaps = (2..=self.game.handicap()).rev();
        if let Some(points) = handicaps.find_map(|stones| fixed_handicap(size, stones).ok()) {
            game.place_handicap(&points).expect("fixed points suit an empty board");
        }
        self.autosave.discard();
        (self.game, self.record, self.end) = (game, Record::default(), None);
        (self.touched, self.warned) = (false, Bitboard::none());
        self.notices.clear();
        self.changed();
    }

    /// Changes the players. The game goes on from where it is.
    fn reseat(&mut self, seats: Seats) {
        if seats != self.seats {
            self.seats = seats;
            self.tell(Notice::plain(self.pairing()));
            self.changed();
        }
    }

    /// Acts on the engine's answer if it comes within `patience`, and says whether it did.
    pub fn poll(&mut self, patience: Duration) -> io::Result<bool> {
        let Some(task) = &self.task else { return Ok(false) };
        let Some(answer) = task.answer(patience)? else { return Ok(false) };
        self.task = None;
        let color = self.game.to_move();
        match answer {
            Answer::Turn(Action::Play(mv)) => {
                self.notices.retain(|notice| !notice.is_warning);
                if self.play_move(mv) {
                    self.changed();
                }
            }
            Answer::Turn(Action::Resign) => {
                self.end = Some(End::Resigned(color));
                self.notices.clear();
                self.changed();
            }
            Answer::Hint(action) => {
                self.hint = if let Action::Play(mv) = action { mv.point() } else { None };
                self.tell(Notice::hint(self.hint));
            }
            Answer::BeforePass(status) => self.pass_or_warn(status),
            Answer::Count(status) => {
                self.end = Some(End::Counted(status));
                self.notices.clear();
                self.changed();
            }
            Answer::Pondered => {}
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

    /// Shows `notice` in place of the earlier ones.
    pub fn tell(&mut self, notice: Notice) {
        self.notices = vec![notice];
    }

    pub fn clear_notices(&mut self) {
        self.notices.clear();
    }

    fn check_turn(&mut self) -> bool {
        if self.is_over() {
            self.tell(Notice::game_over());
        } else if !self.awaits_person() {
            self.tell(Notice::warning("It is the computer's turn."));
        }
        self.awaits_person()
    }

    fn pass_or_warn(&mut self, status: Status) {
        let color = self.game.to_move();
        let dead = status.dead & self.game.position().stones(!color);
        if (dead - self.warned).any() {
            self.warned |= dead;
            self.warning = dead;
            self.tell(Notice::dead_stones(!color, dead));
        } else {
            self.play_as_person(Move::Pass);
        }
    }

    fn play_as_person(&mut self, mv: Move) {
        self.notices.clear();
        if self.play_move(mv) {
            self.changed_by_person();
        }
    }

    fn play_move(&mut self, mv: Move) -> bool {
        let color = self.game.to_move();
        let before = self.game.captures(color);
        let played = self.game.play(color, mv);
        self.notices.push(match played {
            Ok(()) => self.describe_move(color, mv, self.game.captures(color) - before),
            Err(reason) => Notice::warning(format!("Illegal move: {reason}.")),
        });
        played.is_ok()
    }

    fn dispute(&mut self, Status { dead, seki }: Status, chain: Bitboard) {
        let dead = if (dead & chain).any() { dead - chain } else { dead | chain };
        self.end = Some(End::Counted(Status { dead, seki: seki - chain }));
        self.notices.clear();
        self.changed_by_person();
    }

    fn ask(&mut self, question: Question) {
        let mut settings = self.settings.clone();
        settings.level = self.seats.level;
        self.task = Some(self.thinker.ask(question, self.game.clone(), settings));
    }

    fn changed_by_person(&mut self) {
        self.touched = true;
        self.changed();
    }

    fn changed(&mut self) {
        (self.hint, self.warning) = (None, Bitboard::none());
        self.keep();
        self.begin();
    }
}
