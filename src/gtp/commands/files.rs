//! Loading and saving SGF.

use std::path::Path;

use super::DONE;
use crate::files;
use crate::gtp::args::{Args, Int};
use crate::gtp::failure::Failure;
use crate::gtp::output::Reply;
use crate::gtp::session::Session;
use kosumi::rules::Rules;
use kosumi::sgf::{self, Details, Loaded, Terms};

/// Answers with the colour to move, as GNU Go does.
pub fn loadsgf(session: &mut Session, args: Args) -> Reply {
    let (path, before_move) = path_and_move(args.text(), |path| Path::new(path).exists())?;
    let terms = Terms {
        chosen_rules: session.options.chosen_rules,
        default_komi: Some(session.engine.game.komi()),
        ..Terms::default()
    };
    let load = |record: sgf::Collection| {
        if terms.chosen_rules.is_none() {
            record.warn_of_unknown_rules(Rules::SIMPLE);
        }
        sgf::MainLine::new(&record, terms)?.replay(before_move)
    };
    let Loaded { game, to_move } = (files::read_record(Path::new(path)).and_then(load))
        .map_err(|error| Failure::CannotLoad(error.to_string()))?;
    session.start_game(game);
    session.set_to_move(to_move);
    Ok(to_move.to_string())
}

/// Saves the game, or with no file or `-` answers with it. A finished game has its result.
pub fn printsgf(session: &mut Session, args: Args) -> Reply {
    let path = match args.text() {
        "" | "-" => None,
        text => Some(unquoted(text)?),
    };
    let result = session.engine.game.is_over().then(|| session.engine.final_score().to_string());
    let text = sgf::write(&session.engine.game, &Details { result, ..Details::default() });
    let Some(path) = path else { return Ok(text) };
    files::save(Path::new(path), text).map_err(|error| Failure::CannotSave(error.to_string()))?;
    DONE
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
