//! KataGo's command line.

use std::ffi::OsString;

const COMMANDS: [&str; 3] = ["gtp", "analysis", "benchmark"];
const LONG_FLAGS: [&str; 17] = [
    "-model",
    "-config",
    "-override-config",
    "-override-version",
    "-human-model",
    "-analysis-threads",
    "-quit-without-waiting",
    "-visits",
    "-threads",
    "-numpositions",
    "-sgf",
    "-boardsize",
    "-tune",
    "-time",
    "-fixed-batch-size",
    "-half-batch-size",
    "-help",
];

/// KataGo's long flags have one dash. This gives them the usual two.
pub fn with_usual_dashes(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_given = |command: &&str| arguments.get(1).is_some_and(|it| it == command);
    let Some(command) = COMMANDS.into_iter().find(is_given) else { return arguments };
    for argument in &mut arguments {
        if LONG_FLAGS.iter().any(|flag| argument == flag) {
            *argument = format!("-{}", argument.display()).into();
        } else if command == "benchmark" && argument == "-v" {
            // Everywhere else it means --verbose.
            *argument = "--visits".into();
        }
    }
    arguments
}
