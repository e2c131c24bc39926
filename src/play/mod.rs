//! `kosumi play`: a game in the terminal.

mod autosave;
mod command;
mod game_file;
mod help;
mod lines;
mod progress;
mod screen;
mod session;
mod thinker;

use std::error::Error;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use self::autosave::Autosave;
use self::game_file::GameFile;
use self::session::Session;
use crate::process::Exit;
use kosumi::board::{Color, Size};
use kosumi::engine::{Level, Settings};
use kosumi::rules::{Game, Rules};
use kosumi::sgf::Terms;
use kosumi::sitting::{Opponent, RankChoice, Seats};

/// What the player asked for. The rest comes from the file, or has a default.
pub struct Options {
    pub file: Option<PathBuf>,
    pub opponent: Option<Opponent>,
    /// The person's, against the computer.
    pub color: Option<Color>,
    pub level: Option<Level>,
    pub rank: Option<RankChoice>,
    pub size: Option<Size>,
    pub komi: Option<f64>,
    pub handicap: usize,
    pub rules: Option<Rules>,
    pub settings: Settings,
}

pub fn run(options: Options) -> Exit {
    let session = options.session()?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb {
        return Ok(screen::run(session)?);
    }
    match lines::run(session, io::stdin().lock(), &mut io::stdout().lock()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

impl Options {
    fn session(self) -> Result<Session, Box<dyn Error>> {
        let (file, game) = match &self.file {
            Some(path) => {
                let terms =
                    Terms { chosen_rules: self.rules, chosen_komi: self.komi, ..Terms::default() };
                GameFile::open(path, terms)?
            }
            None => {
                let size = self.size.unwrap_or(Size::NINE);
                let rules = self.rules.unwrap_or(Rules::default_for(size));
                (GameFile::default(), Game::with_handicap(size, self.komi, self.handicap, rules)?)
            }
        };
        let recorded = file.seats().unwrap_or_default();
        let names_computer = self.level.is_some() || self.rank.is_some() || self.color.is_some();
        let implied = if names_computer { Opponent::Computer } else { recorded.opponent };
        let seats = Seats {
            opponent: self.opponent.unwrap_or(implied),
            level: self.level.unwrap_or(recorded.level),
            rank: recorded.rank.filter(|_| self.level.is_none()),
            follows_results: false,
            person: self.color.unwrap_or(recorded.person),
        };
        let autosave = Autosave::new(autosave::default_folder());
        let session =
            Session::new(game, file, seats, self.settings, autosave).with_chosen_rules(self.rules);
        let Some(choice) = self.rank else { return Ok(session) };
        let ranked =
            session.seats_at(choice).map_err(|why| format!("cannot read your results: {why}"))?;
        Ok(session.with_seats(Seats { opponent: seats.opponent, ..ranked }))
    }
}
