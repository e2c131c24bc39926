//! Cuts a stream of bytes into lines and cleans them as GTP 2 lays down, in bounded memory.

use std::io::{self, BufRead, ErrorKind};

/// The longest command, in bytes. Comments do not count.
pub const MAX_LINE: usize = 1 << 20;
/// Enough of a comment to tell GoGui's interrupt from any other.
const COMMENT_KEPT: usize = 32;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// White space or a comment. It gets no reply.
    Blank,
    /// GoGui's `# interrupt`. It gets no reply.
    Interrupt,
    /// Never empty, and with no control byte, comment or outer space.
    Command(Vec<u8>),
    /// The start of a command that is longer than [`MAX_LINE`].
    TooLong(Vec<u8>),
}

/// The next line, or `None` at the end. The last line needs no line feed.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut draft: Option<Draft> = None;
    loop {
        let bytes = match input.fill_buf() {
            Ok([]) => return Ok(draft.map(Draft::finish)),
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let end = bytes.iter().position(|&byte| byte == b'\n');
        let used = end.map_or(bytes.len(), |end| end + 1);
        draft.get_or_insert_default().extend(&bytes[..used]);
        input.consume(used);
        if end.is_some() {
            return Ok(draft.map(Draft::finish));
        }
    }
}

#[derive(Default)]
struct Draft {
    command: Vec<u8>,
    comment: Option<Vec<u8>>,
    too_long: bool,
}

impl Draft {
    fn extend(&mut self, bytes: &[u8]) {
        let spaced = bytes.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte });
        for byte in spaced.filter(|byte| !byte.is_ascii_control()) {
            match &mut self.comment {
                Some(comment) if comment.len() < COMMENT_KEPT => comment.push(byte),
                Some(_) => return,
                None if byte == b'#' => self.comment = Some(Vec::new()),
                None if byte == b' ' && self.command.is_empty() => {}
                None if self.command.len() == MAX_LINE => self.too_long |= byte != b' ',
                None => {
                    self.command.push(byte);
                    if self.command == BYTE_ORDER_MARK {
                        self.command.clear();
                    }
                }
            }
        }
    }

    fn finish(mut self) -> Line {
        self.command.truncate(self.command.trim_ascii_end().len());
        self.command.shrink_to_fit();
        if self.too_long {
            Line::TooLong(self.command)
        } else if !self.command.is_empty() {
            Line::Command(self.command)
        } else if self.comment.is_some_and(|comment| comment.trim_ascii() == b"interrupt") {
            Line::Interrupt
        } else {
            Line::Blank
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    fn lines(bytes: &[u8], buffer: usize) -> Vec<Line> {
        let mut input = BufReader::with_capacity(buffer, bytes);
        std::iter::from_fn(|| read_line(&mut input).unwrap()).collect()
    }

    fn command(text: &str) -> Line {
        Line::Command(text.into())
    }

    #[test]
    fn lines_are_cleaned_however_the_bytes_arrive() {
        let input = "\u{feff} 1\tna\0me \r\n\n # note\n# interrupt\r\nundo # interrupt\nquit";
        let expected = [
            command("1 name"),
            Line::Blank,
            Line::Blank,
            Line::Interrupt,
            command("undo"),
            command("quit"),
        ];
        for buffer in 1..input.len() + 2 {
            assert_eq!(lines(input.as_bytes(), buffer), expected, "{buffer} bytes at a time");
        }
    }

    #[test]
    fn only_the_command_counts_towards_the_limit() {
        let (fits, spaces) = ("x".repeat(MAX_LINE), " ".repeat(MAX_LINE));
        let input = format!("{fits}\n{fits}x\n{spaces}name{spaces}#{fits}\n");
        let expected = [command(&fits), Line::TooLong(fits.into()), command("name")];
        assert!(lines(input.as_bytes(), 8192) == expected);
    }
}
