//! What every command has: its exit status, Ctrl-C, stdout and stderr.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::report::printable;

/// What a command returns. An error is printed on stderr, and the status is then [`FAILED`].
pub type Exit = Result<ExitCode, Box<dyn Error>>;

/// The status after an error.
pub const FAILED: u8 = 2;
/// The status that shells give a program ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Set once the user has asked the program to stop.
pub type Interrupt = Arc<AtomicBool>;

/// Turns Ctrl-C and its kin into a flag, so that work can be saved and child engines ended.
pub fn watch_interrupts() -> io::Result<Interrupt> {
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

/// Writes to stdout. It breaks if the reader has left, as `head` does, which is no error.
pub fn print(text: &str) -> io::Result<ControlFlow<()>> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        Err(error) => {
            Err(io::Error::new(error.kind(), format!("cannot print the report: {error}")))
        }
    }
}

/// Whether the reader of stdout has left, where the system can say so without a write.
pub fn is_stdout_closed() -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
        poll(&mut watched, Some(&Timespec::default())).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    }
    #[cfg(not(unix))]
    false
}

/// Writes one line to stderr.
pub fn note(text: impl Display) {
    // There is nowhere to report a closed stderr, and it must not end the work.
    let _ = writeln!(io::stderr(), "{}", printable::line(text));
}

pub fn complain(error: impl Display) {
    note(format_args!("kosumi: {error}"));
}

/// It is drawn on stderr, if that is a terminal, until it is dropped.
pub fn progress_bar(template: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is a literal");
    let bar = ProgressBar::new(length as u64).with_style(style);
    bar.tick();
    bar.with_finish(ProgressFinish::AndClear)
}
