//! The one rule for replacing a file: only a command's own output for the same game, not edited
//! since, unless the user says `--overwrite`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::reading::open_regular;
use super::saving::{check_saveable, free_name, save};
use super::seal::Subject;
use super::snapshot::Snapshot;

/// No output is larger, so a larger file is not read to look for a seal.
const MAX_SEALED_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("cannot save {}: {why}", path.display())]
    Unsaveable { path: PathBuf, why: io::Error },
    #[error("{} exists; add --overwrite to replace it", .0.display())]
    Exists(PathBuf),
    #[error(
        "{} exists, and is not this command's unedited output for the same game; add --overwrite to replace it",
        .0.display()
    )]
    NotOurs(PathBuf),
    #[error("{} changed meanwhile and is left as it is; the output is in {}", path.display(), beside.display())]
    Changed { path: PathBuf, beside: PathBuf },
}

/// A file that a command has the right to write.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    subject: Option<Subject>,
    expected: Snapshot,
    /// What a file beside it is called after, if it changes.
    label: &'static str,
}

impl Output {
    /// Applies the rule, before any long work, and changes nothing. An output with no `subject`
    /// bears no seal, so only `overwrite` replaces it.
    pub fn claim(
        path: &Path,
        subject: Option<Subject>,
        overwrite: bool,
    ) -> Result<Self, OutputError> {
        let unsaveable = |why| OutputError::Unsaveable { path: path.to_owned(), why };
        check_saveable(path).map_err(unsaveable)?;
        if is_printed_to(path) {
            return Err(unsaveable(io::Error::other("this command also prints to it")));
        }
        let expected = Snapshot::of(path);
        if expected != Snapshot::Nothing && !overwrite {
            let subject = subject.ok_or_else(|| OutputError::Exists(path.to_owned()))?;
            if !Self::is_own(path, subject) {
                return Err(OutputError::NotOurs(path.to_owned()));
            }
        }
        Ok(Self { path: path.to_owned(), subject, expected, label: "new" })
    }

    /// Whether `path` is an unedited output about `subject`.
    pub fn is_own(path: &Path, subject: Subject) -> bool {
        let text = open_regular(path).and_then(|it| io::read_to_string(it.take(MAX_SEALED_BYTES)));
        text.is_ok_and(|text| subject.has_sealed(&text))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// If the file changes, the output goes to `NAME.LABEL.sgf` in place of `NAME.new.sgf`.
    pub fn or_beside_as(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    /// Seals the text and saves it whole, as often as needed. A file that has appeared or changed
    /// meanwhile is left alone: the text goes beside it, and the error says where.
    pub fn save(&mut self, text: &str) -> Result<(), OutputError> {
        let text = self.subject.map_or_else(|| text.to_owned(), |subject| subject.seal(text));
        let write = |path: &Path| {
            save(path, &text).map_err(|why| OutputError::Unsaveable { path: path.to_owned(), why })
        };
        if self.expected.is_outdated(&self.path) {
            let beside = free_name(&self.path, self.label);
            write(&beside)?;
            return Err(OutputError::Changed { path: self.path.clone(), beside });
        }
        write(&self.path)?;
        self.expected = Snapshot::of_bytes(text.as_bytes());
        Ok(())
    }
}

/// As with `/dev/stdout`, or a redirection to the same file. A save would cut the stream off.
fn is_printed_to(path: &Path) -> bool {
    let streams = [Handle::stdout(), Handle::stderr()];
    Handle::from_path(path).is_ok_and(|file| streams.iter().flatten().any(|stream| *stream == file))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::seal::BLANK_SEAL;
    use super::*;

    #[test]
    fn only_an_unedited_output_of_the_same_command_and_game_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("out.sgf");
        let may = |command, game| Output::claim(path, Some(Subject::new(command, game)), false);
        fs::write(path, "").unwrap();
        may("review", "a").unwrap().save(&format!("(;C[kosumi-seal-é]X[{BLANK_SEAL}])")).unwrap();
        assert!(may("review", "a").is_ok());
        assert!(may("review", "b").is_err() && may("solve", "a").is_err());
        assert!(Output::claim(path, None, false).is_err());

        fs::write(path, fs::read_to_string(path).unwrap().replace('é', "è")).unwrap();
        assert!(may("review", "a").is_err() && Output::claim(path, None, true).is_ok());
    }

    #[test]
    fn a_file_that_appears_or_changes_after_the_claim_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("out.txt");
        for (theirs, beside) in [("one", "out.new.txt"), ("two", "out.new-2.txt")] {
            let mut output = Output::claim(path, None, true).unwrap();
            fs::write(path, theirs).unwrap();
            assert!(output.save("ours").unwrap_err().to_string().contains(beside));
            assert_eq!(fs::read_to_string(path).unwrap(), theirs);
            assert_eq!(fs::read_to_string(folder.path().join(beside)).unwrap(), "ours");
        }
        let mut output = Output::claim(path, None, true).unwrap();
        assert!(output.save("first").is_ok() && output.save("second").is_ok());
    }
}
