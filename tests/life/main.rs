//! `kosumi solve` and `kosumi score`, through the real binary.

#[path = "../common/mod.rs"]
pub mod common;

mod score;
mod solve;

use std::path::Path;

/// The exit status, stdout and stderr of a command in `folder`.
fn run(folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let output = common::run(common::kosumi(arguments).current_dir(folder), input);
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), out, errors)
}

/// A record's root with these rows of `X`, `O` and `.` at the top left, and then `rest`.
fn record(size: usize, rows: &str, rest: &str) -> String {
    let stones = |mark: &str| -> String {
        let of_row = |(row, text): (u8, &str)| -> String {
            let columns = (b'a'..).zip(text.split_whitespace()).filter(|(_, it)| *it == mark);
            columns.map(|(column, _)| format!("[{}{}]", column as char, row as char)).collect()
        };
        (b'a'..).zip(rows.trim().lines()).map(of_row).collect()
    };
    format!("(;SZ[{size}]AB{}AW{}{rest})", stones("X"), stones("O"))
}

/// The one line that a command prints with `--json`.
fn json(arguments: &str, input: &str) -> serde_json::Value {
    let (_, line, errors) = run(Path::new("."), &format!("{arguments} --json -"), input);
    serde_json::from_str(&line).unwrap_or_else(|_| panic!("{line}{errors}"))
}
