//! Turns Ctrl-C and its kin into a flag, so that child engines can be ended before we exit.

use std::io;
use std::process::ExitCode;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::gtp::controller::Interrupt;

pub fn watch() -> io::Result<Interrupt> {
    let interrupt = Interrupt::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupt.clone())?;
    }
    // Under nohup the output is not a terminal, and a hang-up must stay ignored.
    #[cfg(unix)]
    if io::IsTerminal::is_terminal(&io::stderr()) {
        signal_hook::flag::register(signal_hook::consts::SIGHUP, interrupt.clone())?;
    }
    Ok(interrupt)
}

/// The status that shells give a program ended by Ctrl-C.
pub fn exit_code() -> ExitCode {
    ExitCode::from(130)
}
