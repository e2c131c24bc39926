//! Saving a session: to a file on request, and to the state folder after every change.

use std::path::{Path, PathBuf};

use super::state::Session;
use crate::play::autosave::Kept;
use kosumi::sitting::{Notice, Sitting};

impl Session {
    /// The newest game that was left unfinished, as a session that has not begun. If this one
    /// was opened from a file, only a continuation of that file will do.
    pub fn newest_kept(&self) -> Option<Self> {
        let Kept { game, file, seats, autosave } = self.autosave.newest_kept(self.file.path())?;
        Some(Self {
            sitting: Sitting::resumed(game.clone(), seats, None),
            chosen_rules: self.chosen_rules,
            ..Self::new(game, file, seats, self.settings.clone(), autosave)
        })
    }

    /// Gives this game up for good.
    pub fn discard(mut self) {
        self.autosave.discard();
    }

    /// Where a save goes unless it is told otherwise.
    pub fn suggested_file(&self) -> PathBuf {
        self.file.suggested_file()
    }

    /// Whether saving to `path` would replace anything but this game's own, unchanged file.
    pub fn would_overwrite(&self, path: &Path) -> bool {
        self.file.would_overwrite(path)
    }

    pub(super) fn save(&mut self, path: &Path, overwrite: bool) {
        let shown = path.display();
        if !overwrite && self.would_overwrite(path) {
            return self.sitting.tell(Notice::warning(format!(
                "Not saved: {shown} already exists. To replace it, type: overwrite {shown}"
            )));
        }
        let notice = match self.file.save(path, self.sgf()) {
            Ok(()) => Notice::plain(format!("Saved as {shown}.")),
            Err(error) => Notice::warning(format!("Not saved: {shown}: {error}.")),
        };
        self.sitting.tell(notice);
        self.keep();
    }

    /// Goes on with the newest kept game. This one stays kept in its turn.
    pub(super) fn resume_newest(&mut self) {
        let Some(kept) = self.newest_kept() else {
            return self.sitting.tell(Notice::warning("There is no unfinished game to resume."));
        };
        *self = kept;
        self.sitting.tell(Notice::plain(format!("Resumed. {}", self.sitting.pairing())));
        self.begin();
    }

    pub(super) fn keep(&mut self) {
        if self.sitting.is_in_progress() {
            let text = self.sgf();
            self.autosave_failure =
                self.autosave.write(text, self.sitting.seats(), self.file.path()).err();
        } else {
            self.autosave.discard();
            self.autosave_failure = None;
        }
    }

    fn sgf(&self) -> String {
        let sitting = &self.sitting;
        self.file.text(sitting.game(), sitting.seats(), sitting.recorded_result())
    }
}
