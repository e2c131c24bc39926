//! Reviewing many games, one on each core. Each is saved and printed as soon as it is done.

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::{fs, thread};

use serde_json::json;

use super::job::{Destinations, Job};
use super::players::Players;
use super::{Arguments, json, print, progress_bar, text};
use crate::cli::inputs::find_records;
use crate::cli::{Outcome, interrupt, printable};
use crate::files;
use kosumi::engine::{Settings, cores};

pub fn run(arguments: &Arguments) -> Outcome {
    let games = with_destinations(find_records(&arguments.games, "review")?, arguments)?;
    let (settings, interrupt) = (arguments.engine.over(Default::default()), interrupt::watch()?);
    let workers = settings.threads.unwrap_or_else(cores).min(games.len());
    let settings =
        Settings { threads: Some(1), memory_mb: settings.memory_mb / workers, ..settings };
    let (bar, next) = (progress_bar("game", games.len())?, AtomicUsize::new(0));
    let (mut players, mut failures) = (Players::new(arguments.mistakes), 0);
    let goes_on =
        || if interrupt.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let mut fail = |path: &Path, why: String| {
        failures += 1;
        let why = if why.contains(&path.display().to_string()) {
            why
        } else {
            format!("{}: {why}", path.display())
        };
        // The exit status tells of it even if stderr is closed.
        let _ = bar.suspend(|| writeln!(io::stderr(), "kosumi: {}", printable::line(why)));
    };

    thread::scope(|scope| -> io::Result<()> {
        let (sender, finished) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, workers) {
            let (games, next, settings) = (&games, &next, &settings);
            thread::Builder::new().spawn_scoped(scope, move || {
                while let Some((path, destinations)) =
                    games.get(next.fetch_add(1, Relaxed)).filter(|_| goes_on().is_continue())
                {
                    let job = Job::prepare(path, destinations.clone(), arguments);
                    if let Some(done) =
                        job.and_then(|job| job.run(settings.clone(), goes_on)).transpose()
                    {
                        let _ = sender.send((path, done));
                    }
                }
            })?;
        }
        for (path, done) in finished {
            bar.inc(1);
            let shown = done.and_then(|done| {
                players.add(path, &done.summary);
                let report = if arguments.json {
                    let mut report = json::report(&done.summary);
                    report["file"] = json!(path.to_string_lossy());
                    format!("{report}\n")
                } else {
                    format!(
                        "{}\n{}\n",
                        printable::line(path.display()),
                        text::report(&done.summary)
                    )
                };
                done.saved.and(bar.suspend(|| print(&report)))
            });
            shown.unwrap_or_else(|why| fail(path, why));
        }
        Ok(())
    })?;
    bar.finish_and_clear();
    print(&if arguments.json { format!("{}\n", players.to_json()) } else { players.to_text() })?;
    Ok(if interrupt.load(Relaxed) {
        interrupt::exit_code()
    } else {
        ExitCode::from(if failures > 0 { 2 } else { 0 })
    })
}

/// Each output is named after its game, with a number if several games have that name.
fn with_destinations(
    games: Vec<PathBuf>,
    arguments: &Arguments,
) -> Result<Vec<(PathBuf, Destinations)>, String> {
    let folders = arguments.destinations();
    for folder in folders.iter().flatten() {
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot make the folder {}: {error}", folder.display()))?;
    }
    let inputs: HashSet<_> = games.iter().filter_map(|game| game.canonicalize().ok()).collect();
    // Some file systems ignore case.
    let mut taken = HashSet::new();
    let name = |game: PathBuf| {
        let is_another_game = |name: &str| {
            let place = arguments
                .output
                .as_ref()
                .and_then(|it| it.join(format!("{name}.sgf")).canonicalize().ok());
            place.is_some_and(|place| {
                inputs.contains(&place) && Some(place) != game.canonicalize().ok()
            })
        };
        let name = files::names_like(&game)
            .find(|name| !is_another_game(name) && taken.insert(name.to_lowercase()))
            .unwrap_or_default();
        let endings = ["sgf", "svg", "html"];
        (
            game,
            std::array::from_fn(|i| {
                Some(folders[i].as_ref()?.join(format!("{name}.{}", endings[i])))
            }),
        )
    };
    Ok(games.into_iter().map(name).collect())
}
