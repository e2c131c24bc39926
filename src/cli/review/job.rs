//! One game's review, from reading its file to saving the results.

use std::fs;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::summary::Summary;
use super::{Arguments, html, svg};
use crate::cli::inputs::read_input;
use crate::files;
use kosumi::board::{ByColor, Size};
use kosumi::engine::Settings;
use kosumi::review::{FreshSearches, Review, annotate};
use kosumi::rules::Rules;
use kosumi::sgf::{self, Collection, MainLine, Step, Terms};

/// The visits for each position times the board's area, above 9×9. A hint's would take minutes.
const WORK: usize = 40_000;
const LONGEST_SEARCH: Duration = Duration::from_millis(1500);
const FLAGS: [&str; 3] = ["--output", "--chart", "--html"];

/// In the order of [`FLAGS`].
pub type Destinations = [Option<PathBuf>; 3];

pub struct Job<'a> {
    pub arguments: &'a Arguments,
    record: Collection,
    line: MainLine,
    destinations: [Option<Destination>; 3],
}

pub struct Done {
    pub summary: Summary,
    /// Why an output could not be saved as asked.
    pub saved: Result<(), String>,
}

impl<'a> Job<'a> {
    /// Finds all that can be wrong before the search.
    pub fn prepare(
        game: &Path,
        paths: Destinations,
        arguments: &'a Arguments,
    ) -> Result<Self, String> {
        // Before the game is read, so that no edit to it falls in between.
        let destinations = paths.clone().map(|path| path.map(Destination::new));
        let (record, line) = read_game(game, arguments)
            .map_err(|error| format!("cannot load {}: {error}", game.display()))?;
        let job = Self { arguments, record, line, destinations };
        if job.moves() == 0 {
            return Err(format!("{} has no moves to review", game.display()));
        }
        let named: Vec<_> = FLAGS
            .into_iter()
            .zip(&paths)
            .filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
            .collect();
        for (number, &(flag, path)) in named.iter().enumerate() {
            files::check_saveable(path).map_err(|error| cannot_save(path, &error))?;
            if let Some((other, _)) =
                named[..number].iter().find(|(_, other)| is_same_place(path, other))
            {
                return Err(format!("{other} and {flag} are the same file"));
            }
            let advice = match flag {
                _ if !is_input(path, game) => continue,
                "--output" if job.record.is_converted => ", which is not SGF",
                "--output" if arguments.overwrite => continue,
                "--output" => "; add --overwrite to replace it",
                _ => "",
            };
            return Err(format!("{flag} is the game's own file{advice}"));
        }
        Ok(job)
    }

    pub fn moves(&self) -> usize {
        self.line.steps.iter().filter(|step| matches!(step, Step::Move(_))).count()
    }

    /// There is nothing if `after_each_move` breaks it off.
    pub fn run(
        self,
        mut settings: Settings,
        after_each_move: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Option<Done>, String> {
        let Self { arguments, mut record, line, destinations } = self;
        let (size, flags) = (line.start.size(), &arguments.engine);
        if size > Size::NINE && !flags.sets_the_effort() {
            settings.playouts = Some((WORK / size.area()) as u64);
            // A large network would take a minute over each.
            settings.move_time = settings.seed.is_none().then_some(LONGEST_SEARCH);
        }
        let review = Review::new(&line, &mut FreshSearches(settings), after_each_move);
        let Some(review) = review.map_err(|error| error.to_string())? else { return Ok(None) };
        let summary = Summary {
            review,
            start: line.start,
            players: ByColor(["PB", "PW"].map(|name| record.game_info(name))),
            result: record.game_info("RE"),
            listed: arguments.mistakes,
        };
        annotate(&mut record, &summary.review);
        let contents: [&dyn Fn() -> String; 3] =
            [&|| record.to_string(), &|| svg::chart(&summary), &|| html::page(&summary)];
        let saves = destinations
            .iter()
            .zip(contents)
            .filter_map(|(to, contents)| Some(to.as_ref()?.save(contents())));
        let problems: Vec<String> = saves.filter_map(Result::err).collect();
        let saved = if problems.is_empty() { Ok(()) } else { Err(problems.join("; ")) };
        Ok(Some(Done { summary, saved }))
    }
}

/// A file to write, and how it stood before the review.
struct Destination {
    path: PathBuf,
    before: Option<(u64, Option<SystemTime>, u32)>,
}

impl Destination {
    fn new(path: PathBuf) -> Self {
        Self { before: Self::state_of(&path), path }
    }

    /// An edit can keep the length, and fall within the clock's tick. So a checksum comes too.
    fn state_of(path: &Path) -> Option<(u64, Option<SystemTime>, u32)> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let bytes = (metadata.len() <= 64 << 20).then(|| fs::read(path).ok()).flatten();
        Some((
            metadata.len(),
            metadata.modified().ok(),
            crc32fast::hash(&bytes.unwrap_or_default()),
        ))
    }

    fn save(&self, contents: String) -> Result<(), String> {
        let now = Self::state_of(&self.path);
        if now.is_none() || now == self.before {
            return files::save(&self.path, contents)
                .map_err(|error| cannot_save(&self.path, &error));
        }
        let beside = files::free_name(&self.path, "reviewed");
        files::save(&beside, contents).map_err(|error| cannot_save(&beside, &error))?;
        Err(format!(
            "{} changed during the review and is left as it is; the review is in {}",
            self.path.display(),
            beside.display()
        ))
    }
}

fn read_game(path: &Path, arguments: &Arguments) -> Result<(Collection, MainLine), sgf::Error> {
    let record = read_input(path)?;
    // A record that names no rules is most likely of a game that left its dead stones standing.
    let rules = arguments.rules.or(record.rules()).unwrap_or(Rules::CHINESE);
    if arguments.rules.is_none() {
        record.warn_of_unknown_rules(rules);
    }
    let mut line = MainLine::new(&record, Terms { chosen_rules: Some(rules), ..Terms::default() })?;
    if let Some(komi) = arguments.komi {
        line.start.set_komi(komi);
    }
    // An illegal move is better found now than after minutes of search.
    line.replay(None)?;
    Ok((record, line))
}

fn is_input(path: &Path, game: &Path) -> bool {
    use same_file::Handle;
    let input = if game == Path::new("-") { Handle::stdin() } else { Handle::from_path(game) };
    Handle::from_path(path).is_ok_and(|file| input.is_ok_and(|input| input == file))
}

/// Whether two paths lead to one file, which need not exist yet.
fn is_same_place(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    same_file::is_same_file(a, b).unwrap_or_else(|_| place(a) == place(b))
}

fn cannot_save(path: &Path, error: &io::Error) -> String {
    format!("cannot save {}: {error}", path.display())
}
