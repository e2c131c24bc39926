//! `kosumi play`: a game in the terminal.

mod autosave;
mod command;
mod help;
mod lines;
mod progress;
mod record;
mod screen;
mod seats;
mod session;
mod thinker;

use std::error::Error;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use self::autosave::Autosave;
use self::record::Record;
use self::seats::{Opponent, Seats};
use self::session::Session;
use crate::cli::Outcome;
use crate::cli::flags::{self, EngineFlags, RankChoice};
use kosumi::board::{Color, Size};
use kosumi::rules::Rules;

const RANK_HELP: &str = "Play against this rank, such as 12k or 2d; auto follows your results";

#[derive(clap::Args)]
#[command(mut_arg("rank", |rank| rank.value_parser(rank_choice).help(RANK_HELP)))]
pub struct Arguments {
    /// A saved game to go on with
    #[arg(value_name = "FILE.sgf", conflicts_with_all = ["size", "handicap"])]
    file: Option<PathBuf>,
    /// Who plays the other side [default: computer]
    #[arg(long, value_parser = crate::cli::choices::level(), ignore_case = true)]
    opponent: Option<Opponent>,
    /// Your stones against the computer [default: black]
    #[arg(long, visible_alias = "colour", value_name = "black|white")]
    color: Option<Color>,
    /// The side of the board, from 2 to 19 [default: 9]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// Points added to White's count [default: 6.5; 0.5 with a handicap]
    #[arg(long, value_name = "POINTS", value_parser = flags::komi, allow_negative_numbers = true)]
    komi: Option<f64>,
    /// Stones that Black starts with, up to 9; 1 only lowers the komi
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=9))]
    handicap: Option<u8>,
    #[command(flatten)]
    engine: EngineFlags,
}

fn rank_choice(text: &str) -> Result<RankChoice, String> {
    if text.eq_ignore_ascii_case("auto") { Ok(RankChoice::Auto) } else { flags::fixed_rank(text) }
}

pub fn run(arguments: Arguments) -> Outcome {
    let session = arguments.session()?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb {
        return Ok(screen::run(session)?);
    }
    match lines::run(session, io::stdin().lock(), &mut io::stdout().lock()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

impl Arguments {
    fn session(&self) -> Result<Session, Box<dyn Error>> {
        let (record, mut game) = match &self.file {
            Some(file) => Record::open(file, self.engine.rules.is_some())?,
            None => (
                Record::default(),
                flags::new_game(
                    self.size.unwrap_or(Size::NINE),
                    None,
                    self.handicap,
                    Rules::SIMPLE,
                )?,
            ),
        };
        game.set_komi(self.komi.unwrap_or(game.komi()));
        game.set_rules(self.engine.rules.unwrap_or(game.rules()));
        let recorded = record.seats().unwrap_or_default();
        let names_computer =
            self.engine.level.is_some() || self.engine.rank.is_some() || self.color.is_some();
        let implied = if names_computer { Opponent::Computer } else { recorded.opponent };
        let seats = Seats {
            opponent: self.opponent.unwrap_or(implied),
            level: self.engine.level.unwrap_or(recorded.level),
            rank: recorded.rank.filter(|_| self.engine.level.is_none()),
            follows_results: false,
            person: self.color.unwrap_or(recorded.person),
        };
        let autosave = Autosave::new(autosave::default_folder());
        let session = Session::new(game, record, seats, self.engine.settings(), autosave);
        let Some(choice) = self.engine.rank else { return Ok(session) };
        let ranked =
            session.seats_at(choice).map_err(|why| format!("cannot read your results: {why}"))?;
        Ok(session.with_seats(Seats { opponent: seats.opponent, ..ranked }))
    }
}
