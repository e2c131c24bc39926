//! Shares a match's games among shards and threads, and gathers their results.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use kosumi::rules::Rules;

use super::error::Error;
use super::played::PlayedGame;
use super::referee::Referee;
use super::results::Results;
use super::shard::Shard;
use super::sprt::Sprt;
use super::store::Store;
use super::terms::MatchTerms;
use crate::process::Interrupt;

/// A match, and how this run of it is carried out.
pub struct Match {
    pub terms: MatchTerms,
    /// In all shards together.
    pub games: u32,
    pub shard: Shard,
    pub parallel: usize,
    /// The longest wait for a reply that no clock limits.
    pub timeout: Duration,
    pub output: Option<PathBuf>,
    pub sprt: Option<Sprt>,
    pub interrupt: Interrupt,
}

impl Match {
    /// The numbers of this shard's games.
    pub fn share(&self) -> impl Iterator<Item = u32> {
        (1..=self.games).filter(|&game| self.shard.holds(game))
    }

    /// What earlier runs have played of this share.
    pub fn saved_results(&self) -> Result<Results, Error> {
        let terms = self.terms.stored();
        let Some(folder) = &self.output else { return Ok(Results::new(terms)) };
        Store::load(folder, terms).map(|all| self.own_part(all))
    }

    /// With no `--rules`, a match that is stored under `simple` goes on under it, on any board.
    pub fn follow_stored_rules(&mut self) {
        let by_default = self.terms.start.rules();
        if self.saved_results().is_err() {
            self.terms.start.set_rules(Rules::SIMPLE);
            if self.saved_results().is_err() {
                self.terms.start.set_rules(by_default);
            }
        }
    }

    fn own_part(&self, mut results: Results) -> Results {
        results.games.retain(|&game, _| game <= self.games && self.shard.holds(game));
        results
    }

    /// Plays the games that `results` lacks, and shows each to `watch` once it is saved. After an
    /// error, `results` still has every game that was finished and saved.
    pub fn play(
        &self,
        results: &mut Results,
        mut watch: impl FnMut(&PlayedGame, Option<&Sprt>),
    ) -> Result<(), Error> {
        let missing = |results: &Results| -> Vec<u32> {
            self.share().filter(|game| !results.games.contains_key(game)).collect()
        };
        let mut sprt = self.sprt.clone();
        if missing(results).is_empty() || is_decided(&mut sprt, results) {
            return Ok(());
        }
        let new_referee = || Referee::new(&self.terms, self.timeout, &self.interrupt);
        let mut first = new_referee();
        first.check_engines()?;
        let mut store = None;
        if let Some(folder) = &self.output {
            let (opened, saved) = Store::open(folder, self.shard, self.terms.stored())?;
            (store, *results) = (Some(opened), self.own_part(saved));
        }
        let queue = missing(results);

        let next = AtomicUsize::new(0);
        let start_no_more = || next.store(queue.len(), Ordering::Relaxed);
        let referees = std::iter::once(first).chain(std::iter::repeat_with(new_referee));
        thread::scope(|scope| {
            let (sender, games) = mpsc::channel();
            for mut referee in referees.take(self.parallel.min(queue.len())) {
                let (sender, queue, next) = (sender.clone(), &queue, &next);
                scope.spawn(move || {
                    while let Some(&number) = queue.get(next.fetch_add(1, Ordering::Relaxed)) {
                        let played = referee.play(number);
                        let has_failed = played.is_err();
                        if sender.send(played).is_err() || has_failed {
                            break;
                        }
                    }
                });
            }
            drop(sender);

            let mut ended = Ok(());
            for played in games {
                match played {
                    Ok((finished, game)) => {
                        if let Some(store) = &mut store {
                            let saved = store.save(&finished, &game, &results.terms);
                            saved.inspect_err(|_| start_no_more())?;
                        }
                        results.add(finished.clone());
                        if is_decided(&mut sprt, results) {
                            start_no_more();
                        }
                        watch(&finished, sprt.as_ref());
                    }
                    Err(error) => {
                        start_no_more();
                        ended = ended.and(Err(error));
                    }
                }
            }
            ended
        })
    }
}

/// Feeds the test strictly in the order of the pairs, so that short games do not count sooner.
fn is_decided(sprt: &mut Option<Sprt>, results: &Results) -> bool {
    let Some(sprt) = sprt else { return false };
    while let (None, Some(half_points)) = (sprt.accepted, results.pair(sprt.pairs)) {
        sprt.add_pair(half_points);
    }
    sprt.accepted.is_some()
}
