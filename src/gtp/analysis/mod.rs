//! Live analysis in the dialects of Leela Zero and KataGo.

mod info;
mod options;
mod presentation;
mod shortlist;

use std::time::Duration;

pub use info::InfoWriter;
pub use options::{Dialect, Options};
pub use presentation::{Listed, Presentation};
pub use shortlist::shortlist;

use super::output::Output;
use super::session::Stopper;
use kosumi::engine::{Report, Watcher};

/// Sends a search's reports as `info` lines of an open reply.
pub struct Broadcaster<'a, 'out> {
    pub writer: &'a InfoWriter,
    pub output: &'a mut Output<'out>,
    pub stopper: Stopper<'a>,
}

impl Watcher for Broadcaster<'_, '_> {
    fn should_stop(&mut self) -> bool {
        self.output.is_broken() || self.stopper.should_stop()
    }

    fn interval(&self) -> Option<Duration> {
        self.writer.options.interval
    }

    fn report(&mut self, report: &Report) {
        self.output.stream(&self.writer.line(report, None));
    }
}
