//! What points a newcomer to the right command.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ContextValue};

use crate::files;
use crate::gtp::controller::EngineCommand;

/// The commands that `--help` lists after the flags, by who needs them.
const LATER: [(&str, &[&str]); 2] = [
    ("Commands for clients that start KataGo", &["gtp", "analysis", "benchmark", "version"]),
    ("Commands for developers", &["match", "regress", "bench", "learn"]),
];

/// clap has one list of commands. This takes some out of it, and lists them at the end.
pub fn with_later_commands(mut program: Command) -> Command {
    let (heading, literal) =
        (*program.get_styles().get_header(), *program.get_styles().get_literal());
    let mut text = String::new();
    for (title, names) in LATER {
        text += &format!("\n{heading}{title}:{heading:#}\n");
        for name in names {
            program = program.mut_subcommand(name, |command| {
                let about = command.get_about().map(ToString::to_string).unwrap_or_default();
                text += &format!("  {literal}{name:9}{literal:#}  {about}\n");
                command.hide(true)
            });
        }
    }
    program.after_help(text.trim().to_owned())
}

/// A better answer than clap's to a file or a farewell where a command belongs.
pub fn advice(program: &Command, words: &[OsString], error: &clap::Error) -> Option<String> {
    if program.find_subcommand(words.get(1)?).is_some() {
        return None;
    }
    let stray = error.get(ContextKind::InvalidSubcommand).or(error.get(ContextKind::InvalidArg));
    let Some(ContextValue::String(word)) = stray else { return None };
    let path = Path::new(word);
    let (opening, file) = match word.to_lowercase().as_str() {
        "exit" | "quit" => ("there is nothing to leave: kosumi is not running".to_owned(), None),
        _ if word.starts_with('-') || program.find_subcommand(word).is_some() => return None,
        _ if files::is_named_as_a_record(path) || path.exists() => {
            (format!("say what to do with {word}"), Some(word))
        }
        _ => return None,
    };
    let mut text = format!("kosumi: {opening}. Try one of these, or kosumi --help:\n");
    for (name, example, purpose) in [
        ("review", Some("game.sgf"), "judge every move of a game"),
        ("play", None, "play in the terminal"),
        ("solve", Some("problem.sgf"), "answer a life-and-death problem"),
    ] {
        if name != "play" || !path.is_dir() {
            let arguments = [Some(name), file.map(String::as_str).or(example)];
            let arguments = arguments.into_iter().flatten().map(str::to_owned).collect();
            let command = EngineCommand::new("kosumi".to_owned(), arguments).to_string();
            text += &format!("  {command:28}  # {purpose}\n");
        }
    }
    Some(text)
}
