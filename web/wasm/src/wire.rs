//! The library's values as JSON. A point is its name, such as `C3`.

use std::fmt::Display;
use std::str::FromStr;

use kosumi::board::{Bitboard, ByColor, Move};
use kosumi::engine::Action;
use kosumi::rules::{Game, Status};
use kosumi::sgf::{Collection, MainLine, Terms};
use kosumi::sitting::Answer;
use serde::{Deserialize, Serialize};

const RESIGN: &str = "resign";

pub fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|why: T::Err| why.to_string())
}

/// From a record that the site wrote.
pub fn game(sgf: &str) -> Result<Game, String> {
    let replay = || MainLine::new(&Collection::parse_text(sgf)?, Terms::default())?.replay(None);
    replay().map(|loaded| loaded.game).map_err(|why| why.to_string())
}

#[derive(Serialize, Deserialize)]
pub struct WireStatus {
    dead: Vec<String>,
    seki: Vec<String>,
    #[serde(default)]
    claimed: [Vec<String>; 2],
}

impl From<Status> for WireStatus {
    fn from(Status { dead, seki, claimed }: Status) -> Self {
        let names = |stones: Bitboard| stones.points().map(|point| point.to_string()).collect();
        Self { dead: names(dead), seki: names(seki), claimed: claimed.0.map(names) }
    }
}

impl WireStatus {
    pub fn read(&self) -> Result<Status, String> {
        let stones = |names: &[String]| {
            names.iter().map(|name| parse::<kosumi::Point>(name)).collect::<Result<Bitboard, _>>()
        };
        let claimed = ByColor([stones(&self.claimed[0])?, stones(&self.claimed[1])?]);
        Ok(Status { dead: stones(&self.dead)?, seki: stones(&self.seki)?, claimed })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WireAnswer {
    Turn(String),
    Hint(String),
    BeforePass(WireStatus),
    Count(WireStatus, WireStatus),
}

impl From<Answer> for WireAnswer {
    fn from(answer: Answer) -> Self {
        let name = |action| match action {
            Action::Play(mv) => mv.to_string(),
            Action::Resign => RESIGN.into(),
        };
        match answer {
            Answer::Turn(action) => Self::Turn(name(action)),
            Answer::Hint(action) => Self::Hint(name(action)),
            Answer::BeforePass(status) => Self::BeforePass(status.into()),
            Answer::Count(status, as_seen) => Self::Count(status.into(), as_seen.into()),
        }
    }
}

impl WireAnswer {
    pub fn read(&self) -> Result<Answer, String> {
        let action = |name: &str| match name {
            RESIGN => Ok(Action::Resign),
            _ => parse::<Move>(name).map(Action::Play),
        };
        Ok(match self {
            Self::Turn(name) => Answer::Turn(action(name)?),
            Self::Hint(name) => Answer::Hint(action(name)?),
            Self::BeforePass(status) => Answer::BeforePass(status.read()?),
            Self::Count(status, as_seen) => Answer::Count(status.read()?, as_seen.read()?),
        })
    }
}
