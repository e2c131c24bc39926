//! One input file, and what tells its games from any others.

use std::path::{Path, PathBuf};

use kosumi::sgf::{Collection, Node, Record};

use crate::files::{self, Subject};

/// What planning needs to know of a command.
pub struct Work {
    pub verb: &'static str,
    /// What an output is called after if it has to go beside a file that has changed.
    pub participle: &'static str,
    /// Tells the games or problems of one file from those of any other.
    pub key: fn(&Collection) -> String,
}

/// A file to read, and the right to write its outputs.
pub struct Source {
    pub path: PathBuf,
    pub games: usize,
    pub subject: Subject,
    pub is_converted: bool,
    /// Standard input cannot be read again. Files are, so that a large batch takes little memory.
    kept: Option<Collection>,
}

impl Source {
    pub fn survey(path: PathBuf, work: &Work) -> Result<Self, String> {
        let file = load(&path)?;
        Ok(Self {
            games: file.roots().len(),
            subject: Subject::new(work.verb, &(work.key)(&file)),
            is_converted: file.is_converted,
            kept: (path == Path::new(files::STDIN)).then_some(file),
            path,
        })
    }

    /// There is no answer if it can no longer be read.
    pub fn inspect<T>(&self, question: impl FnOnce(&Collection) -> T) -> Option<T> {
        match &self.kept {
            Some(file) => Some(question(file)),
            None => load(&self.path).ok().as_ref().map(question),
        }
    }

    /// This comes after the claims, so an edit is either read here or noticed by the save.
    pub fn read(&mut self, work: &Work) -> Result<Collection, String> {
        let file = self.kept.take().map_or_else(|| load(&self.path), Ok)?;
        if Subject::new(work.verb, &(work.key)(&file)) != self.subject {
            return Err(format!("{} has become another game meanwhile", self.path.display()));
        }
        Ok(file)
    }
}

fn load(path: &Path) -> Result<Collection, String> {
    files::read_input(path).map_err(|why| format!("cannot load {}: {why}", path.display()))
}

/// A record's board, players, stones and moves. Notes on it leave it the same game.
pub fn key_of(record: Record) -> String {
    let heading = ["SZ", "PB", "PW", "DT"].map(|name| record.game_info(name).unwrap_or_default());
    let stones: String = record.nodes().map(|(_, node)| stones_in(node)).collect();
    format!("({}{stones})", heading.join("\n"))
}

pub fn stones_in(node: &Node) -> String {
    let spell = |name| Some(format!("{name}[{}]", node.text(name)?));
    ["AB", "AW", "AE", "B", "W"].into_iter().filter_map(spell).collect()
}
