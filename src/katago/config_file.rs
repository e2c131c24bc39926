//! The syntax of KataGo's config files: lines of `KEY = VALUE`, and `@include FILE`.

use std::path::{Path, PathBuf};

use crate::files;

/// One file may be included from several others, which could multiply without end.
const MOST_FILES: usize = 100;

/// Every key with its value, in the order of the lines.
pub fn read(path: &Path) -> Result<Vec<(String, String)>, String> {
    let mut reader = Reader::default();
    reader.include(path)?;
    Ok(reader.entries)
}

/// Reads `KEY=VALUE`.
pub fn pair(text: &str) -> Result<(&str, &str), String> {
    let (key, value) =
        text.split_once('=').ok_or_else(|| format!("expected KEY = VALUE, not '{text:.40}'"))?;
    Ok((key.trim(), value.trim()))
}

#[derive(Default)]
struct Reader {
    entries: Vec<(String, String)>,
    /// The files that are being read, the outermost first.
    open: Vec<PathBuf>,
    files: usize,
}

impl Reader {
    fn include(&mut self, path: &Path) -> Result<(), String> {
        let (name, real) = (path.display(), files::real_path(path));
        if self.open.contains(&real) {
            return Err(format!("{name} includes itself"));
        }
        self.files += 1;
        if self.files > MOST_FILES {
            return Err(format!("{name}: a config may have at most {MOST_FILES} files"));
        }
        let text = files::open_regular(path).and_then(files::read_text);
        let text = text.map_err(|error| format!("{name}: {error}"))?;
        self.open.push(real);
        for (number, line) in (1..).zip(text.lines()) {
            self.obey(line, path).map_err(|why| format!("{name}, line {number}: {why}"))?;
        }
        self.open.pop();
        Ok(())
    }

    fn obey(&mut self, line: &str, path: &Path) -> Result<(), String> {
        let line = without_comment(line).trim();
        if let Some(other) = line.strip_prefix("@include") {
            let other = other.trim_start_matches([' ', '\t', '=']).trim_matches(['"', '\'']);
            return self.include(&path.with_file_name("").join(other));
        }
        if !line.is_empty() {
            let (key, value) = pair(line)?;
            self.entries.push((key.into(), unquoted(value)));
        }
        Ok(())
    }
}

/// A `#` between quotes begins no comment.
fn without_comment(line: &str) -> &str {
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (place, letter) in line.char_indices() {
        match letter {
            '#' if !is_quoted => return &line[..place],
            '"' if !is_escaped => is_quoted = !is_quoted,
            _ => {}
        }
        is_escaped = is_quoted && letter == '\\' && !is_escaped;
    }
    line
}

fn unquoted(value: &str) -> String {
    let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.map_or_else(|| value.to_owned(), |inner| inner.replace("\\\"", "\""))
}
