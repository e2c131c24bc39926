//! Text from files, their names and other programs must not command the terminal.

/// `text` on one line, with each control character spelled out.
pub fn line(text: impl ToString) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.to_string().chars().map(spell).collect()
}

/// The same for each of its lines.
pub fn lines(text: impl ToString) -> String {
    text.to_string().split('\n').map(line).collect::<Vec<_>>().join("\n")
}
