//! Shares a match's games among shards and threads, and gathers their results.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::referee::Referee;
use super::results::Results;
use super::store::Store;
use super::terms::pair_of;
use super::{Error, Record, Sprt, Terms};
use crate::gtp::controller::Interrupt;

/// Share `index` of `count`, from 1: every `count`th pair of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    fn holds(self, game: u32) -> bool {
        pair_of(game) % self.count == self.index - 1
    }

    /// Whether a long enough match has a game that both hold.
    pub(super) fn overlaps(self, other: Self) -> bool {
        let (mut common, mut rest) = (self.count, other.count);
        while rest > 0 {
            (common, rest) = (rest, common % rest);
        }
        self.index.abs_diff(other.index).is_multiple_of(common)
    }

    pub(super) fn name(self) -> String {
        format!("{}-of-{}", self.index, self.count)
    }

    pub(super) fn file_name(self) -> String {
        match self {
            Self::WHOLE => "results.jsonl".to_owned(),
            _ => format!("results-{}.jsonl", self.name()),
        }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err("expected K/N with K from 1 to N, such as 2/8"),
        }
    }
}

/// A match, and how this run of it is carried out.
pub struct Match {
    pub terms: Terms,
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

    fn own_part(&self, mut results: Results) -> Results {
        results.games.retain(|&game, _| game <= self.games && self.shard.holds(game));
        results
    }

    /// Plays the games that `results` lacks, and shows each to `watch` once it is saved. After an
    /// error, `results` still has every game that was finished and saved.
    pub fn play(
        &self,
        results: &mut Results,
        mut watch: impl FnMut(&Record, Option<&Sprt>),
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
            let (sender, finished) = mpsc::channel();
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

            let mut outcome = Ok(());
            for played in finished {
                match played {
                    Ok((record, game)) => {
                        if let Some(store) = &mut store {
                            let saved = store.save(&record, &game, &results.terms);
                            saved.inspect_err(|_| start_no_more())?;
                        }
                        results.add(record.clone());
                        if is_decided(&mut sprt, results) {
                            start_no_more();
                        }
                        watch(&record, sprt.as_ref());
                    }
                    Err(error) => {
                        start_no_more();
                        outcome = outcome.and(Err(error));
                    }
                }
            }
            outcome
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
