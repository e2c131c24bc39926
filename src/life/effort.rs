//! How much reading a question may take, and how much it has taken.

use std::time::Duration;

use crate::host::{Host, Stopwatch};
use crate::search::Watcher;

/// The exact solver looks at about this many positions in the time of one evaluation.
const POSITIONS_PER_EVALUATION: u64 = 1000;

/// It reads until either is spent.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub evaluations: Option<u64>,
    pub time: Option<Duration>,
}

impl Effort {
    pub fn evaluations(count: u64) -> Self {
        Self { evaluations: Some(count), time: None }
    }

    /// That of one of several readings.
    pub(super) fn shared_by(self, readings: u32) -> Self {
        Self {
            evaluations: self.evaluations.map(|count| count / u64::from(readings)),
            time: self.time.map(|time| time / readings),
        }
    }
}

/// An effort that is being spent.
pub struct Budget<'a> {
    effort: Effort,
    stopwatch: Stopwatch,
    watcher: &'a mut dyn Watcher,
    positions: u64,
    /// The share of the effort at which the present step must end.
    share: f64,
}

impl<'a> Budget<'a> {
    pub fn new(effort: Effort, host: &Host, watcher: &'a mut dyn Watcher) -> Self {
        Self { effort, stopwatch: host.stopwatch(), watcher, positions: 0, share: 1.0 }
    }

    pub fn until(&mut self, share: f32) -> &mut Self {
        self.share = share.into();
        self
    }

    pub fn spend_evaluations(&mut self, count: u64) {
        self.positions += count * POSITIONS_PER_EVALUATION;
    }

    pub fn spend_positions(&mut self, count: u64) {
        self.positions += count;
    }

    pub fn is_spent(&mut self) -> bool {
        let (Effort { evaluations, time }, share) = (self.effort, self.share);
        let spent = (self.positions / POSITIONS_PER_EVALUATION) as f64;
        evaluations.is_some_and(|most| spent >= share * most as f64)
            || time.is_some_and(|most| self.stopwatch.elapsed() >= most.mul_f64(share))
            || self.watcher.should_stop()
    }
}
