//! `kosumi score`: count games, and show the sum.

use std::path::PathBuf;

use kosumi::board::Point;
use kosumi::rules::Rules;
use kosumi::sgf::Terms;

use super::flags::{self, ReadingFlags};
use crate::batch::score::Scorer;
use crate::batch::{Format, Paths};
use crate::process::Exit;

#[derive(clap::Args)]
pub struct Arguments {
    /// SGF, GIB, NGF or UGF files, or folders of them; - reads standard input
    #[arg(value_name = "GAME", required = true)]
    games: Vec<PathBuf>,
    /// Count by these rules in place of the file's, such as japanese, chinese or aga
    #[arg(long, value_name = "NAME")]
    rules: Option<Rules>,
    /// Use this komi in place of the file's
    #[arg(long, value_parser = flags::komi, allow_negative_numbers = true)]
    komi: Option<f64>,
    /// Count the chain at this point as dead. Give it again, or a list such as C3,Q16, for more
    #[arg(long, value_name = "POINT", value_delimiter = ',')]
    dead: Vec<Point>,
    /// Count the chain at this point as alive
    #[arg(long, value_name = "POINT", value_delimiter = ',')]
    alive: Vec<Point>,
    /// Write the board and the sum as a picture. For several files, this is a folder
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Let --svg replace any file, not only an unedited picture of the same game
    #[arg(long, requires = "svg")]
    overwrite: bool,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: ReadingFlags,
}

pub fn run(arguments: Arguments) -> Exit {
    let Arguments { games, rules, komi, dead, alive, svg, overwrite, json, engine } = arguments;
    let terms = Terms { chosen_rules: rules, chosen_komi: komi, ..Terms::for_review() };
    let outputs = svg.map(|path| (Format::Board, path)).into_iter().collect();
    let scorer = Scorer { settings: engine.settings(), terms, dead, alive, prints_json: json };
    scorer.run(&Paths { inputs: games, outputs, overwrite })
}
