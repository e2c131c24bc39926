//! The game on the page.

use kosumi::engine::Rank;
use kosumi::rules::{Game, Rules};
use kosumi::sitting::{Question, Results, Seats, Sitting, Upshot};
use serde::Deserialize;
use serde_json::json;

use crate::kept::Kept;
use crate::players::Players;
use crate::wire::{WireAnswer, parse};
use crate::{Reply, view};

#[derive(Deserialize)]
pub struct Terms {
    id: u64,
    size: String,
    handicap: usize,
    komi: Option<f64>,
    rules: Option<String>,
    players: Players,
    /// The stored [`Results`], if there are any.
    results: Option<String>,
}

#[derive(Deserialize)]
pub struct Act {
    action: Action,
    results: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Play(String),
    Hint,
    Undo,
    Resign,
    PlayOn,
    Reseat(Players),
    Hear(WireAnswer),
}

pub struct Table {
    id: u64,
    sitting: Sitting,
    pending: Option<Question>,
}

impl Default for Table {
    fn default() -> Self {
        Self::new(0, Sitting::new(Game::default(), Seats::default()))
    }
}

impl Table {
    fn new(id: u64, sitting: Sitting) -> Self {
        Self { id, pending: sitting.next_question(), sitting }
    }

    pub fn start(&mut self, terms: Terms) -> Reply {
        let size = parse(&terms.size)?;
        let rules = terms.rules.as_deref().map_or(Ok(Rules::default_for(size)), parse)?;
        let game = Game::with_handicap(size, terms.komi, terms.handicap, rules);
        let game = game.map_err(|why| why.to_string())?;
        let seats = seats(terms.players, terms.results.as_deref())?;
        *self = Self::new(terms.id, Sitting::new(game, seats));
        self.reply(Upshot::Changed, None)
    }

    pub fn resume(&mut self, kept: &Kept) -> Reply {
        *self = Self::new(kept.id, kept.sitting()?);
        self.reply(Upshot::Changed, None)
    }

    pub fn act(&mut self, Act { action, results }: Act) -> Reply {
        let sitting = &mut self.sitting;
        let upshot = match action {
            Action::Play(mv) => sitting.play(parse(&mv)?),
            Action::Hint => sitting.hint(),
            Action::Undo => sitting.undo(),
            Action::Resign => sitting.resign(),
            Action::PlayOn => sitting.play_on(),
            Action::Reseat(players) => sitting.reseat(seats(players, results.as_deref())?),
            Action::Hear(answer) => {
                self.pending = None;
                sitting.hear(answer.read()?)
            }
        };
        let mut new_results = None;
        match upshot {
            Upshot::Told => {}
            Upshot::Ask(question) => self.pending = Some(question),
            Upshot::Changed => {
                self.pending = sitting.next_question();
                sitting.rate(self.id, |played| {
                    let mut results = read_results(results.as_deref())?;
                    results.add(played);
                    new_results = Some(json!(results).to_string());
                    results.next_rank()
                });
            }
        }
        self.reply(upshot, new_results)
    }

    fn reply(&self, upshot: Upshot, results: Option<String>) -> Reply {
        let upshot = match upshot {
            Upshot::Told => "told",
            Upshot::Ask(_) => "asked",
            Upshot::Changed => "changed",
        };
        Ok(json!({
            "upshot": upshot,
            "view": view::of(&self.sitting, self.pending),
            "kept": Kept::new(self.id, &self.sitting),
            "results": results,
        }))
    }
}

fn read_results(text: Option<&str>) -> Result<Results, String> {
    let results = text.map_or(Ok(Results::default()), Results::parse);
    results.map_err(|why| format!("your results cannot be read: {why}"))
}

pub fn next_rank(results: Option<&str>) -> Result<Rank, String> {
    read_results(results)?.next_rank()
}

fn seats(mut players: Players, results: Option<&str>) -> Result<Seats, String> {
    if players.follows_results {
        players.opponent = next_rank(results)?.to_string();
    }
    players.seats()
}
