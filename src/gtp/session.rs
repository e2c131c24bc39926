//! The loop that takes a line, runs its command and replies.

use std::io::{self, Write};
use std::sync::Arc;

use super::failure::{Failure, shortened};
use super::inbox::Inbox;
use super::line::Line;
use super::output::Output;
use super::request::Request;
use super::{Options, commands};
use kosumi::board::Color;
use kosumi::clock::Clock;
use kosumi::engine::{Engine, Watcher};
use kosumi::rules::{Game, Status, Turn};

/// All that a command can see and change.
pub struct Session<'a> {
    pub engine: Engine,
    pub inbox: Arc<Inbox>,
    pub output: Output<'a>,
    pub options: Options,
    /// The engine's own latest move. It ponders for as long as that is the game's last.
    pub ponder_after: Option<Turn>,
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
            engine,
            inbox,
            output: Output::new(output),
            ponder_after: None,
            given_move: None,
            has_quit: false,
        }
    }

    pub fn run(mut self) -> io::Result<()> {
        while !self.has_quit {
            self.ponder();
            let Some(line) = self.inbox.pop() else { break };
            self.answer(&line)?;
        }
        Ok(())
    }

    pub fn answer(&mut self, line: &Line) -> io::Result<()> {
        let Some(Request { id, words }) = Request::read(line) else { return Ok(()) };
        self.output.begin(id);
        let reply = words.and_then(|mut words| {
            log::info!("received: {}", shortened(format!("{id} {}", words.text()).trim(), 1000));
            let command = words.word().and_then(commands::find).ok_or(Failure::UnknownCommand)?;
            (command.run)(self, words)
        });
        self.output.finish(reply)
    }

    /// Replaces the game and fills the clocks.
    pub fn start_game(&mut self, game: Game) {
        self.engine.game = game;
        self.engine.clocks.0.iter_mut().for_each(Clock::refill);
        (self.ponder_after, self.given_move) = (None, None);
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

    pub fn final_status(&mut self) -> Status {
        self.engine.final_status(&mut Until::Interrupt.on(&self.inbox))
    }

    fn ponder(&mut self) {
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
#[derive(Clone, Copy)]
pub enum Until {
    AnyInput,
    Interrupt,
}

impl Until {
    pub fn on(self, inbox: &Inbox) -> Stopper<'_> {
        Stopper { until: self, inbox }
    }
}

/// Stops a search and reports nothing.
pub struct Stopper<'a> {
    until: Until,
    inbox: &'a Inbox,
}

impl Watcher for Stopper<'_> {
    fn should_stop(&mut self) -> bool {
        match self.until {
            Until::AnyInput => self.inbox.has_news(),
            Until::Interrupt => self.inbox.is_interrupted(),
        }
    }
}
