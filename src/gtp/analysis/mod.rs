//! Live analysis in the dialects of Leela Zero and KataGo.

mod info;
mod options;
mod shortlist;

use std::time::Duration;

pub use info::info_line;
pub use options::{Dialect, Options};
pub use shortlist::shortlist;

use super::output::Output;
use super::session::Stopper;
use kosumi::engine::{Report, Watcher};

/// Sends a search's reports as `info` lines of an open reply.
pub struct Broadcaster<'a, 'out> {
    pub options: &'a Options,
    pub output: &'a mut Output<'out>,
    pub stopper: Stopper<'a>,
}

impl Watcher for Broadcaster<'_, '_> {
    fn should_stop(&mut self) -> bool {
        self.output.is_broken() || self.stopper.should_stop()
    }

    fn interval(&self) -> Option<Duration> {
        self.options.interval
    }

    fn report(&mut self, report: &Report) {
        self.output.stream(&info_line(report, None, self.options));
    }
}
