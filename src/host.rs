//! All that the core takes from the machine that it runs on: time, threads and a seed.
//!
//! No other module of the library reaches for these, so a page or a test can bring its own.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LockResult, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub const MAX_THREADS: usize = 256;

/// Work for another thread, which may borrow from the one that waits for it.
pub type Helper<'a> = Box<dyn FnOnce() + Send + 'a>;

#[derive(Clone, Copy)]
pub struct Host {
    /// The time since some fixed moment.
    pub now: fn() -> Duration,
    /// How many threads can run at once.
    pub cores: fn() -> usize,
    /// Another number each time, for an engine that was given no seed.
    pub seed: fn() -> u64,
    /// Runs the work on this thread, beside as many of the helpers as it can start, and returns
    /// when all have ended. The work must not count on any helper.
    pub run_with_helpers: fn(&mut dyn FnMut(), &mut dyn Iterator<Item = Helper>),
    /// Lets the other threads get on for about this long.
    pub pause: fn(Duration),
    /// Frees something large, if it can without making the caller wait.
    pub discard: fn(Box<dyn Send>),
}

impl Host {
    /// For a target with no operating system. It has one thread, and its time moves on with each
    /// look, so that a search with a deadline still ends.
    pub const BARE: Self = Self {
        now: || Duration::from_micros(100 * count()),
        cores: || 1,
        seed: count,
        run_with_helpers: |work, _| work(),
        pause: |_| {},
        discard: drop,
    };

    pub fn stopwatch(&self) -> Stopwatch {
        Stopwatch { now: self.now, began: (self.now)() }
    }
}

impl Default for Host {
    fn default() -> Self {
        #[cfg(not(target_os = "unknown"))]
        return system::HOST;
        #[cfg(target_os = "unknown")]
        Self::BARE
    }
}

fn count() -> u64 {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    CALLS.fetch_add(1, Relaxed)
}

/// This machine's, from 1 to [`MAX_THREADS`].
pub fn cores() -> usize {
    (Host::default().cores)()
}

/// Another number each time, from this machine.
pub fn seed() -> u64 {
    (Host::default().seed)()
}

#[cfg(not(target_os = "unknown"))]
mod system {
    use std::hash::{BuildHasher, RandomState};
    use std::sync::LazyLock;
    use std::thread;
    use std::time::Instant;

    use super::{Helper, Host, MAX_THREADS};

    static FIRST_LOOK: LazyLock<Instant> = LazyLock::new(Instant::now);

    pub const HOST: Host = Host {
        now: || FIRST_LOOK.elapsed(),
        cores: || thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS),
        seed: || RandomState::new().hash_one(0),
        run_with_helpers,
        pause: thread::sleep,
        // If no thread can be had, the closure is dropped here, and the value with it.
        discard: |value| _ = thread::Builder::new().spawn(move || drop(value)),
    };

    fn run_with_helpers(work: &mut dyn FnMut(), helpers: &mut dyn Iterator<Item = Helper>) {
        thread::scope(|scope| {
            for helper in helpers {
                if thread::Builder::new().spawn_scoped(scope, helper).is_err() {
                    break;
                }
            }
            work();
        });
    }
}

#[derive(Clone, Copy)]
pub struct Stopwatch {
    now: fn() -> Duration,
    began: Duration,
}

impl Stopwatch {
    pub fn elapsed(&self) -> Duration {
        (self.now)().saturating_sub(self.began)
    }
}

/// Ignores that another thread has panicked under a lock: that is raised again where it is joined.
#[inline(always)]
pub fn unpoisoned<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}

#[inline(always)]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    unpoisoned(mutex.lock())
}
