//! Counting the games of some files, one after another.

use std::error::Error;
use std::ops::ControlFlow;

use kosumi::board::Point;
use kosumi::engine::{Engine, Settings};
use kosumi::life::Dispute;
use kosumi::rules::Game;
use kosumi::sgf::{MainLine, Record, Terms};

use super::destinations::Destinations;
use super::ledger::Ledger;
use super::paths::{Format, Paths};
use super::source::{Source, Work, key_of};
use crate::process::{self, Exit};
use crate::report::score::{self, CountedGame};

const WORK: Work =
    Work { verb: "score", participle: "scored", key: |file| file.records().map(key_of).collect() };

pub struct Scorer {
    pub settings: Settings,
    pub terms: Terms,
    /// A stone of each chain that the user rules dead, and alive.
    pub dead: Vec<Point>,
    pub alive: Vec<Point>,
    pub prints_json: bool,
}

impl Scorer {
    pub fn run(&self, paths: &Paths) -> Exit {
        let mut ledger = Ledger::default();
        let planned = paths.plan(&WORK, &mut ledger)?;
        let games: usize = planned.iter().map(|(source, _)| source.games).sum();
        if games > 1 && self.dead.len() + self.alive.len() > 0 {
            return Err(
                format!("--dead and --alive are for one game, and there are {games}").into()
            );
        }
        let engine = &mut Engine::new(Game::default(), self.settings.clone());
        for (source, destinations) in planned {
            if self.score_file(engine, (source, destinations), &mut ledger)?.is_break() {
                return Ok(ledger.status());
            }
        }
        if !paths.is_one_file() {
            process::note(&ledger);
        }
        Ok(ledger.status())
    }

    /// It breaks once the reader of stdout has left.
    fn score_file(
        &self,
        engine: &mut Engine,
        (mut source, mut destinations): (Source, Destinations),
        ledger: &mut Ledger,
    ) -> Result<ControlFlow<()>, Box<dyn Error>> {
        let Ok(file) = source.read(&WORK).map_err(|why| ledger.fail_file(why)) else {
            return Ok(ControlFlow::Continue(()));
        };
        let mut is_whole = true;
        for (place, record) in file.records().enumerate() {
            let name = match source.games {
                1 => source.path.display().to_string(),
                _ => format!("{}, game {}", source.path.display(), place + 1),
            };
            let counted = self.count(engine, &record);
            let Ok(counted) = counted.map_err(|why| ledger.complain(format!("{name}: {why}")))
            else {
                is_whole = false;
                continue;
            };
            let saved = destinations.save_markup(Format::Board, place, || score::svg(&counted));
            is_whole &= saved.map_err(|why| ledger.complain(why)).is_ok();
            let flow = process::print(&if self.prints_json {
                score::json(&source.path, place + 1, &counted)
            } else {
                score::text(&name, &counted)
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        ledger.finish_file(is_whole);
        Ok(ControlFlow::Continue(()))
    }

    fn count(&self, engine: &mut Engine, record: &Record) -> Result<CountedGame, Box<dyn Error>> {
        let line = MainLine::new(record, self.terms)?;
        engine.game = line.replay(None)?.game;
        let count = engine.count(self.dispute(&engine.game)?, &mut ());
        Ok(CountedGame::new(record, engine.game.clone(), count, line.assumed))
    }

    fn dispute(&self, game: &Game) -> Result<Dispute, String> {
        for (flag, points) in [("--dead", &self.dead), ("--alive", &self.alive)] {
            for &point in points {
                if !game.size().contains(point) {
                    return Err(format!("{flag} {point} is off the board"));
                }
                game.color_at(point).ok_or_else(|| format!("{flag} {point} has no stone"))?;
            }
        }
        let [dead, alive] = [&self.dead, &self.alive].map(|it| it.iter().copied().collect());
        let dispute = Dispute { dead, alive }.of_chains(game.position());
        match (dispute.dead & alive).first() {
            Some(point) => Err(format!("the chain at {point} cannot be both --dead and --alive")),
            None => Ok(dispute),
        }
    }
}
