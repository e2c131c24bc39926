//! Reviewing games: one with all cores, or many with one core each.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use indicatif::ProgressBar;
use kosumi::board::Size;
use kosumi::engine::Settings;
use kosumi::host::{cores, lock};
use kosumi::review::{FreshSearches, Review, annotate};
use kosumi::sgf::{Collection, MainLine, Terms};
use serde_json::json;

use super::ledger::Ledger;
use super::plan::{Destinations, Format, Paths, Source, Work, key_of};
use crate::process::{self, Exit, Interrupt};
use crate::report::printable;
use crate::report::review::{Players, ReviewedGame, html, json, svg, text};

/// The visits for each position times the board's area, above 9×9. A hint's would take minutes.
const VISITS_TIMES_AREA: usize = 40_000;
const LONGEST_SEARCH: Duration = Duration::from_millis(1500);

const WORK: Work = Work {
    verb: "review",
    participle: "reviewed",
    key: |file| file.records().map(key_of).collect(),
};

pub struct Reviewer {
    pub settings: Settings,
    /// If not, the effort suits the board.
    pub is_effort_chosen: bool,
    pub terms: Terms,
    /// How many of each side's moves are listed.
    pub listed: usize,
    pub prints_json: bool,
}

/// One game of one file.
struct Job {
    /// The file's place in the batch, and the game's in the file.
    source: usize,
    game: usize,
    path: PathBuf,
    file: Result<Arc<Collection>, String>,
}

/// There is no game if the review was broken off.
type Judged = Result<Option<ReviewedGame>, String>;

impl Reviewer {
    pub fn run(&self, paths: &Paths) -> Exit {
        let mut ledger = Ledger::default();
        let (sources, destinations): (Vec<_>, _) =
            paths.plan(&WORK, &mut ledger)?.into_iter().unzip();
        let games: usize = sources.iter().map(|source| source.games).sum();
        let is_alone = paths.is_one_file() && games <= 1;
        let mut desk = Desk {
            reviewer: self,
            is_alone,
            destinations,
            ledger,
            open: None,
            players: Players::new(self.listed),
            is_unread: false,
        };
        let mut jobs = sources.into_iter().enumerate().flat_map(jobs_in);
        if is_alone {
            jobs.try_for_each(|job| self.review_alone(job, &mut desk))?;
            return Ok(desk.ledger.status());
        }
        let interrupt = process::watch_interrupts()?;
        self.review_together(jobs, games, &interrupt, &mut desk)?;
        desk.close(paths, interrupt.load(Relaxed))
    }

    fn review_alone(&self, job: Job, desk: &mut Desk) -> Result<(), Box<dyn Error>> {
        // Nobody waits for a core during a review, so it takes them all unless it must repeat.
        let threads = self.settings.threads.or(self.settings.seed.is_none().then(cores));
        let bar = process::progress_bar("Reviewing {wide_bar} move {pos}/{len}, {eta} left", 0);
        let judged = self.judge(&job, Settings { threads, ..self.settings.clone() }, |moves| {
            bar.set_length(moves as u64);
            bar.inc(1);
            ControlFlow::Continue(())
        });
        bar.finish_and_clear();
        Ok(desk.receive(job, judged)?)
    }

    /// The desk gets the games in their order, each as soon as those before it are done.
    fn review_together(
        &self,
        jobs: impl Iterator<Item = Job> + Send,
        games: usize,
        interrupt: &Interrupt,
        desk: &mut Desk,
    ) -> io::Result<()> {
        let workers = self.settings.threads.unwrap_or_else(cores).min(games).max(1);
        let memory_mb = (self.settings.memory_mb / workers).max(1);
        let settings = &Settings { threads: Some(1), memory_mb, ..self.settings.clone() };
        let (jobs, cancelled) = (&Mutex::new(jobs.enumerate()), &Interrupt::default());
        let must_stop =
            || interrupt.load(Relaxed) || cancelled.load(Relaxed) || process::is_stdout_closed();
        let goes_on =
            |_| if must_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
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
            let received = started.and_then(|()| desk.receive_in_order(finished, &bar));
            cancelled.store(true, Relaxed);
            received
        })
    }

    /// `after_each_move` is told how many there are in all.
    fn judge(
        &self,
        job: &Job,
        mut settings: Settings,
        mut after_each_move: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Judged {
        let (file, name) = (job.file.as_ref()?, job.name());
        let record = file.record_through(file.roots()[job.game]);
        let cannot = |why| format!("cannot load {name}: {why}");
        let line = MainLine::new(&record, self.terms).map_err(cannot)?;
        // An illegal move is better found now than after minutes of search.
        line.replay(None).map_err(cannot)?;
        let (size, moves) = (line.start.size(), line.moves().count());
        if moves == 0 {
            return Err(format!("{name} has no moves to review"));
        }
        if let Some(notice) = line.assumed.unknown_rules.as_ref().and(line.assumed.notice()) {
            log::warn!("{name}: {notice} --rules chooses others.");
        }
        if size > Size::NINE && !self.is_effort_chosen {
            settings.playouts = Some((VISITS_TIMES_AREA / size.area()) as u64);
            // A large network would take a minute over each.
            settings.move_time = settings.seed.is_none().then_some(LONGEST_SEARCH);
        }
        let review = Review::new(&line, &mut FreshSearches(settings), || after_each_move(moves));
        Ok(review.map_err(cannot)?.map(|it| ReviewedGame::new(&record, line, it, self.listed)))
    }
}

/// A file that can no longer be read is one job, which fails.
fn jobs_in((index, mut source): (usize, Source)) -> impl Iterator<Item = Job> {
    let file = source.read(&WORK).map(Arc::new);
    let games = file.as_ref().map_or(1, |file| file.roots().len());
    (0..games).map(move |game| Job {
        source: index,
        game,
        path: source.path.clone(),
        file: file.clone(),
    })
}

impl Job {
    fn games_in_file(&self) -> usize {
        self.file.as_ref().map_or(1, |file| file.roots().len())
    }

    fn name(&self) -> String {
        match self.games_in_file() {
            1 => self.path.display().to_string(),
            _ => format!("{}, game {}", self.path.display(), self.game + 1),
        }
    }
}

/// Prints and saves each game, and keeps the totals.
struct Desk<'a> {
    reviewer: &'a Reviewer,
    is_alone: bool,
    destinations: Vec<Destinations>,
    ledger: Ledger,
    open: Option<OpenFile>,
    players: Players,
    /// The reader of stdout has left.
    is_unread: bool,
}

/// The file whose games are coming in.
#[derive(Default)]
struct OpenFile {
    annotated: Option<Collection>,
    has_failed: bool,
    is_broken_off: bool,
}

impl Desk<'_> {
    fn receive_in_order(
        &mut self,
        finished: mpsc::Receiver<(usize, (Job, Judged))>,
        bar: &ProgressBar,
    ) -> io::Result<()> {
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (place, result) in finished {
            bar.inc(1);
            early.insert(place, result);
            while let Some((job, judged)) = early.remove(&next) {
                bar.suspend(|| self.receive(job, judged))?;
                next += 1;
            }
            if self.is_unread {
                break;
            }
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn receive(&mut self, job: Job, judged: Judged) -> io::Result<()> {
        let mut open = self.open.take().unwrap_or_default();
        let destinations = &mut self.destinations[job.source];
        // One output that fails must not cost the others.
        let mut steps = Vec::new();
        match (&judged, &job.file) {
            (Ok(Some(game)), Ok(file)) => {
                let annotated = open.annotated.get_or_insert_with(|| Collection::clone(file));
                annotate(annotated, file.roots()[job.game], &game.review, &game.assumed);
                steps.push(destinations.save_markup(Format::Svg, job.game, || svg::chart(game)));
                steps.push(destinations.save_markup(Format::Html, job.game, || html::page(game)));
            }
            (Err(why), _) => steps.push(Err(why.clone())),
            _ => open.is_broken_off = true,
        }
        let is_last = job.game + 1 == job.games_in_file();
        if is_last && !open.is_broken_off {
            steps.extend(open.annotated.take().map(|file| destinations.save_sgf(file)));
        }
        for why in steps.into_iter().filter_map(Result::err) {
            self.ledger.complain(why);
            open.has_failed = true;
        }
        if !is_last {
            self.open = Some(open);
        } else if !open.is_broken_off {
            self.ledger.finish_file(!open.has_failed);
        }
        judged.ok().flatten().map_or(Ok(()), |game| self.print(&job, &game))
    }

    fn print(&mut self, job: &Job, game: &ReviewedGame) -> io::Result<()> {
        let number = (job.games_in_file() > 1).then_some(job.game + 1);
        self.players.add(&job.path, number, game);
        let report = match (self.reviewer.prints_json, self.is_alone) {
            (true, true) => format!("{:#}\n", json::report(game)),
            (true, false) => {
                let mut report = json::report(game);
                report["file"] = json!(job.path.to_string_lossy());
                report["game"] = json!(job.game + 1);
                format!("{report}\n")
            }
            (false, true) => text::report(game),
            (false, false) => format!("{}\n{}\n", printable::line(job.name()), text::report(game)),
        };
        self.is_unread |= process::print(&report)?.is_break();
        Ok(())
    }

    fn close(self, paths: &Paths, is_interrupted: bool) -> Exit {
        let totals = if self.reviewer.prints_json {
            let mut totals = self.players.to_json();
            totals["files"] = self.ledger.to_json();
            format!("{totals}\n")
        } else {
            self.players.to_text()
        };
        let is_read = process::print(&totals)?.is_continue();
        if is_read && !paths.is_one_file() {
            let cause = if is_interrupted { "Interrupted. " } else { "" };
            process::note(format_args!("{cause}{}", self.ledger));
        }
        Ok(if is_interrupted { ExitCode::from(process::INTERRUPTED) } else { self.ledger.status() })
    }
}
