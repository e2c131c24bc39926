//! The hash by which a file is known.

use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use ring::digest::{Context, SHA256};

/// In lower-case hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sha256(String);

impl Sha256 {
    pub fn of(mut file: impl Read) -> io::Result<Self> {
        let (mut context, mut buffer) = (Context::new(&SHA256), vec![0; 1 << 16]);
        while let length @ 1.. = file.read(&mut buffer)? {
            context.update(&buffer[..length]);
        }
        Ok(Self(context.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()))
    }
}

impl FromStr for Sha256 {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_fit = text.len() == 64 && text.chars().all(|c| c.is_ascii_hexdigit());
        is_fit.then(|| Self(text.to_ascii_lowercase())).ok_or("expected 64 hexadecimal digits")
    }
}

impl fmt::Display for Sha256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
