//! `kosumi match`: two GTP engines play each other.

use std::path::PathBuf;
use std::time::Duration;

use super::flags;
use crate::arena::{Hypotheses, Match, MatchTerms, Shard, Sprt, TimeSpec, openings, run};
use crate::gtp::controller::EngineCommand;
use crate::process::{self, Exit};
use kosumi::board::Size;
use kosumi::rules::{Game, Rules};

const MAX_GAMES: i64 = 1_000_000;
const MAX_PARALLEL: usize = 256;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    play: PlayFlags,
    /// Play nothing: merge these results files, or folders of them, into one report
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "PlayFlags")]
    report: Vec<PathBuf>,
    /// Stop once it is clear which of these two leads in Elo A has, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, conflicts_with = "shard")]
    sprt: Option<Hypotheses>,
    /// The chance that the SPRT accepts the wrong lead
    #[arg(long, value_name = "CHANCE", default_value = "0.05", requires = "sprt", value_parser = error_rate)]
    sprt_error: f64,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

#[derive(clap::Args)]
struct PlayFlags {
    /// A GTP engine's command, in quotes; the report is from this engine's side
    #[arg(required_unless_present = "report")]
    engine_a: Option<EngineCommand>,
    /// Its opponent's command
    #[arg(required_unless_present = "report")]
    engine_b: Option<EngineCommand>,
    /// Games in the whole match; colours alternate [default: 100; 10000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_GAMES))]
    games: Option<u32>,
    /// Games played at the same time
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::up_to(MAX_PARALLEL))]
    parallel: usize,
    /// The board's side, or its width and height such as 9x13
    #[arg(long, value_name = "N", default_value = "9")]
    size: Size,
    /// What White adds to the count [default: 6.5; 0.5 with a handicap]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, value_parser = flags::komi)]
    komi: Option<f64>,
    /// A has White in every game, and gives B this many stones
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=9))]
    handicap: Option<u8>,
    /// simple, chinese, japanese, tromp-taylor, aga or new-zealand [default: simple up to 9x9, chinese above]
    #[arg(long, value_name = "NAME")]
    rules: Option<Rules>,
    /// One opening a line, such as "E5 C4", each played with both colours [default: the empty board]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Each side's clock in seconds: 60, Fischer 60+2, byo-yomi 60+3x10 or Canadian 60+30/10
    #[arg(long, value_name = "CONTROL")]
    time: Option<TimeSpec>,
    /// An engine that takes longer over a reply, other than a move on a clock, has hung
    #[arg(long, value_name = "SECS", default_value = "120", value_parser = flags::seconds)]
    timeout: Duration,
    /// Count a game as it stands after this many moves [default: 5 for each point]
    #[arg(long, value_name = "N", value_parser = flags::up_to(Game::MAX_MOVES))]
    max_moves: Option<usize>,
    /// Save the results and an SGF of each game here, and resume from what is already here
    #[arg(long, short, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Play only share K of N of the games
    #[arg(long, value_name = "K/N", requires = "output")]
    shard: Option<Shard>,
}

fn error_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (1e-9..0.5).contains(rate));
    rate.ok_or("expected a chance above 0 and below 0.5")
}

pub fn run(arguments: Arguments) -> Exit {
    let Arguments { play, report, sprt, sprt_error, json, quiet } = arguments;
    let sprt = sprt.map(|hypotheses| Sprt::new(hypotheses, sprt_error));
    let Some((a, b)) = play.engine_a.zip(play.engine_b) else {
        return run::report_on(&report, sprt, json);
    };
    let rules = play.rules.unwrap_or(Rules::default_for(play.size));
    let start =
        Game::with_handicap(play.size, play.komi, play.handicap.unwrap_or(0).into(), rules)?;
    let openings = play.openings.map(|path| openings::read(&path, &start)).transpose()?;
    let mut plan = Match {
        terms: MatchTerms {
            engines: [a, b],
            start,
            time: play.time,
            max_moves: play.max_moves.unwrap_or(5 * play.size.area()),
            openings: openings.unwrap_or_default(),
        },
        games: play.games.unwrap_or(if sprt.is_some() { 10_000 } else { 100 }),
        shard: play.shard.unwrap_or(Shard::WHOLE),
        parallel: play.parallel,
        timeout: play.timeout,
        output: play.output,
        sprt,
        interrupt: process::watch_interrupts()?,
    };
    if play.rules.is_none() {
        plan.follow_stored_rules();
    }
    run::play(&plan, json, quiet)
}
