//! `kosumi review`: judge games, and show the result as text, JSON, SGF, SVG and HTML.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use kosumi::engine::{Evaluator, Settings};
use kosumi::review::Options;
use kosumi::rules::{Game, Rules};
use kosumi::sgf::Terms;

use super::flags::{self, AdviceFlags};
use crate::batch::review::{Practice, Reviewer};
use crate::batch::{Format, Paths};
use crate::networks;
use crate::process::Exit;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("outputs").args(["output", "chart", "html", "drills", "diagrams"]).multiple(true)))]
#[command(group(clap::ArgGroup::new("practice").args(["drills", "diagrams"]).multiple(true)))]
pub struct Arguments {
    /// SGF, GIB, NGF or UGF files, or folders of them; - reads standard input
    #[arg(value_name = "GAME", required = true)]
    games: Vec<PathBuf>,
    /// Write the game with comments and variations. For several files, this and the next two are folders
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the charts of win rate and lead as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Write a page on which to step through the game and its mistakes
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the listed mistakes of all the games as SGF problems
    #[arg(long, value_name = "FILE")]
    drills: Option<PathBuf>,
    /// Write each listed mistake as an SVG to print
    #[arg(long, value_name = "FOLDER")]
    diagrams: Option<PathBuf>,
    /// Keep the drills and diagrams to this player's mistakes: a name in the records, black or white
    #[arg(long, value_name = "NAME", requires = "practice")]
    player: Option<String>,
    /// Let these replace any file, not only an unedited review of the same game
    #[arg(long, requires = "outputs")]
    overwrite: bool,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    /// How many of each side's mistakes to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = flags::up_to(Game::MAX_MOVES))]
    mistakes: usize,
    /// Use this komi in place of the file's
    #[arg(long, value_parser = flags::komi, allow_negative_numbers = true)]
    komi: Option<f64>,
    /// Use these rules in place of the file's: simple, chinese, japanese, tromp-taylor, aga or new-zealand
    #[arg(long, value_name = "NAME")]
    rules: Option<Rules>,
    #[command(flatten)]
    engine: AdviceFlags,
}

pub fn run(arguments: Arguments) -> Exit {
    let Arguments {
        games,
        output,
        chart,
        html,
        overwrite,
        json,
        mistakes,
        komi,
        rules,
        engine,
        drills,
        diagrams,
        player,
    } = arguments;
    let settings =
        engine.over(Settings { evaluator: Some(Evaluator::Network), ..Settings::default() });
    let needs_advice =
        io::stderr().is_terminal() && !engine.chooses_the_judge() && networks::is_none_installed();
    let reviewer = Reviewer {
        settings,
        advice_on_networks: needs_advice.then_some(networks::advice),
        terms: Terms { chosen_rules: rules, chosen_komi: komi, ..Terms::for_review() },
        options: Options { listed: mistakes, with_quiz: html.is_some() },
        practice: Practice { drills, diagrams, player },
        prints_json: json,
    };
    let outputs = [(Format::Sgf, output), (Format::Svg, chart), (Format::Html, html)];
    let outputs = outputs.into_iter().filter_map(|(format, path)| Some((format, path?))).collect();
    reviewer.run(&Paths { inputs: games, outputs, overwrite })
}
