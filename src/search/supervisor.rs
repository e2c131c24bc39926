//! The first thread's duties beside simulating: hearing the watcher, and weighing the limits.

use std::time::Duration;

use super::edges::Edges;
use super::limits::Standing;
use super::report::Watcher;
use super::run::Run;
use super::utility::for_player;
use crate::host::lock;

/// The limits are weighed at one look in this many, so that a seed repeats.
const STANDING_EVERY: u32 = 4;
/// Under a clock, also when this long has passed since they last were.
const LONGEST_UNWEIGHED: Duration = Duration::from_millis(10);

pub trait Supervisor {
    fn is_interrupted(&mut self) -> bool;

    /// Sends a report if one is due, and says whether searching on would be wasted.
    fn has_enough(&mut self) -> bool;
}

pub struct Watch<'a, const N: usize, E> {
    run: &'a Run<'a, N, E>,
    watcher: &'a mut dyn Watcher,
    threads: usize,
    looks: u32,
    reported_at: Duration,
    weighed_at: Duration,
}

impl<'a, const N: usize, E: Edges> Watch<'a, N, E> {
    pub fn new(run: &'a Run<'a, N, E>, watcher: &'a mut dyn Watcher) -> Self {
        let threads = run.root.task.threads;
        Self {
            run,
            watcher,
            threads,
            looks: 0,
            reported_at: Duration::ZERO,
            weighed_at: Duration::ZERO,
        }
    }

    /// How many are to search until the next pause.
    pub fn settle_threads(&mut self) -> usize {
        self.threads = self.watcher.threads().unwrap_or(self.threads);
        self.threads
    }

    fn standing(&self, elapsed: Duration) -> Standing {
        let (color, params) = (self.run.root.task.color, self.run.params());
        let playouts = lock(&self.run.totals).playouts;
        let edges = &self.run.tree.node(self.run.root_id).edges;
        let ranking = edges.ranking(params);
        let (best, second) = (&ranking[0], ranking.get(1));
        Standing {
            playouts,
            elapsed,
            best_visits: best.visits,
            second_visits: second.map(|second| second.visits),
            second_looks_better: second
                .is_some_and(|second| second.visits > best.visits / 8 && second.value > best.value),
            win_rate: for_player(
                color,
                edges.appraise(best, best, color, params).estimate.win_rate,
            ),
        }
    }
}

impl<const N: usize, E: Edges> Supervisor for Watch<'_, N, E> {
    fn is_interrupted(&mut self) -> bool {
        self.watcher.should_stop()
    }

    fn has_enough(&mut self) -> bool {
        let (limits, stopwatch) = (&self.run.root.task.limits, self.run.root.stopwatch);
        let now = stopwatch.elapsed();
        if self.watcher.threads().is_some_and(|threads| threads != self.threads) {
            self.run.pause();
        }
        if self.watcher.interval().is_some_and(|interval| now - self.reported_at >= interval)
            && lock(&self.run.totals).playouts > 0
        {
            self.watcher.report(&self.run.report());
            self.reported_at = stopwatch.elapsed();
        }
        self.looks = (self.looks + 1) % STANDING_EVERY;
        let is_due = match limits.usual_time {
            Some(_) => self.looks == 0 || now - self.weighed_at >= LONGEST_UNWEIGHED,
            None => self.looks == 0 && limits.thrifty,
        };
        if is_due {
            self.weighed_at = now;
        }
        is_due && limits.is_settled(&self.standing(now))
    }
}
