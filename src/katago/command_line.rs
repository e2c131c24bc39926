//! KataGo's command line.

use std::ffi::OsString;

const LONG_FLAGS: [&str; 6] = [
    "-model",
    "-config",
    "-override-config",
    "-human-model",
    "-analysis-threads",
    "-quit-without-waiting",
];

/// KataGo's long flags have one dash. This gives them the usual two.
pub fn with_usual_dashes(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "gtp" || command == "analysis") {
        for argument in arguments.iter_mut().filter(|it| LONG_FLAGS.iter().any(|flag| *it == flag))
        {
            *argument = format!("-{}", argument.display()).into();
        }
    }
    arguments
}
