//! The Go Text Protocol: framing, the command table and analysis output.

mod analysis;
mod args;
mod commands;
pub mod controller;
mod failure;
#[cfg(fuzzing)]
pub mod fuzzing;
mod inbox;
mod line;
mod output;
mod request;
mod session;
#[cfg(test)]
mod tests;

use std::io::{self, ErrorKind, Read, Write};

use inbox::Inbox;
use kosumi::engine::Engine;
use kosumi::rules::Rules;
use session::Session;

#[derive(Default)]
pub struct Options {
    /// The rules that a flag or a command asked for, which outrank those of a loaded file.
    pub chosen_rules: Option<Rules>,
    /// In place of our own.
    pub name: Option<String>,
    /// Whether `play` accepts a repetition or the suicide of a group.
    pub is_lenient: bool,
}

/// Answers the commands in `input` until `quit`, the end of the input or a closed `output`.
pub fn serve(
    engine: Engine,
    options: Options,
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
) -> io::Result<()> {
    match Session::new(engine, options, Inbox::fed_by(input)?, output).run() {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
