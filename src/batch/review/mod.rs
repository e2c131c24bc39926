//! Reviewing games: one with all cores, or many with one core each.

mod job;
mod practice;
mod publisher;

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, mpsc};
use std::thread;

use kosumi::engine::Settings;
use kosumi::host::{cores, lock};
use kosumi::review::{Options, Progress, Review, ReviewedGame};
use kosumi::sgf::{MainLine, Terms};

use self::job::{Job, Judged, WORK, jobs_in};
pub use self::practice::Practice;
use self::publisher::Publisher;
use super::ledger::Ledger;
use super::paths::Paths;
use crate::process::{self, Exit, Interrupt};
use crate::report::review::Players;

const BAR_STEPS: usize = 1000;

pub struct Reviewer {
    pub settings: Settings,
    pub terms: Terms,
    pub options: Options,
    pub practice: Practice,
    pub prints_json: bool,
    /// Gives a last line for stderr, if any game was above 9×9.
    pub advice_on_networks: Option<fn() -> String>,
}

impl Reviewer {
    pub fn run(&self, paths: &Paths) -> Exit {
        let mut ledger = Ledger::default();
        let mut planned = paths.plan(&WORK, &mut ledger)?;
        let exercises = self.practice.claim(paths, &mut planned, &mut ledger)?;
        let (sources, destinations): (Vec<_>, _) = planned.into_iter().unzip();
        let games: usize = sources.iter().map(|source| source.games).sum();
        let is_alone = paths.is_one_file() && games <= 1;
        let players = Players::new(self.options.listed);
        let mut publisher =
            Publisher::new((destinations, exercises), ledger, players, self.prints_json, is_alone);
        let mut jobs = sources.into_iter().enumerate().flat_map(jobs_in);
        if is_alone {
            jobs.try_for_each(|job| self.review_alone(job, &mut publisher))?;
            return publisher.close(paths, false, self.advice_on_networks);
        }
        let interrupt = process::watch_interrupts()?;
        self.review_together(jobs, games, &interrupt, &mut publisher)?;
        publisher.close(paths, interrupt.load(Relaxed), self.advice_on_networks)
    }

    fn review_alone(&self, job: Job, publisher: &mut Publisher) -> io::Result<()> {
        // Nobody waits for a core during a review, so it takes them all unless it must repeat.
        let threads = self.settings.threads.or(self.settings.seed.is_none().then(cores));
        let bar = process::progress_bar("Reviewing {wide_bar} {percent}%, {eta} left", BAR_STEPS);
        let judged = self.judge(&job, Settings { threads, ..self.settings.clone() }, |progress| {
            bar.set_position((progress.share() * BAR_STEPS as f32) as u64);
            ControlFlow::Continue(())
        });
        bar.finish_and_clear();
        publisher.receive(job, judged)
    }

    /// The publisher gets the games in their order, each as soon as those before it are done.
    fn review_together(
        &self,
        jobs: impl Iterator<Item = Job> + Send,
        games: usize,
        interrupt: &Interrupt,
        publisher: &mut Publisher,
    ) -> io::Result<()> {
        let workers = self.settings.threads.unwrap_or_else(cores).min(games).max(1);
        let memory_mb = (self.settings.memory_mb / workers).max(1);
        let settings = &Settings { threads: Some(1), memory_mb, ..self.settings.clone() };
        let (jobs, cancelled) = (&Mutex::new(jobs.enumerate()), &Interrupt::default());
        let must_stop =
            || interrupt.load(Relaxed) || cancelled.load(Relaxed) || process::is_stdout_closed();
        let goes_on = |_: &Progress| {
            if must_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let next_job = || if must_stop() { None } else { lock(jobs).next() };
        let bar = process::progress_bar("Reviewing {wide_bar} game {pos}/{len}, {eta} left", games);
        thread::scope(|scope| {
            let (sender, finished) = mpsc::channel();
            let start = |sender: mpsc::Sender<_>| {
                let work = move || {
                    std::iter::from_fn(next_job).try_for_each(|(place, job)| {
                        let judged = self.judge(&job, settings.clone(), goes_on);
                        sender.send((place, (job, judged))).ok()
                    })
                };
                thread::Builder::new().spawn_scoped(scope, work).map(drop)
            };
            let started = std::iter::repeat_n(sender, workers).try_for_each(start);
            let received = started.and_then(|()| publisher.receive_in_order(finished, &bar));
            cancelled.store(true, Relaxed);
            received
        })
    }

    fn judge(
        &self,
        job: &Job,
        settings: Settings,
        watch: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Judged {
        let (file, name) = (job.file.as_ref()?, job.name());
        let record = file.record_through(file.roots()[job.game]);
        let cannot = |why| format!("cannot load {name}: {why}");
        let line = MainLine::new(&record, self.terms).map_err(cannot)?;
        // An illegal move is better found now than after minutes of search.
        line.replay(None).map_err(cannot)?;
        if line.moves().next().is_none() {
            return Err(format!("{name} has no moves to review"));
        }
        if let Some(notice) = line.assumed.unknown_rules.as_ref().and(line.assumed.notice()) {
            log::warn!("{name}: {notice} --rules chooses others.");
        }
        let review = Review::new(&line, settings, self.options, watch).map_err(cannot)?;
        Ok(review.map(|it| ReviewedGame::new(&record, &line, it)))
    }
}
