//! Loading and saving SGF.

use std::path::Path;

use crate::files;
use crate::gtp::args::{Args, Int};
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply};
use crate::gtp::session::Session;
use kosumi::sgf::{self, Collection, Details, Loaded, Original, Terms};

/// Answers with the colour to move, as GNU Go does.
pub fn loadsgf(session: &mut Session, args: Args) -> Reply {
    let (path, before_move) = path_and_move(args.text(), |path| Path::new(path).exists())?;
    let terms = Terms {
        chosen_rules: session.options.chosen_rules,
        default_rules: session.options.default_rules,
        chosen_komi: session.options.forced_komi,
        default_komi: Some(session.even_komi),
    };
    let cannot_load = |error: sgf::Error| Failure::CannotLoad(error.to_string());
    let file = files::read_record(Path::new(path)).map_err(cannot_load)?;
    let converted_file = file.is_converted.then(|| path.into());
    let (original, Loaded { game, to_move }) =
        Original::load(file, terms, before_move).map_err(cannot_load)?;
    if let Some(notice) = original.assumed(&game).notice() {
        log::warn!("{notice}");
    }
    if game.is_even() {
        session.even_komi = game.komi();
    }
    session.start_game(game);
    session.set_to_move(to_move);
    (session.original, session.converted_file) = (Some(original), converted_file);
    Ok(to_move.to_string())
}

/// Saves the game, or with no file or `-` answers with it. A finished game has its result.
pub fn printsgf(session: &mut Session, args: Args) -> Reply {
    let path = match args.text() {
        "" | "-" => None,
        text => Some(Path::new(unquoted(text)?)),
    };
    let is_converted = path.zip(session.converted_file.as_ref());
    if is_converted.is_some_and(|(a, b)| same_file::is_same_file(a, b).unwrap_or(false)) {
        return Err(Failure::CannotSave("it was loaded from another format than SGF".into()));
    }
    let game = &session.engine.game;
    let has_result = session.original.as_ref().is_some_and(|it| it.has_result_of(game));
    let result = (game.is_over() && !has_result).then(|| session.engine.final_score().to_string());
    let text = as_sgf(session, result);
    let Some(path) = path else { return Ok(text) };
    files::save(path, text).map_err(|error| Failure::CannotSave(error.to_string()))?;
    DONE
}

/// Puts the moves so far in the record, since the game forgets them when stones are set up.
pub fn keep_moves(session: &mut Session) {
    if !session.engine.game.turns().is_empty() {
        let file = Collection::parse(as_sgf(session, None).as_bytes());
        let kept = file.and_then(|file| Original::load(file, Terms::default(), None));
        session.original = kept.ok().map(|(original, _)| original).or(session.original.take());
    }
}

fn as_sgf(session: &Session, result: Option<String>) -> String {
    let (game, details) = (&session.engine.game, Details { result, ..Details::default() });
    match &session.original {
        Some(original) => original.write(game, &details),
        None => sgf::write(game, &details),
    }
}

/// Reads `FILE [MOVE]`. A path may hold spaces and quotes and end in a number, so a file that
/// `exists` under just the name that was written comes before any other reading.
fn path_and_move(
    text: &str,
    exists: impl Fn(&str) -> bool,
) -> Result<(&str, Option<usize>), Failure> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_a_file = exists(text) || between_quotes(text).is_some_and(&exists);
    let (path, number) = match text.rsplit_once(' ') {
        Some((path, last)) if !is_a_file => {
            let path = path.trim_end_matches(' ');
            let is_whole = exists(path) || between_quotes(path).is_some();
            if is_number(last) || is_whole { (path, last) } else { (text, "") }
        }
        _ => (text, ""),
    };
    let before_move = Args::new(number).exactly::<Option<Int>>()?.map(Int::count);
    Ok((if exists(path) { path } else { unquoted(path)? }, before_move))
}

/// The path without the quotes that GoGui puts around one with spaces.
fn unquoted(text: &str) -> Result<&str, Failure> {
    match between_quotes(text).unwrap_or(text) {
        "" => Err(Failure::Syntax("expected a file name".into())),
        // A `#` begins a comment even between quotes, and what is left names another file.
        _ if text.starts_with('"') && !text[1..].contains('"') => {
            Err(Failure::Syntax("the file name has no closing quote; it may not hold a #".into()))
        }
        path => Ok(path),
    }
}

fn between_quotes(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}
