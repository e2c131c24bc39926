//! The SGF of one game of a match.

use std::path::Path;

use super::error::Error;
use super::played::{PlayedGame, Side};
use super::terms::StoredTerms;
use crate::files;
use kosumi::rules::Game;
use kosumi::sgf;

pub fn save(
    path: &Path,
    played: &PlayedGame,
    game: &Game,
    terms: &StoredTerms,
) -> Result<(), Error> {
    let name = |side: Side| Some(format!("{side}: {}", played.effort(side).name));
    let details = sgf::Details {
        black: name(played.black),
        white: name(!played.black),
        result: Some(played.result.clone()),
        comment: Some(format!("A: {}\nB: {}\n{played}", terms.a, terms.b)),
    };
    files::save(path, sgf::write(game, &details)).map_err(Error::writing(path))
}
