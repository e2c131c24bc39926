//! Which network judges, and how much it may search.

use std::time::Duration;

use crate::board::Size;
use crate::engine::{Engine, Evaluator, Level, Settings};
use crate::network::Network;
use crate::network::service::Knowledge;
use crate::rules::Game;

/// The usual visits for a move: up to 9×9, and times the area above that.
const VISITS_UP_TO_NINE: u64 = 3000;
const VISITS_TIMES_AREA: u64 = 45_000;
const PLAYOUTS_TIMES_AREA: u64 = 3_200_000;
/// A costly network gets only the visits that it makes in this time, but no fewer than the fewest.
const USUAL_TIME: Duration = Duration::from_millis(450);
const FEWEST_VISITS: u64 = 3;
const TIME_AT_MAX: Duration = Duration::from_secs(3);
/// Where only time limits a review, a move's time is shared out as this many visits.
const PARTS_OF_A_TIME: u64 = 100;
/// A game keeps about one thread busy for each this many moves.
const MOVES_FOR_A_THREAD: usize = 24;

/// The least loss that is a mistake, in points for each line of the board.
const BAR_OF_KATAGO: f32 = 0.15;
const BAR_OF_OTHERS: f32 = 0.24;

#[derive(Clone)]
pub struct Effort {
    /// For each analyst. They name the network, so that all searches use the same one.
    pub settings: Settings,
    /// There is none if playouts judge.
    pub network: Option<Network>,
    pub threads: usize,
    /// For each move of the game, on average and all told.
    pub visits: u64,
    is_counted: bool,
    /// For those visits, on one thread.
    time: Option<Duration>,
    /// The least loss in points that is a mistake.
    pub bar: f32,
}

impl Effort {
    pub fn new(settings: Settings, game: &Game, moves: usize) -> Self {
        let size = game.size();
        let evaluator = settings.evaluator.or(Some(Evaluator::Network));
        let engine = Engine::new(game.clone(), Settings { evaluator, ..settings });
        let (network, settings) = (engine.advising_network().cloned(), &engine.settings);
        let is_max = settings.level == Level::Max;
        let threads = settings.threads.or(is_max.then(settings.tuning.host.cores)).unwrap_or(1);
        let threads = threads.clamp(1, Settings::MAX_THREADS);
        let by_level = (is_max && settings.playouts.is_none()).then_some(TIME_AT_MAX);
        let time = settings.move_time.or(by_level);
        let visits = settings.playouts.unwrap_or_else(|| match &network {
            _ if time.is_some() => PARTS_OF_A_TIME,
            Some(network) => usual_visits(network, size),
            None => PLAYOUTS_TIMES_AREA / size.area().max(81) as u64,
        });
        let busy = threads.min(moves / MOVES_FOR_A_THREAD).max(1);
        let knows_much = network.as_ref().is_some_and(|it| Knowledge::of(it).ladders);
        let bar = if knows_much { BAR_OF_KATAGO } else { BAR_OF_OTHERS };
        Self {
            settings: Settings {
                network: network.clone().filter(|it| it != Network::built_in(size)),
                installed: None,
                level: Level::Hard,
                threads: Some(1),
                move_time: None,
                memory_mb: (settings.memory_mb / threads).max(1),
                seed: Some(settings.seed.unwrap_or_else(settings.tuning.host.seed)),
                ..settings.clone()
            },
            network,
            threads,
            visits: visits.clamp(1, Settings::MAX_PLAYOUTS),
            is_counted: settings.playouts.is_some() || time.is_none(),
            time: time.map(|time| time.saturating_mul(busy as u32)),
            bar: bar * (size.area() as f32).sqrt(),
        }
    }

    /// The count and the time of a search that is to have these visits.
    pub fn limits(&self, visits: u64) -> (Option<u64>, Option<Duration>) {
        let share = visits as f64 / self.visits as f64;
        let scaled = |time: Duration| {
            Duration::try_from_secs_f64(time.as_secs_f64() * share).unwrap_or(time)
        };
        (self.is_counted.then_some(visits), self.time.map(scaled))
    }

    /// Whether the network's ownership can be taken as it is, with no reading.
    pub fn has_steady_ownership(&self) -> bool {
        self.network.as_ref().is_some_and(|it| Knowledge::of(it).steady_ownership)
    }
}

fn usual_visits(network: &Network, size: Size) -> u64 {
    let most =
        if size <= Size::NINE { VISITS_UP_TO_NINE } else { VISITS_TIMES_AREA / size.area() as u64 };
    most.min(network.cost().evaluations_in(USUAL_TIME, size)).max(FEWEST_VISITS)
}
