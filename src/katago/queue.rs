//! The positions that wait to be searched, and those that are being searched.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::query::{AskedTurn, Query};
use kosumi::host::{lock, unpoisoned};

/// What a job takes in the queue, apart from its query.
const JOB_BYTES: usize = 128;

pub struct Job {
    pub query: Arc<Query>,
    pub turn: usize,
    is_terminated: AtomicBool,
    threads: AtomicUsize,
    /// Its share of its query's memory, and its own.
    bytes: usize,
}

impl Job {
    pub fn is_terminated(&self) -> bool {
        self.is_terminated.load(Relaxed)
    }

    /// Its share of the cores, which changes as other jobs come and go.
    pub fn threads(&self) -> usize {
        self.threads.load(Relaxed)
    }
}

/// A job, and how things stood when it was handed out.
pub struct Assignment {
    pub job: Arc<Job>,
    /// How often the caches have been cleared.
    pub clearings: u64,
}

pub struct Queue {
    most_bytes: usize,
    workers: usize,
    cores: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// By priority, and then in the order in which they came.
    waiting: BTreeMap<(Reverse<i64>, u64), Arc<Job>>,
    running: Vec<Arc<Job>>,
    arrivals: u64,
    bytes: usize,
    clearings: u64,
    is_closed: bool,
}

impl Queue {
    pub fn new(most_bytes: usize, workers: usize, cores: usize) -> Self {
        Self { most_bytes, workers, cores, state: Mutex::default(), changed: Condvar::new() }
    }

    /// Divides the cores among the jobs that run or are about to. One that is told to end gets none.
    fn share_cores(&self, state: &State) {
        let live = || state.running.iter().filter(|job| !job.is_terminated());
        let sharers = (live().count() + state.waiting.len()).min(self.workers);
        for (place, job) in live().enumerate() {
            let share = self.cores / sharers + usize::from(place < self.cores % sharers);
            job.threads.store(share.max(1), Relaxed);
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn wait_while(&self, condition: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited =
            self.changed.wait_while(self.lock(), |state| !state.is_closed && condition(state));
        unpoisoned(waited)
    }

    /// Waits for room, so that a flood backs up in the sender's pipe.
    pub fn add(&self, query: Query, turns: &[AskedTurn]) {
        let (bytes, query) = (JOB_BYTES + query.bytes() / turns.len().max(1), Arc::new(query));
        let mut state = self.wait_while(|state| state.bytes > self.most_bytes);
        if state.is_closed {
            return;
        }
        for turn in turns {
            let job = Job {
                query: Arc::clone(&query),
                turn: turn.number,
                is_terminated: false.into(),
                threads: 1.into(),
                bytes,
            };
            (state.arrivals, state.bytes) = (state.arrivals + 1, state.bytes + bytes);
            let place = (Reverse(turn.priority), state.arrivals);
            state.waiting.insert(place, Arc::new(job));
        }
        self.share_cores(&state);
        self.changed.notify_all();
    }

    /// Waits for the most urgent job. `None` is the end.
    pub fn take(&self) -> Option<Assignment> {
        let mut state = self.wait_while(|state| state.waiting.is_empty());
        let (_, job) = state.waiting.pop_first()?;
        state.bytes -= job.bytes;
        state.running.push(Arc::clone(&job));
        self.share_cores(&state);
        self.changed.notify_all();
        Some(Assignment { job, clearings: state.clearings })
    }

    pub fn finish(&self, job: &Arc<Job>) {
        let mut state = self.lock();
        state.running.retain(|other| !Arc::ptr_eq(other, job));
        self.share_cores(&state);
    }

    /// Stops the jobs with this id and these turns, where `None` is any. Returns those not yet begun.
    pub fn terminate(&self, id: Option<&str>, turns: Option<&[usize]>) -> Vec<Arc<Job>> {
        let is_meant = |job: &Job| {
            id.is_none_or(|id| job.query.id == id) && turns.is_none_or(|it| it.contains(&job.turn))
        };
        let (mut state, mut dropped) = (self.lock(), Vec::new());
        state
            .running
            .iter()
            .filter(|job| is_meant(job))
            .for_each(|job| job.is_terminated.store(true, Relaxed));
        state.waiting.retain(|_, job| {
            dropped.extend(is_meant(job).then(|| Arc::clone(job)));
            !is_meant(job)
        });
        state.bytes -= dropped.iter().map(|job| job.bytes).sum::<usize>();
        self.share_cores(&state);
        self.changed.notify_all();
        dropped
    }

    pub fn clear_caches(&self) {
        self.lock().clearings += 1;
    }

    /// No more jobs will come. With `at_once`, those that are there end too.
    pub fn close(&self, at_once: bool) {
        self.lock().is_closed = true;
        if at_once {
            self.terminate(None, None);
        }
        self.changed.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        self.lock().is_closed
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::config::Config;
    use super::super::fields::Fields;
    use super::*;

    fn start(queue: &Queue, id: &str) -> Arc<Job> {
        let request =
            json!({"id": id, "moves": [], "rules": "aga", "boardXSize": 9, "boardYSize": 9});
        let (defaults, _) = Config::read(&[], &[]).unwrap().for_analysis().unwrap();
        let (query, turns) =
            Query::read(&mut Fields::new(request.as_object().unwrap()), &defaults).unwrap();
        queue.add(query, &turns);
        queue.take().unwrap().job
    }

    #[test]
    fn the_cores_go_to_whatever_is_running() {
        let queue = Queue::new(1 << 20, 7, 7);
        let first = start(&queue, "first");
        assert_eq!(first.threads(), 7);
        queue.terminate(Some("first"), None);
        let second = start(&queue, "second");
        assert_eq!(second.threads(), 7, "though the first has not yet ended");
        queue.finish(&first);
        let third = start(&queue, "third");
        assert_eq!([second.threads(), third.threads()], [4, 3]);
        queue.finish(&second);
        assert_eq!(third.threads(), 7);
    }
}
