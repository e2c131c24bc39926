//! A file of games against itself, one line of JSON each, which only ever grows.

use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::self_play::{SearchedGame, SelfPlay};
use crate::files;

/// Plays games until the file holds `count`. Each has a seed of its own, so it can be resumed.
pub fn fill_with_games(
    path: &Path,
    count: usize,
    self_play: SelfPlay,
    seed: u32,
) -> Result<(), Box<dyn Error>> {
    let (games, whole_lines) = if path.exists() { read_games(path)? } else { (Vec::new(), 0) };
    let mut file = File::options().append(true).create(true).open(path).map_err(at(path))?;
    file.set_len(whole_lines).map_err(at(path))?;
    for number in games.len()..count {
        let game = self_play.play(u64::from(seed) << 32 | number as u64);
        file.write_all((serde_json::to_string(&game)? + "\n").as_bytes()).map_err(at(path))?;
    }
    Ok(())
}

/// The games in a file and the bytes that they take. A last line that was cut off is left out.
pub fn read_games(path: &Path) -> Result<(Vec<SearchedGame>, u64), String> {
    let text = files::open_regular(path).and_then(std::io::read_to_string).map_err(at(path))?;
    let (whole, torn) = text.split_at(text.rfind('\n').map_or(0, |last| last + 1));
    let start = r#"{"size":"#;
    if !torn.starts_with(start) && !start.starts_with(torn) {
        return Err(format!("{}: not a file of games", path.display()));
    }
    let games = serde_json::Deserializer::from_str(whole).into_iter().collect::<Result<_, _>>();
    Ok((games.map_err(at(path))?, whole.len() as u64))
}

/// Puts the file's name before an error.
pub fn at<E: Error>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}
