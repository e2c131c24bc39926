//! Sharing independent tasks among threads.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::analyst::Analyst;
use super::effort::Effort;
use crate::host::{Helper, Host, lock};

/// A few short searches keep more cores busy side by side than they would in one tree.
pub struct Team<'a> {
    analysts: Vec<Analyst<'a>>,
    host: Host,
}

impl<'a> Team<'a> {
    pub fn new(effort: &'a Effort) -> Self {
        let analysts = (0..effort.threads).map(|_| Analyst::new(effort)).collect();
        Self { analysts, host: effort.settings.tuning.host }
    }

    /// `receive` gets the results on this thread and in the tasks' order, so the number of threads
    /// changes nothing. It can break the work off.
    pub fn run<T: Sync, R: Send>(
        &mut self,
        tasks: &[T],
        work: impl Fn(&mut Analyst, &T) -> R + Sync,
        mut receive: impl FnMut(&T, R) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let next = AtomicUsize::new(0);
        let results: Vec<Mutex<Option<R>>> = tasks.iter().map(|_| Mutex::new(None)).collect();
        let do_one = |analyst: &mut Analyst| {
            let place = next.fetch_add(1, Relaxed);
            let result = tasks.get(place).map(|task| work(analyst, task));
            result.map(|result| *lock(&results[place]) = Some(result)).is_some()
        };
        let (mut received, mut flow) = (0, ControlFlow::Continue(()));
        let mut hand_over = || {
            while flow.is_continue()
                && let Some(result) = results.get(received).and_then(|it| lock(it).take())
            {
                flow = receive(&tasks[received], result);
                received += 1;
            }
            if flow.is_break() {
                next.store(tasks.len(), Relaxed);
            }
        };
        let (own, others) = self.analysts.split_first_mut().expect("there is one thread");
        let others = others.iter_mut().take(tasks.len().saturating_sub(1));
        (self.host.run_with_helpers)(
            &mut || {
                while do_one(own) {
                    hand_over();
                }
            },
            &mut others.map(|other| -> Helper { Box::new(|| while do_one(other) {}) }),
        );
        hand_over();
        flow
    }
}
