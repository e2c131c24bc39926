//! `kosumi review`: judge a game, and show the result as text, JSON, SGF and SVG.

mod json;
mod svg;
mod text;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Outcome;
use super::flags::{self, EngineFlags};
use crate::board::{ByColor, Color};
use crate::engine::Settings;
use crate::files;
use crate::review::{FreshSearches, Review, Verdict, annotate};
use crate::rules::{Game, Rules};
use crate::sgf::{self, Collection, MainLine, Step, Terms};

/// A longer name is cut, so that it fits the chart.
const NAME_CHARS: usize = 30;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game; - reads standard input
    #[arg(value_name = "GAME.sgf")]
    game: PathBuf,
    /// Write the game with comments and variations
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Let --output replace the game's own file
    #[arg(long, requires = "output")]
    overwrite: bool,
    /// Write the win-rate chart as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    /// How many of each side's mistakes to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = flags::up_to(Game::MAX_MOVES))]
    mistakes: usize,
    /// Use this komi in place of the file's
    #[arg(long, value_parser = flags::komi, allow_negative_numbers = true)]
    komi: Option<f64>,
    #[command(flatten)]
    engine: EngineFlags,
}

/// All that the outputs show.
struct Summary {
    review: Review,
    start: Game,
    players: ByColor<Option<String>>,
    result: Option<String>,
    listed_mistakes: usize,
}

impl Summary {
    fn worst_mistakes(&self, color: Color) -> Vec<&Verdict> {
        self.review.worst_mistakes(color, self.listed_mistakes)
    }

    /// `Black`, or `Black (name)`.
    fn player(&self, color: Color) -> String {
        let side = if color == Color::Black { "Black" } else { "White" };
        let name = self.players[color].as_deref().map(printable);
        name.map_or(side.to_owned(), |name| format!("{side} ({name})"))
    }

    fn title(&self) -> String {
        format!("{} against {}", self.player(Color::Black), self.player(Color::White))
    }

    fn terms(&self) -> String {
        let (size, komi, moves) =
            (self.start.size(), self.start.komi(), self.review.verdicts.len());
        let mut terms = vec![format!("{size}×{size}"), format!("komi {komi}")];
        terms.extend(
            (self.start.handicap() > 0).then(|| format!("handicap {}", self.start.handicap())),
        );
        terms.push(format!("{} rules", self.start.rules().name().unwrap_or("custom")));
        terms.push(format!("{moves} move{}", if moves == 1 { "" } else { "s" }));
        terms.extend(self.result.as_deref().map(|result| format!("result {}", printable(result))));
        terms.join(", ")
    }
}

/// Text from a file, without what would command a terminal or break XML.
fn printable(text: &str) -> String {
    let is_shown = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().filter(is_shown).take(NAME_CHARS).collect()
}

/// The distance between the move numbers on an axis that has room for `labels` of them.
fn tick_step(moves: usize, labels: usize) -> usize {
    let round = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    round.take(18).find(|step| step * labels >= moves).unwrap_or(moves)
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (mut record, line) = read_game(arguments)
        .map_err(|error| format!("cannot load {}: {error}", arguments.game.display()))?;
    let moves = line.steps.iter().filter(|step| matches!(step, Step::Move(_))).count();
    if moves == 0 {
        return Err(format!("{} has no moves to review", arguments.game.display()).into());
    }
    check_destinations(arguments)?;

    let style = ProgressStyle::with_template("Reviewing {wide_bar} move {pos}/{len}, {eta} left")?;
    let bar =
        ProgressBar::new(moves as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    let mut analyst = FreshSearches(settings(&arguments.engine));
    let review = Review::new(&line, &mut analyst, || bar.inc(1))?;
    drop(bar);

    let summary = Summary {
        review,
        start: line.start,
        players: ByColor(["PB", "PW"].map(|name| record.game_info(name))),
        result: record.game_info("RE"),
        listed_mistakes: arguments.mistakes,
    };
    // One output that fails must not cost the others.
    let saved_record = arguments.output.as_deref().map_or(Ok(()), |path| {
        annotate(&mut record, &summary.review);
        save(path, record.to_string())
    });
    let saved_chart =
        arguments.chart.as_deref().map_or(Ok(()), |path| save(path, svg::chart(&summary)));
    let report = if arguments.json { json::report(&summary) } else { text::report(&summary) };
    let printed = io::stdout().write_all(report.as_bytes());
    saved_record.and(saved_chart)?;
    match printed {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot print the review: {error}").into())
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn read_game(arguments: &Arguments) -> Result<(Collection, MainLine), sgf::Error> {
    let record = if arguments.game == Path::new("-") {
        Collection::read_from(io::stdin())?
    } else {
        files::read_record(&arguments.game)?
    };
    // A record that names no rules is most likely of a game that left its dead stones standing.
    let rules = arguments.engine.rules.or(record.rules()).unwrap_or(Rules::CHINESE);
    let mut line = MainLine::new(&record, Terms { chosen_rules: Some(rules), ..Terms::default() })?;
    if let Some(komi) = arguments.komi {
        line.start.set_komi(komi);
    }
    // An illegal move is better found now than after minutes of search.
    line.replay(None)?;
    Ok((record, line))
}

/// Nobody waits for a core during a review, so it takes them all unless it must be repeatable.
fn settings(flags: &EngineFlags) -> Settings {
    let mut settings = flags.settings();
    if settings.threads.is_none() && settings.seed.is_none() {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        settings.threads = Some(cores.min(Settings::MAX_THREADS));
    }
    settings
}

fn check_destinations(arguments: &Arguments) -> Result<(), String> {
    let (output, chart) = (arguments.output.as_deref(), arguments.chart.as_deref());
    for path in output.into_iter().chain(chart) {
        files::check_saveable(path).map_err(|error| cannot_save(path, &error))?;
    }
    if output.is_some_and(|path| is_input(path, &arguments.game)) && !arguments.overwrite {
        return Err("--output is the game's own file; add --overwrite to replace it".into());
    }
    if chart.is_some_and(|path| is_input(path, &arguments.game)) {
        return Err("--chart is the game's own file".into());
    }
    if output.zip(chart).is_some_and(|(output, chart)| is_same_place(output, chart)) {
        return Err("--output and --chart are the same file".into());
    }
    Ok(())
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

fn save(path: &Path, contents: String) -> Result<(), String> {
    files::save(path, contents).map_err(|error| cannot_save(path, &error))
}

fn cannot_save(path: &Path, error: &io::Error) -> String {
    format!("cannot save {}: {error}", path.display())
}
