//! The positions that wait to be searched, and those that are being searched.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::query::{AskedTurn, Query};
use kosumi::host::{lock, unpoisoned};

/// What a job takes in the queue, apart from its query.
const JOB_BYTES: usize = 128;

pub struct Job {
    pub query: Arc<Query>,
    pub turn: usize,
    is_terminated: AtomicBool,
    /// Its share of its query's memory, and its own.
    bytes: usize,
}

impl Job {
    pub fn is_terminated(&self) -> bool {
        self.is_terminated.load(Relaxed)
    }
}

/// A job, and how things stood when it was handed out.
pub struct Assignment {
    pub job: Arc<Job>,
    /// Whether no other job was waiting or running.
    pub is_alone: bool,
    /// How often the caches have been cleared.
    pub clearings: u64,
}

pub struct Queue {
    most_bytes: usize,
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
    pub fn new(most_bytes: usize) -> Self {
        Self { most_bytes, state: Mutex::default(), changed: Condvar::new() }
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
                bytes,
            };
            (state.arrivals, state.bytes) = (state.arrivals + 1, state.bytes + bytes);
            let place = (Reverse(turn.priority), state.arrivals);
            state.waiting.insert(place, Arc::new(job));
        }
        self.changed.notify_all();
    }

    /// Waits for the most urgent job. `None` is the end.
    pub fn take(&self) -> Option<Assignment> {
        let mut state = self.wait_while(|state| state.waiting.is_empty());
        let (_, job) = state.waiting.pop_first()?;
        let is_alone = state.waiting.is_empty() && state.running.is_empty();
        state.bytes -= job.bytes;
        state.running.push(Arc::clone(&job));
        self.changed.notify_all();
        Some(Assignment { job, is_alone, clearings: state.clearings })
    }

    pub fn finish(&self, job: &Arc<Job>) {
        self.lock().running.retain(|other| !Arc::ptr_eq(other, job));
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
