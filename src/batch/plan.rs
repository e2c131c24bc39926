//! Which files a batch reads and writes. All that it would refuse is found before any search.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use kosumi::sgf::{Collection, Node, Record};

use super::ledger::Ledger;
use crate::files::{self, BLANK_SEAL, Inputs, Output, Skip, Subject};
use crate::process;

const SEAL_PROPERTY: &str = "KOSUMISEAL";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One file holds all the games of an input. The other formats take a file for each.
    Sgf,
    Svg,
    Html,
}

impl Format {
    fn flag(self) -> &'static str {
        match self {
            Self::Sgf => "--output",
            Self::Svg => "--chart",
            Self::Html => "--html",
        }
    }

    fn ending(self) -> &'static str {
        match self {
            Self::Sgf => "sgf",
            Self::Svg => "svg",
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

/// What planning needs to know of a command.
pub struct Work {
    pub verb: &'static str,
    /// What an output is called after if it has to go beside a file that has changed.
    pub participle: &'static str,
    /// Tells the games or problems of one file from those of any other.
    pub key: fn(&Collection) -> String,
}

/// A file to read, and the right to write its outputs.
pub struct Source {
    pub path: PathBuf,
    pub games: usize,
    subject: Subject,
    is_converted: bool,
    /// Standard input cannot be read again. Files are, so that a large batch takes little memory.
    kept: Option<Collection>,
}

/// Where the results for one [`Source`] go.
#[derive(Default)]
pub struct Destinations {
    /// With the game's place in the file, from 0.
    outputs: Vec<(Format, usize, Output)>,
    /// The SGF takes the place of a person's file, so no later run may take it for a mere output.
    replaces_the_original: bool,
}

impl Paths {
    pub fn is_one_file(&self) -> bool {
        matches!(&self.inputs[..], [only] if only == Path::new(files::STDIN) || !only.is_dir())
    }

    fn of(&self, wanted: Format) -> Option<&Path> {
        self.outputs.iter().find(|(format, _)| *format == wanted).map(|(_, path)| &**path)
    }

    pub(super) fn plan(
        &self,
        work: &Work,
        ledger: &mut Ledger,
    ) -> Result<Vec<(Source, Destinations)>, Box<dyn Error>> {
        let sources = self.survey(work, ledger)?;
        let inputs: HashSet<_> = sources.iter().map(|it| files::real_path(&it.path)).collect();
        let names = if self.is_one_file() {
            vec![Some(String::new()); sources.len()]
        } else {
            for (_, folder) in &self.outputs {
                let cannot = |why| format!("cannot make the folder {}: {why}", folder.display());
                fs::create_dir_all(folder).map_err(cannot)?;
            }
            self.name_outputs(&sources, &inputs)
        };

        let (mut earlier_outputs, mut named) = (HashSet::new(), Vec::new());
        for (source, name) in sources.into_iter().zip(names) {
            match name {
                Some(name) => named.push((source, name)),
                None => {
                    ledger.skip(&source.path, Skip::EarlierOutput);
                    earlier_outputs.insert(files::real_path(&source.path));
                }
            }
        }
        let inputs = &inputs - &earlier_outputs;
        let mut claims = Claims { paths: self, work, inputs, places: HashMap::new() };
        let (mut planned, mut refusals) = (Vec::new(), Vec::new());
        for (source, name) in named {
            match claims.for_source(&source, &name) {
                Ok(destinations) => planned.push((source, destinations)),
                Err(why) => refusals.push(why),
            }
        }
        let Some(last) = refusals.pop() else { return Ok(planned) };
        refusals.iter().for_each(process::complain);
        Err(last)
    }

    fn survey(&self, work: &Work, ledger: &mut Ledger) -> Result<Vec<Source>, String> {
        let output_folder = self.of(Format::Sgf).filter(|_| !self.is_one_file());
        let Inputs { records, skipped, unreadable, .. } = Inputs::find(&self.inputs, output_folder);
        if records.is_empty() && unreadable.is_empty() {
            let endings = files::RECORD_ENDINGS.join(", .");
            let has_outputs = skipped.iter().any(|(_, why)| *why == Skip::EarlierOutput);
            let place = if has_outputs { " outside the output folder" } else { "" };
            return Err(format!("there is no game record (.{endings}) to {}{place}", work.verb));
        }
        skipped.iter().for_each(|(path, why)| ledger.skip(path, *why));
        for (path, why) in unreadable {
            ledger.fail_file(format_args!("cannot read {}: {why}", path.display()));
        }
        let read = |path| Source::survey(path, work).map_err(|why| ledger.fail_file(why)).ok();
        Ok(records.into_iter().filter_map(read).collect())
    }

    /// Each input's outputs are called after it, with a number if several have one name. An input
    /// keeps the name that an earlier run gave it, and gets none if it is that run's output.
    fn name_outputs(&self, sources: &[Source], inputs: &HashSet<PathBuf>) -> Vec<Option<String>> {
        let places = |name: &str| -> Vec<_> {
            self.outputs.iter().map(|(format, to)| place_in(to, name, *format)).collect()
        };
        let other_input_at = |name: &str, source: &Source| {
            let place = files::real_path(&place_in(self.of(Format::Sgf)?, name, Format::Sgf));
            (inputs.contains(&place) && place != files::real_path(&source.path)).then_some(place)
        };
        let folder = self.of(Format::Sgf).map(files::real_path);
        let mut order: Vec<_> = sources.iter().enumerate().collect();
        order.sort_by_cached_key(|(_, source)| {
            !source.is_converted && files::real_path(&source.path).parent() == folder.as_deref()
        });

        // In lower case, since some file systems ignore it.
        let mut taken = HashSet::new();
        let (mut names, mut earlier_outputs) = (vec![None; sources.len()], HashSet::new());
        let is_in =
            |set: &HashSet<_>, source: &Source| set.contains(&files::real_path(&source.path));
        for (index, source) in order {
            let is_own = |place: &PathBuf| Output::is_own(place, source.subject);
            let earlier_name = files::names_like(&source.path)
                .filter(|name| !taken.contains(&name.to_lowercase()))
                .take_while(|name| places(name).iter().any(|place| place.exists()))
                .find(|name| match other_input_at(name, source) {
                    Some(other) => is_own(&other),
                    None => places(name).iter().any(is_own),
                });
            if let Some(name) = earlier_name.filter(|_| !is_in(&earlier_outputs, source)) {
                earlier_outputs.extend(other_input_at(&name, source));
                taken.insert(name.to_lowercase());
                names[index] = Some(name);
            }
        }
        for (source, name) in sources.iter().zip(&mut names) {
            if name.is_none() && !is_in(&earlier_outputs, source) {
                *name = files::names_like(&source.path).find(|name| {
                    other_input_at(name, source).is_none() && taken.insert(name.to_lowercase())
                });
            }
        }
        names
    }
}

fn place_in(folder: &Path, name: &str, format: Format) -> PathBuf {
    folder.join(format!("{name}.{}", format.ending()))
}

/// The outputs that have been granted so far.
struct Claims<'a> {
    paths: &'a Paths,
    work: &'a Work,
    inputs: HashSet<PathBuf>,
    places: HashMap<PathBuf, Format>,
}

impl Claims<'_> {
    fn for_source(&mut self, source: &Source, name: &str) -> Result<Destinations, Box<dyn Error>> {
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

impl Source {
    fn survey(path: PathBuf, work: &Work) -> Result<Self, String> {
        let file = load(&path)?;
        Ok(Self {
            games: file.roots().len(),
            subject: Subject::new(work.verb, &(work.key)(&file)),
            is_converted: file.is_converted,
            kept: (path == Path::new(files::STDIN)).then_some(file),
            path,
        })
    }

    /// This comes after the claims, so an edit is either read here or noticed by the save.
    pub fn read(&mut self, work: &Work) -> Result<Collection, String> {
        let file = self.kept.take().map_or_else(|| load(&self.path), Ok)?;
        if Subject::new(work.verb, &(work.key)(&file)) != self.subject {
            return Err(format!("{} has become another game meanwhile", self.path.display()));
        }
        Ok(file)
    }
}

fn load(path: &Path) -> Result<Collection, String> {
    files::read_input(path).map_err(|why| format!("cannot load {}: {why}", path.display()))
}

impl Destinations {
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

/// A record's board, players, stones and moves. Notes on it leave it the same game.
pub fn key_of(record: Record) -> String {
    let heading = ["SZ", "PB", "PW", "DT"].map(|name| record.game_info(name).unwrap_or_default());
    let stones: String = record.nodes().map(|(_, node)| stones_in(node)).collect();
    format!("({}{stones})", heading.join("\n"))
}

pub fn stones_in(node: &Node) -> String {
    let spell = |name| Some(format!("{name}[{}]", node.text(name)?));
    ["AB", "AW", "AE", "B", "W"].into_iter().filter_map(spell).collect()
}
