use std::time::Duration;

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
    /// Thinks by time, on all cores.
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
}

impl Settings {
    pub const MAX_PLAYOUTS: u64 = 1_000_000_000;
    pub const MAX_THREADS: usize = 256;
    pub const MAX_MOVE_TIME: Duration = Duration::from_secs(86_400);
    pub const MAX_MEMORY_MB: usize = 1 << 20;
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
        }
    }
}
