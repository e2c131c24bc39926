//! `kosumi review`: judge games, and show the result as text, JSON, SGF, SVG and HTML.

mod batch;
mod html;
mod job;
mod json;
mod players;
mod summary;
mod svg;
mod text;

use std::io::{self, ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Outcome;
use super::flags::{self, AdviceFlags};
use job::{Destinations, Job};
use kosumi::engine::cores;
use kosumi::rules::Game;

#[derive(clap::Args)]
pub struct Arguments {
    /// SGF, GIB or NGF files, or folders of them; - reads standard input
    #[arg(value_name = "GAME", required = true)]
    games: Vec<PathBuf>,
    /// Write the game with comments and variations. For several games, this and the next are folders
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the charts of win rate and lead as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Write a page on which to step through the game and its mistakes
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Let --output replace the game's own file
    #[arg(long, requires = "output")]
    overwrite: bool,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    /// How many of each side's costliest moves to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = flags::up_to(Game::MAX_MOVES))]
    mistakes: usize,
    /// Use this komi in place of the file's
    #[arg(long, value_parser = flags::komi, allow_negative_numbers = true)]
    komi: Option<f64>,
    /// Use these rules in place of the file's: simple, chinese, japanese, tromp-taylor, aga or new-zealand
    #[arg(long, value_name = "NAME")]
    rules: Option<kosumi::Rules>,
    #[command(flatten)]
    engine: AdviceFlags,
}

impl Arguments {
    fn destinations(&self) -> Destinations {
        [&self.output, &self.chart, &self.html].map(Clone::clone)
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    match &arguments.games[..] {
        [game] if !game.is_dir() => {
            review_one(Job::prepare(game, arguments.destinations(), arguments)?)
        }
        _ => batch::run(arguments),
    }
}

fn review_one(job: Job) -> Outcome {
    // Nobody waits for a core during a review, so it takes them all unless it must be repeatable.
    let mut settings = job.arguments.engine.over(Default::default());
    settings.threads = settings.threads.or(settings.seed.is_none().then(cores));
    let (bar, as_json) = (progress_bar("move", job.moves())?, job.arguments.json);
    let after_each_move = || {
        bar.inc(1);
        ControlFlow::Continue(())
    };
    let done = job.run(settings, after_each_move)?.ok_or("the review was cut short")?;
    drop(bar);
    // One output that fails must not cost the others.
    let printed = print(&if as_json {
        format!("{:#}\n", json::report(&done.summary))
    } else {
        text::report(&done.summary)
    });
    done.saved.and(printed)?;
    Ok(ExitCode::SUCCESS)
}

fn progress_bar(unit: &str, length: usize) -> Result<ProgressBar, indicatif::style::TemplateError> {
    let style = ProgressStyle::with_template(&format!(
        "Reviewing {{wide_bar}} {unit} {{pos}}/{{len}}, {{eta}} left"
    ))?;
    let bar =
        ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    Ok(bar)
}

fn print(text: &str) -> Result<(), String> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot print the review: {error}"))
        }
        _ => Ok(()),
    }
}
