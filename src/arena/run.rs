//! A match or a regression from its start to its printed report and exit status.

use std::path::PathBuf;
use std::process::ExitCode;

use super::error::Error;
use super::progress::Progress;
use super::regress::{CheckCounts, Regression};
use super::report::MatchReport;
use super::results::Results;
use super::schedule::Match;
use super::script::Script;
use super::shard::Shard;
use super::sprt::Sprt;
use crate::gtp::controller::Fault;
use crate::process::{self, Exit};
use crate::report::printable;

pub fn play(plan: &Match, as_json: bool, is_quiet: bool) -> Exit {
    let mut results = plan.saved_results()?;
    let saved = results.len();
    let mut progress = Progress::new(plan, &results, is_quiet);
    let ended = plan.play(&mut results, |played, sprt| progress.show(played, sprt));
    drop(progress);
    if ended.is_ok() || results.len() > saved {
        print(&MatchReport::new(&results, plan.sprt.clone(), plan.shard != Shard::WHOLE), as_json)?;
    }
    match ended {
        Ok(()) => Ok(ExitCode::SUCCESS),
        Err(Error::Interrupted) => {
            process::note(match plan.output {
                Some(_) => "Interrupted. The same command resumes the match.",
                None => "Interrupted.",
            });
            Ok(process::INTERRUPTED.into())
        }
        Err(error) => Err(error.into()),
    }
}

/// Merges results files, and folders of them, and plays nothing.
pub fn report_on(paths: &[PathBuf], sprt: Option<Sprt>, as_json: bool) -> Exit {
    print(&MatchReport::new(&Results::merge(paths)?, sprt, false), as_json)
}

fn print(report: &MatchReport, as_json: bool) -> Exit {
    let text = if as_json {
        serde_json::to_string_pretty(report)? + "\n"
    } else {
        printable::lines(report)
    };
    process::print(&text).map(|_| ExitCode::SUCCESS).map_err(Into::into)
}

/// It goes on when nobody reads its report, since the exit status is its result.
pub fn regress(regression: &Regression, files: &[PathBuf]) -> Exit {
    let scripts = Script::read_all(files)?;
    let checks = scripts.iter().map(Script::checks).sum();
    let bar = process::progress_bar("{wide_bar} {pos}/{len}  {eta} left", checks);
    let mut printed = Ok(());
    let mut print = |line: String| {
        if printed.is_ok() {
            printed = bar.suspend(|| process::print(&(printable::line(line) + "\n"))).map(drop);
        }
    };

    let mut total = CheckCounts::default();
    for script in &scripts {
        let before = bar.position();
        let counts = regression.run(script, |so_far, remark| {
            bar.set_position(
                before + (so_far.passed + so_far.failed + so_far.known_failures) as u64,
            );
            remark.into_iter().for_each(&mut print);
        });
        let counts = match counts {
            Err(Fault::Interrupted) => return Ok(process::INTERRUPTED.into()),
            counts => counts?,
        };
        bar.inc(counts.not_run as u64);
        print(format!("{}: {counts}", script.path.display()));
        total += counts;
    }
    bar.finish_and_clear();
    if scripts.len() != 1 {
        print(format!("total: {total}"));
    }
    printed?;
    Ok(ExitCode::from(if total.breakdowns > 0 {
        process::FAILED
    } else {
        u8::from(total.failed > 0)
    }))
}
