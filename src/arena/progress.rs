//! What a match shows on stderr while it runs.

use indicatif::ProgressBar;

use super::played::{PlayedGame, Side};
use super::results::Results;
use super::schedule::Match;
use super::sprt::Sprt;
use crate::process::{note, progress_bar};
use crate::report::printable;

/// A bar on a terminal, and a line for each game in a log.
pub(super) struct Progress {
    bar: ProgressBar,
    is_quiet: bool,
    wins: [usize; 2],
}

impl Progress {
    pub fn new(plan: &Match, saved: &Results, is_quiet: bool) -> Self {
        let total = plan.share().count();
        match (&plan.output, saved.len()) {
            _ if is_quiet => {}
            (None, _) => note("No game is saved; --output FOLDER keeps them and allows resuming."),
            (Some(_), 0) => {}
            (Some(_), played) => note(format_args!("Resuming with {played} of {total} played.")),
        }
        let template = "{wide_bar} {pos}/{len}  {msg}  {eta} left";
        let bar = if is_quiet { ProgressBar::hidden() } else { progress_bar(template, total) };
        bar.set_position(saved.len() as u64);
        bar.reset_eta();
        let wins = |side| saved.games().filter(|played| played.winner == Some(side)).count();
        Self { bar, is_quiet, wins: Side::BOTH.map(wins) }
    }

    pub fn show(&mut self, played: &PlayedGame, sprt: Option<&Sprt>) {
        if let Some(winner) = played.winner {
            self.wins[winner as usize] += 1;
        }
        let llr = sprt.map(|test| format!(", LLR {:.2}", test.llr)).unwrap_or_default();
        let standing = format!("A {}, B {}{llr}", self.wins[0], self.wins[1]);
        if !self.is_quiet && self.bar.is_hidden() {
            note(format_args!("{played}; {standing}"));
        } else if played.ending.is_forfeit() {
            self.bar.println(printable::line(played));
        }
        self.bar.set_message(standing);
        self.bar.inc(1);
    }
}
