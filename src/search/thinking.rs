//! All the searches for one answer, under one stop signal and one deadline.

use std::time::Duration;

use super::limits::Limits;
use super::report::{Report, Watcher};
use super::searcher::Search;
use super::task::Task;
use crate::host::Stopwatch;

/// A short search leaves time for this many like it.
const SHORT_SEARCHES: u32 = 3;

pub struct Thinking<'a> {
    /// The main search, and the pattern of the short ones.
    pub task: Task<'a>,
    search: &'a mut Search,
    signal: Signal<'a>,
    stopwatch: Stopwatch,
    deadline: Option<Duration>,
    /// The cap on the simulations of a short search.
    most_playouts: u64,
    /// What all the short searches still to come may have together.
    playouts_left: u64,
}

impl<'a> Thinking<'a> {
    pub fn new(
        search: &'a mut Search,
        task: Task<'a>,
        (deadline, most_playouts): (Option<Duration>, u64),
        watcher: &'a mut dyn Watcher,
    ) -> Self {
        let (signal, stopwatch) =
            (Signal { watcher, was_raised: false }, task.tuning.host.stopwatch());
        Self { task, search, signal, stopwatch, deadline, most_playouts, playouts_left: u64::MAX }
    }

    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    pub fn was_stopped(&self) -> bool {
        self.signal.was_raised
    }

    /// Leaves the short searches only these simulations, which the main one gives up.
    pub fn set_aside(&mut self, playouts: u64) {
        self.task.limits.playouts = self.task.limits.playouts.map(|all| all - playouts);
        self.playouts_left = playouts;
        self.most_playouts = playouts.div_ceil(SHORT_SEARCHES.into());
    }

    /// The main search, which alone is reported while it runs.
    pub fn fully(&mut self) -> Report {
        self.search.run(&self.task, self.signal.watcher)
    }

    pub fn time_for_one(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_sub(self.elapsed()) / SHORT_SEARCHES)
    }

    /// As many of the `wanted` simulations as a short search can have, at the speed of `report`.
    pub fn affordable(&self, wanted: u64, report: &Report) -> u64 {
        let in_time =
            |time: Duration| report.playouts as f64 * time.div_duration_f64(report.elapsed);
        // A short report is nearly all set-up, and says nothing of the speed.
        let time = self.time_for_one().filter(|&time| time < report.elapsed);
        wanted.min(self.most_playouts).min(time.map_or(u64::MAX, |time| in_time(time) as u64))
    }

    /// A short search on one thread, beside the kept tree. There is none once the signal has come,
    /// or the simulations are spent.
    pub fn briefly(&mut self, task: Task, playouts: u64) -> Option<Report> {
        let playouts = playouts.min(self.most_playouts).min(self.playouts_left);
        if self.signal.should_stop() || playouts == 0 {
            return None;
        }
        self.playouts_left -= playouts;
        let limits = Limits { most_time: self.time_for_one(), ..Limits::playouts(playouts) };
        let task = Task {
            limits,
            keep_tree: false,
            threads: 1,
            noise: 0.0,
            is_broad: false,
            root_evaluation_by: None,
            ..task
        };
        Some(self.search.run(&task, &mut self.signal)).filter(|_| !self.was_stopped())
    }
}

/// Passes on a watcher's wish to stop, and sends it no reports.
struct Signal<'a> {
    watcher: &'a mut dyn Watcher,
    was_raised: bool,
}

impl Watcher for Signal<'_> {
    fn should_stop(&mut self) -> bool {
        self.was_raised = self.was_raised || self.watcher.should_stop();
        self.was_raised
    }
}
