//! What lasts from one command to the next.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::inbox::Inbox;
use super::output::Output;
use super::parameters::{Choices, Parameters};
use kosumi::board::{Color, Move, Size};
use kosumi::clock::Clock;
use kosumi::engine::{Engine, Watcher};
use kosumi::rules::{Game, Rules, Status, Turn};
use kosumi::sgf::Original;

#[derive(Default)]
pub struct Options {
    /// The rules that a flag or a command asked for, which outrank those of a loaded file.
    pub chosen_rules: Option<Rules>,
    /// The rules when nothing names any, if they are not to follow the board's size.
    pub default_rules: Option<Rules>,
    /// It outranks the `komi` command and a loaded file.
    pub forced_komi: Option<f64>,
    /// In place of our own.
    pub name: Option<String>,
    pub version: Option<String>,
    /// Whether it was started in KataGo's place, and follows KataGo where the two differ.
    pub stands_in: bool,
    /// Whether `play` accepts a repetition or the suicide of a group.
    pub is_lenient: bool,
    /// Whether a person types the commands, who may not know GTP.
    pub is_at_terminal: bool,
    pub parameters: Parameters,
    pub choices: Choices,
}

impl Options {
    pub fn new_game(&self, size: Size, komi: f64) -> Game {
        let rules = self.chosen_rules.or(self.default_rules);
        Game::new(size, komi, rules.unwrap_or(Rules::default_for(size)))
    }
}

/// All that a command can see and change.
pub struct Session<'a> {
    pub engine: Engine,
    pub inbox: Arc<Inbox>,
    pub output: Output<'a>,
    pub options: Options,
    /// The record that the game goes on from.
    pub original: Option<Original>,
    /// The file that it was read from, if that was not SGF.
    pub converted_file: Option<PathBuf>,
    /// For an even game whose record gives none. A handicap game's would not do.
    pub even_komi: f64,
    /// The engine's own latest move. It ponders for as long as that is the game's last.
    pub ponder_after: Option<Turn>,
    /// A move that the engine named and did not play. It is its own if the client plays it next.
    pub offered: Option<(Color, Move)>,
    /// A player who was given the move out of turn, for as long as this turn is the game's last.
    given_move: Option<(Turn, Color)>,
    pub has_quit: bool,
}

impl<'a> Session<'a> {
    pub fn new(
        engine: Engine,
        options: Options,
        inbox: Arc<Inbox>,
        output: &'a mut dyn Write,
    ) -> Self {
        Self {
            options,
            original: None,
            converted_file: None,
            even_komi: engine.game.komi(),
            engine,
            inbox,
            output: Output::new(output),
            ponder_after: None,
            offered: None,
            given_move: None,
            has_quit: false,
        }
    }

    /// Replaces the game and fills the clocks.
    pub fn start_game(&mut self, game: Game) {
        if self.options.stands_in {
            // KataGo's rules last until something replaces them.
            self.options.default_rules = Some(game.rules());
        }
        (self.engine.game, self.offered) = (game, None);
        self.engine.clocks.0.iter_mut().for_each(Clock::refill);
        (self.ponder_after, self.given_move, self.original) = (None, None, None);
    }

    /// Gives `color` the move, and keeps the moves so far.
    pub fn set_to_move(&mut self, color: Color) {
        let game = &mut self.engine.game;
        match game.turns().last() {
            Some(last) => self.given_move = Some((*last, color)),
            None => game.set_up(*game.position(), color),
        }
    }

    pub fn to_move(&self) -> Color {
        match &self.given_move {
            Some((turn, color)) if self.engine.game.turns().last() == Some(turn) => *color,
            _ => self.engine.game.to_move(),
        }
    }

    /// The colour that a command named, or else the side to move.
    pub fn or_to_move(&self, color: Option<Color>) -> Color {
        color.unwrap_or_else(|| self.to_move())
    }

    /// Readies the settings for a search with `color` to move.
    pub fn prepare(&mut self, color: Color) {
        self.options.choices.prepare(&mut self.engine.settings, color, false);
    }

    pub fn final_status(&mut self) -> Status {
        // KataGo counts every stone as alive only once such a game has been played out.
        if self.options.stands_in && !self.engine.game.is_over() {
            return self.engine.life_and_death(&mut Until::Interrupt.on(&self.inbox));
        }
        self.engine.final_status(&mut Until::Interrupt.on(&self.inbox))
    }

    pub fn ponder(&mut self) {
        let game = &self.engine.game;
        if game.turns().last() != self.ponder_after.as_ref() || game.is_over() {
            self.ponder_after = None;
        }
        if self.ponder_after.is_some() && !self.inbox.has_news() {
            self.engine.ponder(&mut Until::AnyInput.on(&self.inbox));
        }
    }
}

/// What stops a search early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    AnyInput,
    /// The same, but not the end of the input.
    AnyLine,
    Interrupt,
}

impl Until {
    pub fn on(self, inbox: &Inbox) -> Stopper<'_> {
        Stopper { until: self, inbox, has_stopped: false }
    }
}

/// Stops a search and reports nothing.
pub struct Stopper<'a> {
    until: Until,
    inbox: &'a Inbox,
    has_stopped: bool,
}

impl Stopper<'_> {
    /// Whether the client has lost interest in the result.
    pub fn has_cancelled(&self) -> bool {
        self.has_stopped && self.until == Until::AnyLine
    }
}

impl Watcher for Stopper<'_> {
    fn should_stop(&mut self) -> bool {
        self.has_stopped = match self.until {
            Until::AnyInput => self.inbox.has_news(),
            Until::AnyLine => self.inbox.has_line(),
            Until::Interrupt => self.inbox.is_interrupted(),
        };
        self.has_stopped
    }
}
