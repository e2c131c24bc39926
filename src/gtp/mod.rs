//! The Go Text Protocol: framing, the command table and analysis output.

pub mod analysis;
mod args;
mod commands;
pub mod controller;
mod dialogue;
mod failure;
mod inbox;
mod line;
pub mod models;
mod output;
pub mod parameters;
mod request;
mod session;
pub mod speed;
#[cfg(test)]
mod tests;

use std::io::{self, ErrorKind, Read, Write};

pub use dialogue::GUIDANCE;
use inbox::Inbox;
use kosumi::engine::Engine;
pub use session::Options;
use session::Session;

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
