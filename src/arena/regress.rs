//! Runs a regression script against an engine.

use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use super::script::{Script, ScriptLine, answer};
use crate::gtp::controller::{Controller, EngineCommand, Fault, Reply, excerpt};
use crate::process::Interrupt;

/// How the checks of one or more scripts went.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckCounts {
    /// Including known failures that now pass.
    pub passed: usize,
    pub failed: usize,
    pub known_failures: usize,
    /// Checks that the engine did not live to answer.
    pub not_run: usize,
    /// Scripts in which the engine crashed or hung.
    pub breakdowns: usize,
}

impl AddAssign for CheckCounts {
    fn add_assign(&mut self, more: Self) {
        self.passed += more.passed;
        self.failed += more.failed;
        self.known_failures += more.known_failures;
        self.not_run += more.not_run;
        self.breakdowns += more.breakdowns;
    }
}

impl fmt::Display for CheckCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        let rare = [(self.known_failures, "known to fail"), (self.not_run, "not run")];
        let mut shown = rare.into_iter().filter(|(count, _)| *count > 0);
        shown.try_for_each(|(count, label)| write!(f, ", {count} {label}"))
    }
}

pub struct Regression {
    pub engine: EngineCommand,
    /// The longest wait for each reply.
    pub timeout: Duration,
    pub interrupt: Interrupt,
}

impl Regression {
    /// Runs `script` on a new engine, in the script's folder. `watch` hears of every step, with
    /// the counts so far and a line for the user if the step deserves one.
    pub fn run(
        &self,
        script: &Script,
        mut watch: impl FnMut(&CheckCounts, Option<String>),
    ) -> Result<CheckCounts, Fault> {
        let folder = script.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut engine = Controller::start(&self.engine, folder, &self.interrupt)?;
        let mut counts = CheckCounts::default();
        for step in &script.steps {
            let remark = match engine.send(&step.command, self.timeout) {
                Ok(reply) => judge(step, &reply, &mut counts),
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                Err(fault) => {
                    counts.breakdowns = 1;
                    Some(format!("STOPPED: {fault}"))
                }
            };
            let place = |remark| format!("{}:{}: {remark}", script.path.display(), step.line);
            watch(&counts, remark.map(place));
            if counts.breakdowns > 0 {
                break;
            }
        }
        counts.not_run = script.checks() - counts.passed - counts.failed - counts.known_failures;
        Ok(counts)
    }
}

fn judge(step: &ScriptLine, reply: &Reply, counts: &mut CheckCounts) -> Option<String> {
    let command = excerpt(&step.command);
    let got = match reply.is_success() {
        true => format!("`{}`", excerpt(answer(reply))),
        false => format!("the error `{}`", excerpt(answer(reply))),
    };
    let Some(check) = &step.check else {
        return (!reply.is_success()).then(|| format!("warning: `{command}` got {got}"));
    };
    match (check.accepts(reply), check.is_known_failure) {
        (true, is_news) => {
            counts.passed += 1;
            is_news.then(|| format!("note: `{command}` passes, though marked as a known failure"))
        }
        (false, true) => {
            counts.known_failures += 1;
            None
        }
        (false, false) => {
            counts.failed += 1;
            Some(format!("FAILED: `{command}` expected [{}], got {got}", excerpt(&check.text)))
        }
    }
}
