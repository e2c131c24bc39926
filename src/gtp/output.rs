//! Writes replies, whole or a line at a time.

use std::fmt::Display;
use std::io::{self, Write};

use super::failure::Failure;

/// A successful reply's text, or the reason for a refusal.
pub type Reply = Result<String, Failure>;

/// The reply of a command that has nothing to say.
pub const DONE: Reply = Ok(String::new());

pub struct Output<'a> {
    writer: &'a mut dyn Write,
    /// The id of the command being answered.
    id: String,
    /// Whether the current reply's header has been sent.
    streaming: bool,
    /// The first write that failed. Nothing is written after it.
    error: Option<io::Error>,
}

impl<'a> Output<'a> {
    pub fn new(writer: &'a mut dyn Write) -> Self {
        Self { writer, id: String::new(), streaming: false, error: None }
    }

    pub fn begin(&mut self, id: &str) {
        id.clone_into(&mut self.id);
        self.streaming = false;
    }

    /// Sends the header as a line of its own. The command can no longer fail.
    pub fn open_stream(&mut self) {
        self.streaming = true;
        self.send(&format!("={}\n", self.id));
    }

    /// Sends one line of a reply that is open.
    pub fn stream(&mut self, line: &str) {
        log::debug!("sent: {line}");
        self.send(&format!("{line}\n"));
    }

    /// Sends the reply, or the rest of one that is open.
    pub fn finish(&mut self, reply: Reply) -> io::Result<()> {
        let (sign, text) = match reply {
            Ok(text) => ('=', unbroken(&text)),
            Err(failure) => ('?', unbroken(&failure.to_string())),
        };
        let framed = match (self.streaming, text.is_empty()) {
            // The space is there before no text too: without it GoGui reads `=7` as the result 7.
            (false, _) => format!("{sign}{} {text}\n\n", self.id),
            (true, false) => format!("{text}\n\n"),
            (true, true) => "\n".to_owned(),
        };
        log::info!("sent: {}", framed.trim_end());
        self.send(&framed);
        self.error.take().map_or(Ok(()), Err)
    }

    pub fn is_broken(&self) -> bool {
        self.error.is_some()
    }

    fn send(&mut self, text: &str) {
        if !self.is_broken() {
            let sent = self.writer.write_all(text.as_bytes());
            self.error = sent.and_then(|()| self.writer.flush()).err();
        }
    }
}

/// `text` without trailing spaces, or empty lines that would end the reply. The first line may be
/// empty, since it shares a line with the header.
fn unbroken(text: &str) -> String {
    let mut lines = text.lines().map(str::trim_end);
    joined(lines.next().into_iter().chain(lines.filter(|line| !line.is_empty())), "\n")
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// A number that always has a decimal point and is never `-0.0`.
pub fn decimal(number: f32, places: usize) -> String {
    let text = format!("{number:.places$}");
    match text.strip_prefix('-') {
        Some(digits) if digits.bytes().all(|byte| matches!(byte, b'0' | b'.')) => digits.to_owned(),
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_a_reply_early() {
        assert_eq!(unbroken("\na \r\n\r\n \nb\n\n"), "\na\nb");
        assert_eq!(unbroken("\n\n"), "");
    }

    #[test]
    fn decimals_keep_their_point_and_lose_a_negative_zero() {
        assert_eq!([1.0, -0.001, -0.25].map(|x| decimal(x, 2)), ["1.00", "0.00", "-0.25"]);
    }
}
