//! Prints and saves each reviewed game, and keeps the totals.

use std::collections::BTreeMap;
use std::io;
use std::process::ExitCode;
use std::sync::mpsc;

use indicatif::ProgressBar;
use kosumi::board::Size;
use kosumi::review::{ReviewedGame, annotate};
use kosumi::sgf::Collection;
use serde_json::json;

use super::job::{Job, Judged};
use super::practice::Exercises;
use crate::batch::destinations::Destinations;
use crate::batch::ledger::Ledger;
use crate::batch::paths::{Format, Paths};
use crate::process::{self, Exit};
use crate::report::printable;
use crate::report::review::{Players, chart, html, json, text};

pub struct Publisher {
    prints_json: bool,
    /// There is one game, so no heading and no totals.
    is_alone: bool,
    destinations: Vec<Destinations>,
    exercises: Exercises,
    ledger: Ledger,
    open: Option<OpenFile>,
    players: Players,
    /// The reader of stdout has left.
    is_unread: bool,
    has_large_board: bool,
}

/// The file whose games are coming in.
#[derive(Default)]
struct OpenFile {
    annotated: Option<Collection>,
    has_failed: bool,
    is_broken_off: bool,
}

impl Publisher {
    pub fn new(
        (destinations, exercises): (Vec<Destinations>, Exercises),
        ledger: Ledger,
        players: Players,
        prints_json: bool,
        is_alone: bool,
    ) -> Self {
        Self {
            prints_json,
            is_alone,
            destinations,
            exercises,
            ledger,
            open: None,
            players,
            is_unread: false,
            has_large_board: false,
        }
    }

    pub fn receive_in_order(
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

    pub fn receive(&mut self, job: Job, judged: Judged) -> io::Result<()> {
        let mut open = self.open.take().unwrap_or_default();
        let destinations = &mut self.destinations[job.source];
        // One output that fails must not cost the others.
        let mut steps = Vec::new();
        match (&judged, &job.file) {
            (Ok(Some(game)), Ok(file)) => {
                let annotated = open.annotated.get_or_insert_with(|| Collection::clone(file));
                annotate(annotated, file.roots()[job.game], game);
                steps.push(destinations.save_markup(Format::Svg, job.game, || chart::svg(game)));
                steps.push(destinations.save_markup(Format::Html, job.game, || html::page(game)));
                steps.extend(self.exercises.add(&job, game));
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
        self.has_large_board |= game.review.size > Size::NINE;
        let report = match (self.prints_json, self.is_alone) {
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

    /// The `advice` comes last, if any game was above 9×9.
    pub fn close(
        &mut self,
        paths: &Paths,
        is_interrupted: bool,
        advice: Option<fn() -> String>,
    ) -> Exit {
        if !is_interrupted && !self.is_unread || self.is_alone {
            self.exercises.save_drills().unwrap_or_else(|why| self.ledger.complain(why));
        }
        let status = self.print_totals(paths, is_interrupted)?;
        if let Some(advice) = advice.filter(|_| self.has_large_board && !is_interrupted) {
            process::note(advice());
        }
        Ok(status)
    }

    fn print_totals(&self, paths: &Paths, is_interrupted: bool) -> Exit {
        if self.is_alone {
            return Ok(self.ledger.status());
        }
        let totals = if self.prints_json {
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
