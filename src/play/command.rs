//! What a player can ask for, and how it is typed.

use std::path::PathBuf;
use std::str::FromStr;

use clap::ValueEnum;
use kosumi::board::{Color, Move, Size};
use kosumi::engine::{Level, Rank};
use kosumi::rules::Rules;
use kosumi::sitting::{Opponent, RankChoice};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Play(Move),
    Hint,
    Undo,
    Resign,
    New(Option<Size>),
    Save(Option<PathBuf>),
    /// Saves even over a file that holds something else.
    Overwrite(PathBuf),
    Opponent(Opponent),
    Level(Level),
    /// With none, it asks which.
    Rank(Option<RankChoice>),
    Rules(Rules),
    Color(Color),
    /// Takes back the passes that ended the game.
    PlayOn,
    /// Starts a review, or goes to its next mistake.
    Review,
    Back,
    Done,
    Resume,
    Help,
    Quit,
}

impl FromStr for Command {
    type Err = String;

    /// Reads a point or a word in any letter case. The commonest words shorten to one letter.
    fn from_str(line: &str) -> Result<Self, String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (word, rest) = (word.to_lowercase(), rest.trim());
        let alone = match (word.as_str(), rest) {
            ("n" | "new", _) if rest.is_empty() || rest.eq_ignore_ascii_case("game") => {
                return Ok(Self::New(None));
            }
            ("n" | "new", size) => {
                let size = size.parse().map_err(|error| format!("Not understood: {error}."))?;
                return Ok(Self::New(Some(size)));
            }
            ("s" | "save", "") => Self::Save(None),
            ("s" | "save", file) => return Ok(Self::Save(Some(file_name(file)))),
            ("overwrite", "") => return Err("Name the file: overwrite FILE.".into()),
            ("overwrite", file) => return Ok(Self::Overwrite(file_name(file))),
            ("rank", "") => Self::Rank(None),
            ("rank", rank) => return ranked(rank),
            _ if word.starts_with(|c: char| c.is_ascii_digit()) && line.parse::<Rank>().is_ok() => {
                return ranked(line);
            }
            ("auto", _) => Self::Rank(Some(RankChoice::Auto)),
            ("rules", name) => {
                return name.parse().map(Self::Rules).map_err(|_| {
                    "Type rules and then simple, chinese, japanese, tromp-taylor, aga or new-zealand.".into()
                });
            }
            ("play", on) if on.eq_ignore_ascii_case("on") => return Ok(Self::PlayOn),
            ("review" | "next", _) => Self::Review,
            ("back", _) => Self::Back,
            ("done", _) => Self::Done,
            ("p", _) => Self::Play(Move::Pass),
            ("h" | "hint", _) => Self::Hint,
            ("u" | "undo", _) => Self::Undo,
            ("r" | "resign", _) => Self::Resign,
            ("resume", _) => Self::Resume,
            ("?" | "help", _) => Self::Help,
            ("q" | "quit" | "exit", _) => Self::Quit,
            ("black", _) => Self::Color(Color::Black),
            ("white", _) => Self::Color(Color::White),
            (word, _) => (word.parse().ok().map(Self::Play))
                .or_else(|| Level::named(word).map(Self::Level))
                .or_else(|| Opponent::from_str(word, true).ok().map(Self::Opponent))
                .ok_or_else(|| unknown(word))?,
        };
        if rest.is_empty() { Ok(alone) } else { Err(format!("Nothing may follow \"{word}\".")) }
    }
}

fn ranked(text: &str) -> Result<Command, String> {
    let choice = text.parse().map_err(|error| format!("Not understood: {error}."))?;
    Ok(Command::Rank(Some(choice)))
}

fn unknown(word: &str) -> String {
    if word.strip_prefix('i').is_some_and(|row| row.parse::<u8>().is_ok()) {
        return "There is no column I: the letters go from H to J.".into();
    }
    let shown: String = word.chars().take(20).collect();
    format!("\"{shown}\" is neither a point, such as B2, nor a command. Type ? for help.")
}

/// A typed file name as a shell would take it, with `.sgf` added if it has no extension.
pub fn file_name(text: &str) -> PathBuf {
    let text = text.trim();
    let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let text = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text);
    let mut path = match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(text),
    };
    if path.extension().is_none() && !path.exists() && !text.ends_with(std::path::is_separator) {
        path.set_extension("sgf");
    }
    path
}
