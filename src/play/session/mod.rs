//! One sitting at the board: all that the full screen and the plain lines have in common.

mod keeping;
mod lesson;
mod notice;
mod ranking;
mod state;
#[cfg(test)]
pub mod tests;
mod words;

use std::io;
use std::time::Duration;

pub use notice::Notice;
pub use state::Session;
pub use words::{level_name, ranks, strength};

use super::autosave::Autosave;
use super::command::Command;
use super::game_file::GameFile;
use super::seats::{Opponent, RankChoice, Seats};
use super::thinker::{Answer, Question, Thinker};
use kosumi::board::{Bitboard, ByColor, Color, Move, Point, Size};
use kosumi::engine::{Action, Settings};
use kosumi::rules::{Game, Rules, Score, Status, fixed_handicap};
use kosumi::tactics::effect;
use state::{End, Lesson};

impl Session {
    /// Nothing happens until [`Self::begin`].
    pub fn new(
        game: Game,
        file: GameFile,
        seats: Seats,
        settings: Settings,
        autosave: Autosave,
    ) -> Self {
        Self {
            notices: file.assumptions(&game).map(Notice::plain).into_iter().collect(),
            game,
            seats,
            settings,
            chosen_rules: None,
            end: None,
            file,
            autosave,
            touched: false,
            autosave_failure: None,
            thinker: Thinker::start(),
            inquiry: None,
            hint: None,
            warning: Bitboard::none(),
            warned: Bitboard::none(),
            turned_by: Bitboard::none(),
            lesson: None,
            id: kosumi::host::seed() as u32,
            is_rated: true,
            next_rank: None,
        }
    }

    pub fn with_chosen_rules(self, chosen_rules: Option<Rules>) -> Self {
        Self { chosen_rules, ..self }
    }

    /// Sets the engine to whatever the position calls for.
    pub fn begin(&mut self) {
        self.inquiry = None;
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

    /// The one on the board, which in a review is an earlier part of it.
    pub fn game(&self) -> &Game {
        self.lesson.as_ref().map_or(&self.game, |lesson| &lesson.game)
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
        self.inquiry
            .as_ref()
            .map(|inquiry| inquiry.question)
            .filter(|&asked| asked != Question::Ponder)
    }

    pub fn hinted(&self) -> Option<Point> {
        self.lesson.as_ref().map_or(self.hint, Lesson::better_point)
    }

    /// The stones to mark as dead: those taken off at the end, or those of a warning.
    pub fn dead(&self) -> Bitboard {
        match self.end {
            _ if self.is_reviewing() => Bitboard::none(),
            Some(End::Counted(status)) => status.dead | self.turned_by,
            _ => self.warning,
        }
    }

    /// The empty points and dead stones that each side is given, once the game is counted.
    pub fn territory(&self) -> ByColor<Bitboard> {
        let Some(End::Counted(status)) = self.end.filter(|_| !self.is_reviewing()) else {
            return ByColor::default();
        };
        ByColor::from_fn(|color| self.game.territory(color, status))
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
        let was_reviewing = self.is_reviewing();
        if !matches!(command, Command::Review | Command::Back) {
            self.end_review();
        }
        match command {
            // A click on an earlier position is not meant as a move.
            Command::Play(_) if was_reviewing => {}
            Command::Play(mv) => self.play(mv),
            Command::Hint => self.hint(),
            Command::Undo => self.undo(),
            Command::Resign => self.resign(),
            Command::New(size) => self.new_game(size),
            Command::Save(file) => self.save(&file.unwrap_or_else(|| self.suggested_file()), false),
            Command::Overwrite(file) => self.save(&file, true),
            Command::Opponent(opponent) => self.reseat(Seats { opponent, ..self.seats }),
            Command::Level(level) => {
                self.reseat(Seats { level, rank: None, follows_results: false, ..computer })
            }
            Command::Rank(Some(choice)) => self.set_rank(choice),
            Command::Rank(None) => self.tell(Notice::plain(words::ranks())),
            Command::Rules(rules) => self.set_rules(rules),
            Command::PlayOn => self.play_on(),
            Command::Review => self.review(),
            Command::Back => self.review_back(),
            Command::Color(person) => self.reseat(Seats { person, ..computer }),
            Command::Resume => self.resume_newest(),
            Command::Done | Command::Help | Command::Quit => {}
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

    pub fn can_play_on(&self) -> bool {
        matches!(self.end, Some(End::Counted(_)))
    }

    /// Takes back both passes, or only the person's if that came last.
    fn play_on(&mut self) {
        if !self.can_play_on() {
            return self.tell(Notice::warning("Only a game that two passes have ended can go on."));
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
        self.changed_by_person();
        self.warning = dead;
    }

    /// The moves so far stand, and a game that was counted is counted again.
    fn set_rules(&mut self, rules: Rules) {
        self.game.set_rules(rules);
        self.chosen_rules = Some(rules);
        self.end.take_if(|end| matches!(end, End::Counted(_)));
        self.tell(Notice::plain(format!("The game is now {}.", self.terms())));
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

    /// Starts again with the same komi and, as far as the board has room, handicap. Rules that
    /// were only the default follow the size.
    fn new_game(&mut self, size: Option<Size>) {
        let size = size.unwrap_or(self.game.size());
        let unusual =
            Some(self.game.rules()).filter(|&it| it != Rules::default_for(self.game.size()));
        let rules = unusual.or(self.chosen_rules).unwrap_or(Rules::default_for(size));
        let mut game = Game::new(size, self.game.komi(), rules);
        let mut handicaps = (2..=self.game.handicap()).rev();
        if let Some(points) = handicaps.find_map(|stones| fixed_handicap(size, stones).ok()) {
            game.place_handicap(&points).expect("fixed points suit an empty board");
        }
        self.autosave.discard();
        (self.game, self.file, self.end) = (game, GameFile::default(), None);
        (self.touched, self.warned, self.id) =
            (false, Bitboard::none(), kosumi::host::seed() as u32);
        self.notices.clear();
        if self.seats.follows_results && self.seats.opponent == Opponent::Computer {
            self.set_rank(RankChoice::Auto);
        }
        self.changed();
    }

    /// Changes the players. The game goes on from where it is.
    fn reseat(&mut self, seats: Seats) {
        if seats != self.seats {
            // A result stays that of the players who reached it.
            (self.seats, self.is_rated) = (seats, self.end.is_none());
            self.tell(Notice::plain(self.pairing()));
            self.changed();
        }
    }

    /// Acts on the engine's answer if it comes within `patience`, and says whether it did.
    pub fn poll(&mut self, patience: Duration) -> io::Result<bool> {
        let Some(inquiry) = &self.inquiry else { return Ok(false) };
        let Some(answer) = inquiry.answer(patience)? else { return Ok(false) };
        self.inquiry = None;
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
                let does = self.hint.and_then(|point| effect(self.game.position(), color, point));
                self.tell(Notice::hint(self.hint, does));
            }
            Answer::BeforePass(status) => self.pass_or_warn(status),
            Answer::Count(status, as_seen) => {
                self.end = Some(End::Counted(status));
                let winner = self.score().winner();
                let is_turned = self.game.score(as_seen).winner() != winner;
                let of_winner = winner.map_or(as_seen.dead, |it| self.game.position().stones(it));
                self.turned_by =
                    if is_turned { as_seen.dead & of_winner } else { Bitboard::none() };
                self.notices.clear();
                self.changed();
            }
            Answer::Review(review) => self.start_lesson(review),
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
        (settings.level, settings.rank) = (self.seats.level, self.seats.rank);
        self.inquiry = Some(self.thinker.ask(question, self.game.clone(), settings));
    }

    fn changed_by_person(&mut self) {
        self.touched = true;
        self.changed();
    }

    fn changed(&mut self) {
        (self.hint, self.warning) = (None, Bitboard::none());
        if !self.can_play_on() {
            self.turned_by = Bitboard::none();
        }
        self.is_rated |= self.end.is_none();
        self.note_result();
        self.keep();
        self.begin();
    }
}
