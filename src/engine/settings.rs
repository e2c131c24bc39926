use std::time::Duration;

use super::installed::{Installed, Work};
use super::rank::{Calibration, Rank};
use crate::board::Size;
use crate::host;
use crate::life::Effort;
use crate::network::Network;
use crate::search::{Task, Tuning};

const READING_TIME: Duration = Duration::from_secs(1);
/// In place of that, where a seed promises the same answer on any machine.
const READING_EVALUATIONS: u64 = 800;

/// What evaluates the leaves of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluator {
    Playouts,
    Network,
}

/// A preset of strength.
///
/// ```
/// # use kosumi::Level;
/// assert_eq!(Level::default(), Level::Hard);
/// assert_eq!(Level::ALL.map(Level::name), ["easy", "medium", "hard", "max"]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

    /// As `--level` spells it.
    ///
    /// ```
    /// assert_eq!(kosumi::Level::Max.name(), "max");
    /// ```
    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Max => "max",
        }
    }

    /// The reverse of [`Self::name`], in either case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(name))
    }
}

/// How the engine thinks. A `None` leaves the choice to the level.
///
/// ```
/// # use kosumi::Settings;
/// let mut settings = Settings::default();
/// settings.move_time = Some(std::time::Duration::from_millis(500));
/// settings.threads = Some(Settings::MAX_THREADS.min(4));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub level: Level,
    /// Exactly this many new simulations for each move, unless time runs out first.
    /// `u64::MAX` is no limit.
    pub playouts: Option<u64>,
    /// A turn stops short of `playouts` once it has this many visits, with those of a kept tree.
    pub most_visits: Option<u64>,
    pub move_time: Option<Duration>,
    pub threads: Option<usize>,
    /// Read once, when the engine is made. `None` takes one from the host.
    pub seed: Option<u64>,
    /// Resign when the chance to win stays below this; 0 never resigns.
    pub resign: Option<f32>,
    /// Think on the opponent's time.
    pub ponder: bool,
    /// The cap on the tree and caches, in mebibytes.
    pub memory_mb: usize,
    /// With one, it plays its own turns as a person of that rank would, whatever the level.
    pub rank: Option<Rank>,
    /// How each rank plays. `None` is the built-in one.
    pub calibration: Option<Calibration>,
    pub evaluator: Option<Evaluator>,
    /// With one, no other is used. `None` is the installed one or a built-in one.
    pub network: Option<Network>,
    /// For advice, reading and Max's turns, where it is better than the built-in ones.
    pub installed: Option<Installed>,
    /// For analysis: above 1, it spreads the visits over more moves.
    pub root_temperature: f32,
    /// KataGo's `playoutDoublingAdvantage`, for the player to move. With `None`, the engine takes
    /// itself for the stronger player when it gives a handicap.
    pub doublings: Option<f32>,
    pub tuning: Tuning,
}

impl Settings {
    pub const MAX_PLAYOUTS: u64 = 1_000_000_000;
    pub const MAX_THREADS: usize = host::MAX_THREADS;
    pub const MAX_MOVE_TIME: Duration = Duration::from_secs(86_400);
    pub const MAX_MEMORY_MB: usize = 1 << 20;

    /// The best one where time does not matter.
    pub fn network_for(&self, size: Size) -> &Network {
        let installed = self.better_installed(Work::Search, size, None);
        installed.and_then(|it| it.0.network()).unwrap_or_else(|| self.given_or_built_in(size))
    }

    /// The best one for life and death in that time. Of the built-in ones, the large one reads
    /// better on every board.
    pub fn reading_network(&self, size: Size, time: Option<Duration>) -> &Network {
        let installed = self.better_installed(Work::Reading, size, time);
        installed.and_then(|it| it.0.network()).unwrap_or_else(|| self.given_or_built_in(Size::MAX))
    }

    pub(super) fn given_or_built_in(&self, size: Size) -> &Network {
        self.network.as_ref().unwrap_or_else(|| Network::built_in(size))
    }

    /// A seed promises the same answers whatever is installed.
    pub(super) fn better_installed(
        &self,
        work: Work,
        size: Size,
        time: Option<Duration>,
    ) -> Option<&Installed> {
        let is_open = self.network.is_none()
            && self.seed.is_none()
            && self.evaluator != Some(Evaluator::Playouts);
        let backend = self.tuning.network_backend;
        self.installed.as_ref().filter(|it| is_open && it.is_better(work, size, time, backend))
    }

    pub(super) fn reading_effort(&self) -> Effort {
        match (self.playouts, self.move_time, self.seed) {
            (None, None, None) => Effort { evaluations: None, time: Some(READING_TIME) },
            (None, None, Some(_)) => Effort { evaluations: Some(READING_EVALUATIONS), time: None },
            (evaluations, time, _) => Effort { evaluations, time },
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            level: Level::default(),
            playouts: None,
            most_visits: None,
            move_time: None,
            threads: None,
            seed: None,
            resign: None,
            ponder: false,
            memory_mb: Task::USUAL_MEMORY_MB,
            rank: None,
            calibration: None,
            evaluator: None,
            network: None,
            installed: None,
            root_temperature: 1.0,
            doublings: None,
            tuning: Tuning::default(),
        }
    }
}
