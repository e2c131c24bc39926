//! KataGo's `benchmark`, from which a client learns how many threads to set.

use std::io::{self, Write};

use crate::gtp::speed::Speed;
use kosumi::engine::Settings;
use kosumi::host::cores;
use kosumi::rules::Game;

/// More threads make a slightly worse search, so they must be faster by more than this.
const WORTHWHILE_GAIN: f64 = 1.05;

pub struct Benchmark {
    /// With the limits of each search.
    pub settings: Settings,
    pub game: Game,
    pub positions: usize,
    /// With none, it doubles them up to the number of cores.
    pub threads: Vec<usize>,
}

impl Benchmark {
    pub fn run(mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.threads.is_empty() {
            let doubling = (0..).map(|power| 1 << power).take_while(|&count| count < cores());
            self.threads = doubling.chain([cores()]).collect();
        }
        self.threads.sort_unstable();
        self.threads.dedup();
        let (size, current) = (self.game.size(), self.settings.threads.unwrap_or(1));
        let network = self.settings.network_for(size);
        writeln!(out, "Timing kosumi with {network} on {}.", size.dimensions())?;
        writeln!(out, "Your GTP config is currently set to use numSearchThreads = {current}\n")?;
        let mut rates = Vec::new();
        for &threads in &self.threads {
            // That is what `numSearchThreads` comes to.
            self.settings.threads = Some(threads.min(cores()));
            let mut speed = Speed::measure(&self.settings, &self.game, self.positions, &mut ());
            speed.threads = threads;
            writeln!(out, "{speed}")?;
            rates.push(speed.visits_per_second());
        }
        let fastest = rates.iter().copied().fold(0.0, f64::max);
        let chosen = rates.iter().position(|rate| rate * WORTHWHILE_GAIN >= fastest);
        writeln!(out)?;
        for (place, (threads, rate)) in self.threads.iter().zip(&rates).enumerate() {
            let gain = match place {
                0 => "(baseline)".to_owned(),
                _ => format!("{:.2} times the visits", rate / rates[0]),
            };
            let advice = if chosen == Some(place) { " (recommended)" } else { "" };
            writeln!(out, "numSearchThreads = {threads:2}: {gain}{advice}")?;
        }
        Ok(())
    }
}
