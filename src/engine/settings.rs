use std::time::Duration;

use crate::board::Size;
use crate::network::Network;
use crate::search::{Limits, Tuning};

/// Hard's playouts take under a second on a fast core, and several on a slow one.
const LONGEST_AT_HARD: Duration = Duration::from_millis(1500);

/// What judges a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Evaluator {
    /// Monte Carlo playouts
    Playouts,
    /// The neural network
    Network,
}

/// A preset of strength.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Level {
    /// A beginner can beat it.
    Easy,
    /// Sound tactics, at once.
    Medium,
    /// About a second a move on one core.
    #[default]
    Hard,
    /// The network, thinking by time on all cores.
    Max,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Max];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Max => "max",
        }
    }

    /// The level's own limit on one move.
    pub(super) fn limits(self, size: Size, evaluator: Evaluator, is_seeded: bool) -> Limits {
        let playouts = match self {
            Self::Easy => 6,
            Self::Medium => 400,
            Self::Hard if evaluator == Evaluator::Network => 600_000 / size.area().max(81) as u64,
            // A playout's cost grows a little faster than the area.
            Self::Hard => match size.side() {
                ..=9 => 80_000,
                side @ ..=14 => 4_400_000 / (side * side) as u64,
                side => 3_200_000 / (side * side) as u64,
            },
            Self::Max => {
                return Limits { most_time: Some(Duration::from_secs(3)), ..Limits::default() };
            }
        };
        // A seed promises the same moves however slow the machine is.
        let most_time = (self == Self::Hard && !is_seeded).then_some(LONGEST_AT_HARD);
        Limits { thrifty: true, most_time, ..Limits::playouts(playouts) }
    }
}

/// How the engine thinks. A `None` leaves the choice to the level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    pub level: Level,
    /// Exactly this many new simulations for each move, unless time runs out first.
    pub playouts: Option<u64>,
    pub move_time: Option<Duration>,
    pub threads: Option<usize>,
    /// Read once, when the engine is made. `None` seeds from the system.
    pub seed: Option<u64>,
    /// Resign when the chance to win stays below this; 0 never resigns.
    pub resign: Option<f32>,
    /// Think on the opponent's time.
    pub ponder: bool,
    /// The cap on the tree and caches, in mebibytes.
    pub memory_mb: usize,
    pub(crate) evaluator: Option<Evaluator>,
    /// `None` is the built-in one.
    pub(crate) network: Option<Network>,
    pub(crate) tuning: Tuning,
}

impl Settings {
    pub const MAX_PLAYOUTS: u64 = 1_000_000_000;
    pub const MAX_THREADS: usize = 256;
    pub const MAX_MOVE_TIME: Duration = Duration::from_secs(86_400);
    pub const MAX_MEMORY_MB: usize = 1 << 20;

    /// The limit that `playouts` and `move_time` set, if either is given.
    pub(super) fn explicit_limits(&self) -> Option<Limits> {
        let limits =
            Limits { playouts: self.playouts, most_time: self.move_time, ..Limits::default() };
        (limits != Limits::default()).then_some(limits)
    }

    pub(super) fn evaluator_for_turns(&self) -> Evaluator {
        let by_level =
            if self.level == Level::Max { Evaluator::Network } else { Evaluator::Playouts };
        self.evaluator.unwrap_or(by_level)
    }

    /// For hints, analysis and reviews, at every level. Dead stones are judged by both.
    pub(super) fn evaluator_for_advice(&self) -> Evaluator {
        self.evaluator.unwrap_or(Evaluator::Network)
    }

    pub(super) fn network_of(&self, evaluator: Evaluator, size: Size) -> Option<&Network> {
        let network = || self.network.as_ref().unwrap_or_else(|| Network::built_in(size));
        (evaluator == Evaluator::Network).then(network)
    }

    pub(super) fn thread_count(&self) -> usize {
        let by_level = || match self.level {
            Level::Max => std::thread::available_parallelism().map_or(1, usize::from),
            _ => 1,
        };
        self.threads.unwrap_or_else(by_level).clamp(1, Self::MAX_THREADS)
    }

    pub(super) fn resign_below(&self) -> f32 {
        // A beginner learns more from a game that is played to its end.
        self.resign.unwrap_or(if self.level == Level::Easy { 0.0 } else { 0.04 })
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            level: Level::default(),
            playouts: None,
            move_time: None,
            threads: None,
            seed: None,
            resign: None,
            ponder: false,
            memory_mb: 512,
            evaluator: None,
            network: None,
            tuning: Tuning::default(),
        }
    }
}
