//! The outputs of one input file: claiming them, and saving to them.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::path::{Path, PathBuf};

use kosumi::sgf::Collection;

use super::paths::{Format, Paths, place_in};
use super::source::{Source, Work};
use crate::files::{self, BLANK_SEAL, Output};

pub const SEAL_PROPERTY: &str = "KOSUMISEAL";

/// Where the results for one [`Source`] go.
#[derive(Default)]
pub struct Destinations {
    /// With the game's place in the file, from 0.
    outputs: Vec<(Format, usize, Output)>,
    /// The SGF takes the place of a person's file, so no later run may take it for a mere output.
    replaces_the_original: bool,
}

impl Destinations {
    /// That of the output which goes to this place, if any does.
    pub fn format_at(&self, path: &Path) -> Option<Format> {
        let place = files::real_path(path);
        self.outputs.iter().find(|it| files::real_path(it.2.path()) == place).map(|it| it.0)
    }

    /// Saves an SVG or HTML file about one game, if it was asked for.
    pub fn save_markup(
        &mut self,
        format: Format,
        game: usize,
        text: impl FnOnce() -> String,
    ) -> Result<(), String> {
        self.save(format, game, || format!("{}<!-- {BLANK_SEAL} -->\n", text()))
    }

    pub fn save_sgf(&mut self, mut file: Collection) -> Result<(), String> {
        let seal = (!self.replaces_the_original).then_some(BLANK_SEAL);
        // A seal that was read in with the record would not stand last, and a second run's file
        // would differ from the first's.
        file[Collection::ROOT].set(SEAL_PROPERTY, None::<&str>);
        file[Collection::ROOT].set(SEAL_PROPERTY, seal);
        self.save(Format::Sgf, 0, || file.to_string())
    }

    fn save(
        &mut self,
        format: Format,
        game: usize,
        text: impl FnOnce() -> String,
    ) -> Result<(), String> {
        let wanted = self.outputs.iter_mut().find(|it| (it.0, it.1) == (format, game));
        wanted.map_or(Ok(()), |(.., output)| output.save(&text()).map_err(|why| why.to_string()))
    }
}

/// The outputs that have been granted so far.
pub struct Claims<'a> {
    paths: &'a Paths,
    work: &'a Work,
    inputs: HashSet<PathBuf>,
    places: HashMap<PathBuf, Format>,
}

impl<'a> Claims<'a> {
    /// `inputs` are the real paths of all that the batch reads.
    pub fn new(paths: &'a Paths, work: &'a Work, inputs: HashSet<PathBuf>) -> Self {
        Self { paths, work, inputs, places: HashMap::new() }
    }

    pub fn for_source(
        &mut self,
        source: &Source,
        name: &str,
    ) -> Result<Destinations, Box<dyn Error>> {
        let (mut destinations, paths) = (Destinations::default(), self.paths);
        for &(format, ref given) in &paths.outputs {
            let first =
                if paths.is_one_file() { given.clone() } else { place_in(given, name, format) };
            for game in 0..if format == Format::Sgf { 1 } else { source.games } {
                let path = match game {
                    0 => first.clone(),
                    _ => files::labelled(&first, &format!("game-{}", game + 1)),
                };
                let is_the_input = self.check_place(&path, format, source)?;
                let output = Output::claim(&path, Some(source.subject), paths.overwrite)?;
                destinations.replaces_the_original |=
                    is_the_input && !Output::is_own(&path, source.subject);
                destinations.outputs.push((
                    format,
                    game,
                    output.or_beside_as(self.work.participle),
                ));
            }
        }
        Ok(destinations)
    }

    /// Refuses what not even `--overwrite` allows, and says whether `path` is the source's file.
    fn check_place(
        &mut self,
        path: &Path,
        format: Format,
        source: &Source,
    ) -> Result<bool, String> {
        let (place, flag, shown) = (files::real_path(path), format.flag(), path.display());
        let is_the_input = files::is_input(path, &source.path);
        if !is_the_input && self.inputs.contains(&place) {
            return Err(format!("{flag} would replace the input {shown}"));
        }
        if let Some(other) = self.places.insert(place, format) {
            return Err(format!("{} and {flag} are the same file, {shown}", other.flag()));
        }
        let advice = match format {
            _ if !is_the_input => return Ok(false),
            Format::Sgf if source.is_converted => ", which is not SGF",
            Format::Sgf if self.paths.overwrite || Output::is_own(path, source.subject) => {
                return Ok(true);
            }
            Format::Sgf => "; add --overwrite to replace it",
            _ => "",
        };
        Err(format!("{flag} is the game's own file, and would replace {shown}{advice}"))
    }
}
