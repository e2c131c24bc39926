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

use std::io::{self, ErrorKind, Read, Write};

use crate::engine::Engine;
use inbox::Inbox;
use session::Session;

/// Answers the commands in `input` until `quit`, the end of the input or a closed `output`.
/// Unless `rules_chosen` is set, a game loaded from a file brings its own rules.
pub fn serve(
    engine: Engine,
    rules_chosen: bool,
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
) -> io::Result<()> {
    match Session::new(engine, rules_chosen, Inbox::fed_by(input)?, output).run() {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
