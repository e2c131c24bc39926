//! The flags that several commands share, in groups, so that each offers only those that it obeys.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, RangedU64ValueParser, TypedValueParser};

use super::{choices, tuning};
use crate::files;
use crate::networks;
use kosumi::board::Size;
use kosumi::engine::{Evaluator, Level, Settings};
use kosumi::network::Network;
use kosumi::rules::Rules;
use kosumi::sitting::RankChoice;

const NETWORK_HELP: &str =
    "The only network to use: a name from `kosumi networks`, or a file of kosumi's or KataGo's";

/// For a command that plays.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Engine")]
#[command(mut_arg("network", |it| it.help(format!("{NETWORK_HELP}. With no --level, it also plays with it"))))]
pub struct EngineFlags {
    /// A preset of the flags below, which override it [default: hard]
    #[arg(long, value_parser = choices::level(), ignore_case = true)]
    pub level: Option<Level>,
    /// Play as a person of this rank would, such as 12k or 2d
    #[arg(long, value_parser = fixed_rank, conflicts_with = "level")]
    pub rank: Option<RankChoice>,
    /// A rule set, such as simple, chinese, japanese, tromp-taylor or aga [default: simple up to 9x9, chinese above]
    #[arg(long, value_name = "NAME")]
    pub rules: Option<Rules>,
    /// Resign when the chance to win stays below this; 0 never resigns [default: by level]
    #[arg(long, value_name = "WINRATE", value_parser = chance)]
    resign: Option<f32>,
    /// Think on the opponent's time
    #[arg(long)]
    ponder: bool,
    #[command(flatten)]
    search: SearchFlags,
}

/// For a command that only judges positions. It has no turns, so no rank, resigning or pondering.
#[derive(Clone, Debug, clap::Args)]
#[command(
    next_help_heading = "Engine",
    mut_arg("playouts", |it| it.help("Exactly this many visits for each position, unless time runs out first")),
    mut_arg("move_time", |it| it.help("Think this long about each position")),
    mut_arg("evaluator", |it| it.help("What judges a position [default: network]")),
    mut_arg("threads", |it| it.help("Search threads [default: all cores]"))
)]
pub struct AdviceFlags {
    /// A preset of the effort, which the flags below override
    #[arg(long, value_parser = choices::level_of_advice(), ignore_case = true)]
    pub level: Option<Level>,
    #[command(flatten)]
    search: SearchFlags,
}

/// What every search obeys.
#[derive(Clone, Debug, clap::Args)]
struct SearchFlags {
    /// Exactly this many new simulations for each move, unless time runs out first
    #[arg(long, value_name = "N", value_parser = playouts())]
    playouts: Option<u64>,
    /// Think this long for each move
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    move_time: Option<Duration>,
    /// What judges a position [default: network for advice, for max, and for hard above 9x9 with no --playouts]
    #[arg(long, value_parser = choices::evaluator(), ignore_case = true)]
    evaluator: Option<Evaluator>,
    #[command(flatten)]
    network: NetworkFlag,
    /// Search threads [default: 1; all cores for max]
    #[arg(long, value_name = "N", value_parser = up_to(Settings::MAX_THREADS))]
    threads: Option<usize>,
    /// Makes the output repeatable, with one thread and a playout limit
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Cap on the search tree and caches
    #[arg(long, value_name = "MB", default_value_t = Settings::default().memory_mb, value_parser = up_to(Settings::MAX_MEMORY_MB))]
    memory: usize,
}

/// For a command that reads groups, and searches no game.
#[derive(Clone, Debug, clap::Args)]
pub struct ReadingFlags {
    #[command(flatten)]
    network: NetworkFlag,
    /// Makes the output repeatable: a count of positions in place of a time, and no installed network
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Cap on what a reading keeps
    #[arg(long, value_name = "MB", default_value_t = Settings::default().memory_mb, value_parser = up_to(Settings::MAX_MEMORY_MB))]
    memory: usize,
}

impl ReadingFlags {
    pub fn settings(&self) -> Settings {
        let (seed, memory_mb, tuning) = (self.seed, self.memory, tuning::from_environment());
        self.network.over(Settings { seed, memory_mb, tuning, ..Settings::default() })
    }
}

/// Without it, the installed network is used where it is better than the built-in ones.
#[derive(Clone, Debug, clap::Args)]
pub struct NetworkFlag {
    #[arg(long, value_name = "NAME|FILE", value_parser = named_network(), help = NETWORK_HELP)]
    network: Option<NamedNetwork>,
}

#[derive(Clone, Debug)]
enum NamedNetwork {
    BuiltIn,
    Read(Network),
}

impl NetworkFlag {
    /// `base`, with its networks changed.
    pub fn over(&self, base: Settings) -> Settings {
        let (network, installed) = match &self.network {
            None => (None, networks::in_use()),
            Some(NamedNetwork::BuiltIn) => (None, None),
            Some(NamedNetwork::Read(network)) => (Some(network.clone()), None),
        };
        Settings { network, installed, ..base }
    }

    fn is_given(&self) -> bool {
        self.network.is_some()
    }
}

impl EngineFlags {
    pub fn settings(&self) -> Settings {
        self.over(Settings::default())
    }

    /// `base`, with what the flags set changed.
    pub fn over(&self, base: Settings) -> Settings {
        let base = self.search.over(self.level, base);
        Settings {
            rank: self.rank.and_then(RankChoice::fixed).or(base.rank),
            calibration: tuning::calibration_from_environment(),
            resign: self.resign.or(base.resign),
            ponder: self.ponder || base.ponder,
            ..base
        }
    }
}

impl AdviceFlags {
    /// `base`, with what the flags set changed.
    pub fn over(&self, base: Settings) -> Settings {
        self.search.over(self.level, base)
    }

    pub fn chooses_the_judge(&self) -> bool {
        self.search.network.is_given() || self.search.evaluator == Some(Evaluator::Playouts)
    }
}

impl SearchFlags {
    fn over(&self, level: Option<Level>, base: Settings) -> Settings {
        let implied = (self.network.is_given() && level.is_none()).then_some(Evaluator::Network);
        Settings {
            level: level.unwrap_or(base.level),
            playouts: self.playouts.or(base.playouts),
            move_time: self.move_time.or(base.move_time),
            threads: self.threads.or(base.threads),
            seed: self.seed.or(base.seed),
            memory_mb: self.memory,
            evaluator: self.evaluator.or(implied).or(base.evaluator),
            tuning: tuning::from_environment(),
            ..self.network.over(base)
        }
    }
}

pub fn fixed_rank(text: &str) -> Result<RankChoice, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Err("only kosumi play keeps results to follow".into());
    }
    text.parse()
}

fn named_network() -> impl TypedValueParser<Value = NamedNetwork> {
    PathBufValueParser::new().try_map(|word| -> Result<_, Box<dyn Error + Send + Sync>> {
        let Some(file) = networks::file_named(word)? else { return Ok(NamedNetwork::BuiltIn) };
        Ok(NamedNetwork::Read(files::read_network(&file)?))
    })
}

/// Reads one network for every board. Of the built-in ones, that is the large one.
pub fn network_file() -> impl TypedValueParser<Value = Network> {
    named_network().map(|named| match named {
        NamedNetwork::BuiltIn => Network::built_in(Size::MAX).clone(),
        NamedNetwork::Read(network) => network,
    })
}

/// Finds a network's file, and does not read it.
pub fn network_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|word| {
        networks::file_named(word)?.ok_or("the built-in ones need no --network".to_owned())
    })
}

pub fn playouts() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..=Settings::MAX_PLAYOUTS)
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
