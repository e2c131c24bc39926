//! What the terminal says beyond a sitting's own words.

use super::state::Session;
use crate::play::thinker::Errand;
use kosumi::engine::Rank;
use kosumi::sitting::Notice;

pub fn ranks() -> String {
    format!(
        "Type a rank from {} to {}, or auto to have it follow your results.",
        Rank::WEAKEST,
        Rank::STRONGEST
    )
}

impl Session {
    /// What has happened since the person last acted, and any trouble that lasts.
    pub fn notices(&self) -> Vec<Notice> {
        let trouble = self.autosave_failure.as_ref().map(|error| {
            Notice::warning(format!("Autosave failed: {error}. Save to keep this game."))
        });
        self.sitting.notices().iter().cloned().chain(trouble).collect()
    }

    /// Whose turn it is, or what is being waited for.
    pub fn turn(&self) -> String {
        match self.pending() {
            Some(Errand::Review) => {
                let done = self.inquiry.as_ref().map_or(0, |inquiry| inquiry.steps());
                format!("Review {}%", 100 * done / self.sitting.game().turns().len().max(1))
            }
            _ if self.is_reviewing() => "Review".into(),
            Some(Errand::Ask(question)) => self.sitting.turn(Some(question)),
            _ => self.sitting.turn(None),
        }
    }

    /// The sitting's, unless a review has the screen.
    pub fn result(&self) -> Option<(String, Vec<String>)> {
        self.sitting.result().filter(|_| !self.is_reviewing())
    }

    /// What to say on the way out.
    pub fn farewell(&self) -> Option<String> {
        match &self.autosave_failure {
            Some(error) => Some(format!("The unfinished game could not be kept: {error}.")),
            None if self.sitting.is_in_progress() => {
                Some("The game is kept. Run `kosumi play` to go on with it.".into())
            }
            None => None,
        }
    }
}
