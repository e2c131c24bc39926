//! The inputs and outputs that a command line names.

use std::path::{Path, PathBuf};

use crate::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One file holds all the games of an input. The other formats take a file for each.
    Sgf,
    Svg,
    Html,
    /// The picture of a count.
    Board,
}

impl Format {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Sgf => "--output",
            Self::Svg => "--chart",
            Self::Html => "--html",
            Self::Board => "--svg",
        }
    }

    fn ending(self) -> &'static str {
        match self {
            Self::Sgf => "sgf",
            Self::Svg | Self::Board => "svg",
            Self::Html => "html",
        }
    }
}

/// What a command line names.
pub struct Paths {
    pub inputs: Vec<PathBuf>,
    /// Files for one input file, and otherwise folders.
    pub outputs: Vec<(Format, PathBuf)>,
    pub overwrite: bool,
}

impl Paths {
    pub fn is_one_file(&self) -> bool {
        matches!(&self.inputs[..], [only] if only == Path::new(files::STDIN) || !only.is_dir())
    }

    pub fn of(&self, wanted: Format) -> Option<&Path> {
        self.outputs.iter().find(|(format, _)| *format == wanted).map(|(_, path)| &**path)
    }
}

pub fn place_in(folder: &Path, name: &str, format: Format) -> PathBuf {
    folder.join(format!("{name}.{}", format.ending()))
}
