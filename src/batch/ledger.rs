//! What became of each file of a batch.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;
use std::process::ExitCode;

use serde_json::{Value, json};

use crate::files::Skip;
use crate::process;

#[derive(Default)]
pub struct Ledger {
    done: usize,
    skipped: BTreeMap<Skip, usize>,
    failed: usize,
    has_errors: bool,
}

impl Ledger {
    pub fn skip(&mut self, path: &Path, why: Skip) {
        log::info!("{} is skipped: {}", path.display(), reason(why));
        *self.skipped.entry(why).or_default() += 1;
    }

    /// Tells the user at once. The file may go on to its other games.
    pub fn complain(&mut self, why: impl Display) {
        self.has_errors = true;
        process::complain(why);
    }

    pub fn finish_file(&mut self, is_whole: bool) {
        *(if is_whole { &mut self.done } else { &mut self.failed }) += 1;
    }

    pub fn fail_file(&mut self, why: impl Display) {
        self.complain(why);
        self.finish_file(false);
    }

    pub fn status(&self) -> ExitCode {
        if self.has_errors { process::FAILED.into() } else { ExitCode::SUCCESS }
    }

    pub fn to_json(&self) -> Value {
        json!({"done": self.done, "skipped": self.all_skipped(), "failed": self.failed})
    }

    fn all_skipped(&self) -> usize {
        self.skipped.values().sum()
    }
}

impl Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files = if self.done == 1 { "file" } else { "files" };
        let Self { done, failed, .. } = self;
        write!(f, "{done} {files} done, {} skipped, {failed} failed.", self.all_skipped())?;
        let reasons = self.skipped.iter().map(|(&why, count)| format!("{} ({count})", reason(why)));
        match reasons.collect::<Vec<_>>().join(", ") {
            reasons if reasons.is_empty() => Ok(()),
            reasons => write!(f, " Skipped as {reasons}."),
        }
    }
}

fn reason(why: Skip) -> &'static str {
    match why {
        Skip::NotARecord => "not a game record",
        Skip::Repeated => "found twice",
        Skip::EarlierOutput => "in the output folder",
    }
}
