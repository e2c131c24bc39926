//! The entry points of the fuzz targets. Each panics when a promise is broken.

pub use crate::gtp::fuzzing::gtp;
use crate::rules::Game;
use crate::sgf::{Collection, Details, Error, MainLine, Terms, write};

/// Whatever can be read must print as text that reads back the same, and a game that loads must
/// come back the same from its own record.
pub fn sgf(bytes: &[u8]) {
    let Ok(record) = Collection::parse(bytes) else { return };
    let text = record.to_string();
    assert_eq!(Collection::parse(text.as_bytes()).unwrap().to_string(), text);

    let Ok(game) = replay(&record) else { return };
    let saved = write(&game, &Details::default());
    let again = replay(&Collection::parse(saved.as_bytes()).unwrap()).unwrap();
    let essentials = |game: &Game| (*game.position(), game.komi(), game.rules());
    assert_eq!(essentials(&again), essentials(&game), "{saved}");
}

fn replay(record: &Collection) -> Result<Game, Error> {
    Ok(MainLine::new(record, Terms::default())?.replay(None)?.game)
}
