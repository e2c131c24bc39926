//! The SGF of one game of a match.

use std::path::Path;

use super::terms::StoredTerms;
use super::{Error, Record, Side};
use crate::files;
use kosumi::rules::Game;
use kosumi::sgf;

pub fn save(path: &Path, record: &Record, game: &Game, terms: &StoredTerms) -> Result<(), Error> {
    let name = |side: Side| Some(format!("{side}: {}", record.effort(side).name));
    let details = sgf::Details {
        black: name(record.black),
        white: name(!record.black),
        result: Some(record.result.clone()),
        comment: Some(format!("A: {}\nB: {}\n{record}", terms.a, terms.b)),
    };
    files::save(path, sgf::write(game, &details)).map_err(Error::writing(path))
}
