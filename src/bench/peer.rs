//! Asks kosumi and KataGo the same things in the same way, over GTP.

use std::error::Error;
use std::time::{Duration, Instant};

use crate::gtp::controller::{Controller, EngineCommand, excerpt};
use crate::process::Interrupt;
use kosumi::rules::Game;

const PATIENCE: Duration = Duration::from_secs(600);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Contestant {
    controller: Controller,
    /// From its start to its first reply.
    pub start_seconds: f64,
    visits: f64,
    search_seconds: f64,
}

impl Contestant {
    pub fn start(command: &EngineCommand, interrupt: &Interrupt) -> Result<Self> {
        let (began, controller) = (Instant::now(), Controller::start(command, None, interrupt)?);
        let mut contestant =
            Self { controller, start_seconds: 0.0, visits: 0.0, search_seconds: 0.0 };
        contestant.ask("name")?;
        contestant.start_seconds = began.elapsed().as_secs_f64();
        contestant.ask("kata-set-param maxVisits 1000000000")?;
        Ok(contestant)
    }

    fn ask(&mut self, command: &str) -> Result<String> {
        let reply = self.controller.send(command, PATIENCE)?;
        if !reply.is_success() {
            return Err(format!("`{command}` was refused: {}", excerpt(reply.text())).into());
        }
        Ok(reply.text().to_owned())
    }

    fn set_up(&mut self, game: &Game) -> Result<()> {
        self.ask(&format!("boardsize {}", game.size()))?;
        self.ask("clear_board")?;
        self.ask(&format!("kata-set-rules {}", game.rules().to_katago_json()))?;
        self.ask(&format!("komi {}", game.komi()))?;
        game.turns()
            .iter()
            .try_for_each(|turn| self.ask(&format!("play {} {}", turn.color, turn.mv)).map(drop))
    }

    /// Counts processor time where the system tells it, so that other work disturbs it less.
    pub fn search(&mut self, game: &Game, seconds: f64) -> Result<()> {
        self.set_up(game)?;
        self.ask("clear_cache")?;
        self.ask(&format!("kata-set-param maxTime {seconds}"))?;
        let (began, used) = (Instant::now(), self.controller.cpu_seconds());
        let reports = self.ask(&format!("kata-search_analyze {} rootInfo true", game.to_move()))?;
        let by_processor =
            self.controller.cpu_seconds().zip(used).map(|(now, before)| now - before);
        self.search_seconds += by_processor.unwrap_or(began.elapsed().as_secs_f64());
        self.visits +=
            numbers_after(reports.rsplit("rootInfo").next().unwrap_or_default(), "visits", 1)?[0];
        Ok(())
    }

    pub fn visits_per_second(&self) -> f64 {
        self.visits / self.search_seconds
    }

    pub fn resident_mb(&self) -> Option<u64> {
        self.controller.resident_mb()
    }

    /// The top move's number, White's win rate and White's lead.
    fn raw_output(&mut self, game: &Game, symmetry: usize) -> Result<[f64; 3]> {
        self.set_up(game)?;
        // KataGo would blend in some of its optimistic policy.
        let reply = self.ask(&format!("kata-raw-nn {symmetry} 0"))?;
        let policy = [
            numbers_after(&reply, "policy", game.size().area())?,
            numbers_after(&reply, "policyPass", 1)?,
        ]
        .concat();
        let top = (0..policy.len())
            .filter(|&i| !policy[i].is_nan())
            .max_by(|&a, &b| policy[a].total_cmp(&policy[b]));
        Ok([
            top.unwrap_or(0) as f64,
            numbers_after(&reply, "whiteWin", 1)?[0],
            numbers_after(&reply, "whiteLead", 1)?[0],
        ])
    }
}

/// The share of the same top moves, and the mean errors in win rate and in points.
pub fn compare_raw_outputs([own, peer]: [&mut Contestant; 2], games: &[Game]) -> Result<[f64; 3]> {
    let mut sums = [0.0; 3];
    for (number, game) in games.iter().enumerate() {
        // The rules go round in fours.
        let symmetry = number / 4 % 8;
        let (found, expected) = (own.raw_output(game, symmetry)?, peer.raw_output(game, symmetry)?);
        sums[0] += f64::from(found[0] == expected[0]);
        (1..3).for_each(|i| sums[i] += (found[i] - expected[i]).abs());
    }
    Ok(sums.map(|sum| sum / games.len() as f64))
}

/// The `count` numbers after `key`.
fn numbers_after(reply: &str, key: &str, count: usize) -> Result<Vec<f64>> {
    let words = reply.split_whitespace().skip_while(|word| *word != key).skip(1).take(count);
    let numbers: Vec<f64> = words.map_while(|word| word.parse().ok()).collect();
    if numbers.len() == count { Ok(numbers) } else { Err(format!("a reply has no {key}").into()) }
}
