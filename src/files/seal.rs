//! A checksum inside an output, by which a later run knows the file as its own and unedited.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// An output has this where its format allows a remark. Saving fills in the digits.
pub const BLANK_SEAL: &str = "kosumi-seal-0000000000000000";
const DIGITS: usize = 16;
/// Users' text may quote seals, and each one that is tried costs a pass over the file.
const MOST_TRIED: usize = 16;

/// What an output is about: the command that makes it, and the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject(u64);

impl Subject {
    /// Stored files depend on `game` being spelled the same way by every version.
    pub fn new(command: &str, game: &str) -> Self {
        Self(xxh3_64(format!("{command}\n{game}").as_bytes()))
    }

    pub fn seal(self, text: &str) -> String {
        let checksum = xxh3_64_with_seed(text.as_bytes(), self.0);
        text.replacen(BLANK_SEAL, &format!("{}{checksum:0DIGITS$x}", label()), 1)
    }

    pub(super) fn has_sealed(self, text: &str) -> bool {
        text.match_indices(label()).take(MOST_TRIED).any(|(start, _)| {
            let rest = text.get(start + BLANK_SEAL.len()..);
            rest.is_some_and(|rest| self.seal(&[&text[..start], BLANK_SEAL, rest].concat()) == text)
        })
    }
}

fn label() -> &'static str {
    &BLANK_SEAL[..BLANK_SEAL.len() - DIGITS]
}
