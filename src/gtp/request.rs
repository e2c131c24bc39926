//! Splits a line into its id, its command name and its arguments.

use super::args::{Args, Int};
use super::failure::Failure;
use super::line::Line;

pub struct Request<'a> {
    /// The digits to repeat in the reply. Empty when there is no id.
    pub id: &'a str,
    /// The command's name and its arguments.
    pub words: Result<Args<'a>, Failure>,
}

impl<'a> Request<'a> {
    /// `None` for a line that gets no reply.
    pub fn read(line: &'a Line) -> Option<Self> {
        let (Line::Command(bytes) | Line::TooLong(bytes)) = line else { return None };
        let first_word = bytes.split(|&byte| byte == b' ').next().unwrap_or_default();
        let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
        let id = str::from_utf8(first_word).ok().filter(is_number).unwrap_or_default();
        if !id.is_empty()
            && let Err(failure) = Args::new(id).exactly::<Int>()
        {
            return Some(Self { id: "", words: Err(failure) });
        }
        let words = match line {
            Line::TooLong(_) => Err(Failure::LineTooLong),
            _ => str::from_utf8(&bytes[id.len()..]).map(Args::new).map_err(|_| Failure::NotText),
        };
        Some(Self { id, words })
    }
}
