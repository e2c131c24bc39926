//! The loop that takes a line, runs its command and replies.

use std::io;

use super::args::Args;
use super::commands;
use super::failure::{Failure, shortened};
use super::line::Line;
use super::output::Reply;
use super::request::Request;
use super::session::Session;

/// For a person who started the engine by hand.
pub const GUIDANCE: &str = "\
kosumi is waiting for GTP commands from a Go program: list_commands names them, and quit leaves.
To use it yourself, run one of these in your shell:
  kosumi play               a game in this terminal
  kosumi review game.sgf    the mistakes of a game
  kosumi solve problem.sgf  the answer to a life-and-death problem";
const FAREWELL: &str = "Goodbye. Next, try kosumi play, kosumi review FILE or kosumi solve FILE.";

impl Session<'_> {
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
        let reply = words.and_then(|words| {
            log::info!("received: {}", shortened(format!("{id} {}", words.text()).trim(), 1000));
            self.obey(words)
        });
        self.output.finish(reply)
    }

    fn obey(&mut self, mut words: Args) -> Reply {
        let name = words.word().unwrap_or_default();
        // A bare `play` is meant for the shell.
        let is_meant = !(self.options.is_at_terminal && name == "play" && words.is_empty());
        match commands::find(name, self.options.stands_in).filter(|_| is_meant) {
            Some(command) => (command.run)(self, words),
            None if self.options.is_at_terminal => self.guide(&name.to_lowercase()),
            None => Err(Failure::UnknownCommand),
        }
    }

    fn guide(&mut self, word: &str) -> Reply {
        match word.trim_start_matches(['-', ':', '/', '\\']).trim_end_matches("()") {
            "help" | "h" | "?" | "play" => Ok(GUIDANCE.into()),
            "exit" | "quit" | "q" | "bye" => {
                self.has_quit = true;
                Ok(FAREWELL.into())
            }
            _ => Err(Failure::UnknownToPerson(GUIDANCE)),
        }
    }
}
