//! Any bytes as a game record.

#![no_main]

use kosumi::rules::Game;
use kosumi::sgf::{Collection, Details, Error, MainLine, Original, Terms, write};

libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input));

/// Whatever can be read must print as text that reads back the same, and a game that loads must
/// come back the same from its own record.
fn check(bytes: &[u8]) {
    let Ok(record) = Collection::parse(bytes) else { return };
    let text = record.to_string();
    assert_eq!(Collection::parse(text.as_bytes()).unwrap().to_string(), text);

    let Ok(game) = replay(&record) else { return };
    let saved = write(&game, &Details::default());
    let again = replay(&Collection::parse(saved.as_bytes()).unwrap()).unwrap();
    let essentials = |game: &Game| (*game.position(), game.komi(), game.rules());
    assert_eq!(essentials(&again), essentials(&game), "{saved}");

    let (original, loaded) = Original::load(record, Terms::default(), Some(2)).unwrap();
    let saved = original.write(&loaded.game, &Details::default());
    let again = replay(&Collection::parse(saved.as_bytes()).unwrap()).unwrap();
    assert!(again.position().same_stones(loaded.game.position()), "{saved}");
}

fn replay(record: &Collection) -> Result<Game, Error> {
    Ok(MainLine::new(record, Terms::default())?.replay(None)?.game)
}
