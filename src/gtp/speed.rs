//! The search's speed, in the words of KataGo's benchmark, which clients parse.

use std::fmt;
use std::time::{Duration, Instant};

use kosumi::board::{Move, Size, Symmetry};
use kosumi::engine::{Engine, Kind, Request, Settings, Watcher};
use kosumi::rules::{Game, Rules};

pub struct Speed {
    /// Those that were asked for.
    pub threads: usize,
    positions: usize,
    visits: u64,
    evaluations: u64,
    batches: u64,
    time: Duration,
}

impl Speed {
    /// Searches `positions` of `game`, evenly spaced, each as far as the limits of `settings`.
    pub fn measure(
        settings: &Settings,
        game: &Game,
        positions: usize,
        watcher: &mut dyn Watcher,
    ) -> Self {
        let mut engine = Engine::new(game.clone(), settings.clone());
        let survey = |game: &Game| Request::of_kind(game.to_move(), Kind::Survey);
        // Reading the network and taking memory are not to be timed.
        engine.analyse_watched(&Request { playouts: Some(1), ..survey(game) }, watcher);
        let (before, started, mut visits) = (engine.network_usage(), Instant::now(), 0);
        for place in (0..positions).rev() {
            while engine.game.turns().len() > game.turns().len() * place / positions {
                engine.game.undo();
            }
            visits += engine.analyse_watched(&survey(&engine.game), watcher).visits;
        }
        let after = engine.network_usage();
        Self {
            threads: settings.threads.unwrap_or(1),
            positions,
            visits,
            evaluations: after.0 - before.0,
            batches: after.1 - before.1,
            time: started.elapsed(),
        }
    }

    pub fn visits_per_second(&self) -> f64 {
        self.per_second(self.visits)
    }

    fn per_second(&self, count: u64) -> f64 {
        count as f64 / self.time.as_secs_f64().max(1e-6)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { threads, positions, .. } = self;
        write!(
            f,
            "numSearchThreads = {threads:2}: {positions} / {positions} positions, visits/s = {:.2} \
             nnEvals/s = {:.2} nnBatches/s = {:.2} avgBatchSize = {:.2} ({:.1} secs)",
            self.visits_per_second(),
            self.per_second(self.evaluations),
            self.per_second(self.batches),
            self.evaluations as f64 / self.batches.max(1) as f64,
            self.time.as_secs_f64()
        )
    }
}

/// Half a board of the built-in network's first choices.
pub fn sample_game(size: Size) -> Game {
    let mut engine = Engine::new(Game::new(size, 7.5, Rules::CHINESE), Settings::default());
    for _ in 0..size.area() / 2 {
        let color = engine.game.to_move();
        let (_, evaluations) = engine.ask_network(color, &[Symmetry::IDENTITY]);
        let best = evaluations[0].moves.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        if best.is_none_or(|&(mv, _)| mv == Move::Pass || engine.game.play(color, mv).is_err()) {
            break;
        }
    }
    engine.game
}
