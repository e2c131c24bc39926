//! The flags that the GTP loop, `play` and `review` share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PathBufValueParser, RangedU64ValueParser, TypedValueParser};

use crate::files;
use kosumi::board::Size;
use kosumi::engine::{Evaluator, Level, Rank, Settings};
use kosumi::network::{BadNetwork, Network};
use kosumi::rules::{Game, Rules, fixed_handicap};

const HANDICAP_KOMI: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RankChoice {
    Fixed(Rank),
    /// It follows the player's results, in `kosumi play`.
    Auto,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineFlags {
    /// A preset of the flags below, which override it [default: hard]
    #[arg(long, value_parser = super::choices::level(), ignore_case = true)]
    pub level: Option<Level>,
    /// Play as a person of this rank would, such as 12k or 2d
    #[arg(long, value_parser = fixed_rank, conflicts_with = "level")]
    pub rank: Option<RankChoice>,
    /// Exactly this many new simulations for each move, unless time runs out first
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Settings::MAX_PLAYOUTS))]
    playouts: Option<u64>,
    /// Think this long for each move
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    move_time: Option<Duration>,
    /// What judges a position [default: network for advice, for max, and for hard above 9x9 with no --playouts]
    #[arg(long, value_parser = super::choices::evaluator(), ignore_case = true)]
    evaluator: Option<Evaluator>,
    /// A network to use in place of the built-in ones: kosumi's or KataGo's. With no --level, it also plays with them
    #[arg(long, value_name = "FILE", value_parser = network_file())]
    network: Option<Network>,
    /// Search threads [default: 1; all cores for max]
    #[arg(long, value_name = "N", value_parser = up_to(Settings::MAX_THREADS))]
    threads: Option<usize>,
    /// Makes play repeatable, with one thread and a playout limit
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// simple, chinese, japanese, tromp-taylor, aga or new-zealand [default: simple]
    #[arg(long, value_name = "NAME")]
    pub rules: Option<Rules>,
    /// Resign when the chance to win stays below this; 0 never resigns [default: by level]
    #[arg(long, value_name = "WINRATE", value_parser = chance)]
    resign: Option<f32>,
    /// Think on the opponent's time
    #[arg(long)]
    ponder: bool,
    /// Cap on the search tree and caches
    #[arg(long, value_name = "MB", default_value_t = Settings::default().memory_mb, value_parser = up_to(Settings::MAX_MEMORY_MB))]
    memory: usize,
}

impl EngineFlags {
    pub fn settings(&self) -> Settings {
        self.over(Settings::default())
    }

    pub fn sets_the_effort(&self) -> bool {
        self.level.is_some()
            || self.playouts.is_some()
            || self.move_time.is_some()
            || self.evaluator == Some(Evaluator::Playouts)
    }

    /// `base`, with what the flags set changed.
    pub fn over(&self, base: Settings) -> Settings {
        let implied =
            (self.network.is_some() && self.level.is_none()).then_some(Evaluator::Network);
        Settings {
            level: self.level.unwrap_or(base.level),
            rank: self.rank.and_then(RankChoice::fixed).or(base.rank),
            ladder: super::tuning::ladder_from_environment(),
            playouts: self.playouts.or(base.playouts),
            move_time: self.move_time.or(base.move_time),
            threads: self.threads.or(base.threads),
            seed: self.seed.or(base.seed),
            resign: self.resign.or(base.resign),
            ponder: self.ponder || base.ponder,
            memory_mb: self.memory,
            evaluator: self.evaluator.or(implied).or(base.evaluator),
            network: self.network.clone(),
            tuning: super::tuning::from_environment(),
            ..base
        }
    }
}

impl RankChoice {
    pub fn fixed(self) -> Option<Rank> {
        match self {
            Self::Fixed(rank) => Some(rank),
            Self::Auto => None,
        }
    }
}

pub fn fixed_rank(text: &str) -> Result<RankChoice, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Err("only kosumi play keeps results to follow".into());
    }
    Rank::to_play(text).map(RankChoice::Fixed).map_err(|error| error.to_string())
}

/// A handicap of one stone only lowers the komi.
pub fn new_game(
    size: Size,
    komi: Option<f64>,
    handicap: Option<u8>,
    rules: Rules,
) -> Result<Game, String> {
    let stones = usize::from(handicap.unwrap_or(0));
    let usual_komi = if stones == 0 { Game::default().komi() } else { HANDICAP_KOMI };
    let mut game = Game::new(size, komi.unwrap_or(usual_komi), rules);
    if stones >= 2 {
        fixed_handicap(size, stones).and_then(|points| game.place_handicap(&points)).map_err(
            |_| {
                let most = (2..stones).rfind(|&fewer| fixed_handicap(size, fewer).is_ok());
                format!("a {size}×{size} board takes a handicap of at most {}", most.unwrap_or(1))
            },
        )?;
    }
    Ok(game)
}

pub fn network_file() -> impl TypedValueParser<Value = Network> {
    PathBufValueParser::new().try_map(|path: PathBuf| load_network(&path))
}

pub fn load_network(path: &Path) -> Result<Network, BadNetwork> {
    Network::read(files::open_regular(path).map_err(BadNetwork::Unreadable)?)
}

/// Reads a whole number from 1 to `most`.
pub fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

/// Reads a time above zero, of at most a day.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let most = Settings::MAX_MOVE_TIME;
    let time = text.parse().ok().and_then(|secs| Duration::try_from_secs_f64(secs).ok());
    time.filter(|time| !time.is_zero() && *time <= most)
        .ok_or_else(|| format!("expected seconds above 0 and up to {}", most.as_secs()))
}

/// Reads a komi: any finite number.
pub fn komi(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|komi: &f64| komi.is_finite()).ok_or("expected a number such as 6.5")
}

fn chance(text: &str) -> Result<f32, &'static str> {
    let chance = text.parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
    chance.ok_or("expected a win rate from 0 to 1")
}
