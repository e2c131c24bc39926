//! What a network is called on the command line, and in the name of its file.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

/// The endings of networks' files, each before any that it ends in.
pub const ENDINGS: [&str; 6] = [".bin.gz", ".txt.gz", ".net.gz", ".bin", ".txt", ".net"];
pub const BUILT_IN: &str = "built-in";
const MOST_BYTES: usize = 100;

/// One word that is safe in a path and in a shell. It is in lower case, since many file systems
/// do not tell the cases apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl Name {
    /// The file's name less its ending, with hyphens for what a name cannot have.
    pub fn for_file(path: &Path) -> Option<Self> {
        let whole = path.file_name()?.to_string_lossy().to_lowercase();
        let stem = ending_of(path).and_then(|it| whole.strip_suffix(it)).unwrap_or(&whole);
        let words: Vec<_> = stem.split(|c| !is_allowed(c)).filter(|it| !it.is_empty()).collect();
        words.join("-").parse().ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_built_in(&self) -> bool {
        self.0 == BUILT_IN
    }
}

pub fn ending_of(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    ENDINGS.into_iter().find(|ending| name.ends_with(ending))
}

fn is_allowed(c: char) -> bool {
    c.is_alphanumeric() || "-_.".contains(c)
}

impl FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_lowercase();
        let is_fit = name.starts_with(char::is_alphanumeric)
            && name.chars().all(is_allowed)
            && name.len() <= MOST_BYTES;
        is_fit.then_some(Self(name)).ok_or_else(|| {
            format!(
                "a name has up to {MOST_BYTES} letters, digits, hyphens, dots and underscores, \
                 and starts with a letter or a digit"
            )
        })
    }
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
