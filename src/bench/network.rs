//! `kosumi bench --network`: how fast a network file runs, and how that compares with KataGo.

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{Rng as _, SeedableRng};
use serde_json::{Map, Value, json};

use super::peer::{Contestant, compare_raw_outputs};
use crate::cli::flags::{load_network, up_to};
use crate::cli::interrupt;
use crate::gtp::controller::EngineCommand;
use kosumi::board::{Color, Size, Symmetry};
use kosumi::network::{Factors, Network, Query, Runner};
use kosumi::playout::Rng;
use kosumi::rules::{Game, Rules};
use kosumi::search::Tuning;

const FORWARD_TIME: Duration = Duration::from_secs(2);
const PEAK_TIME: Duration = Duration::from_millis(200);
/// The positions that are searched, and the least time for each.
const SEARCHES: usize = 6;
const SEARCH_SECONDS: f64 = 1.0;
/// A slow network gets the time for this many passes.
const FEWEST_PASSES: f64 = 40.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// Measure instead this network file, on 19x19 unless --size says otherwise
    #[arg(long, value_name = "FILE", conflicts_with = "threads")]
    pub network: Option<PathBuf>,
    /// KataGo's GTP command with the same file and one thread, in quotes, to compare with
    #[arg(long, value_name = "COMMAND", requires = "network")]
    peer: Option<EngineCommand>,
    /// SGF files to take positions from [default: games that the built-in network plays]
    #[arg(long, value_name = "FOLDER", requires = "network")]
    records: Option<PathBuf>,
    /// The positions on which raw outputs are compared
    #[arg(long, value_name = "N", default_value_t = 200, requires = "peer", value_parser = up_to(100_000))]
    positions: usize,
}

pub fn measure(
    path: &Path,
    arguments: &Arguments,
    size: Size,
    tuning: &Tuning,
) -> Result<Map<String, Value>, Box<dyn Error>> {
    let network = load_network(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let compared = if arguments.peer.is_some() { arguments.positions } else { 0 };
    let games = positions(arguments.records.as_deref(), compared.max(SEARCHES), size, tuning)?;
    let (passes, products) = time_forward_passes(&network, &games, tuning);
    let mut figures = Map::new();
    let mut note = |name: &str, value: Value| figures.insert(name.to_owned(), value);
    note("network", json!(network.to_string()));
    note("size", json!(size.side()));
    note("network_simd", json!(tuning.network_backend.name()));
    note("network_evaluations_per_second", rounded(passes));
    if let Some((products, factors)) = products {
        note("billion_products_per_second", rounded(products / 1e9));
        note("share_of_peak", rounded(products / peak_products_per_second(factors, tuning)));
    }
    drop(network);

    let (program, interrupt) = (std::env::current_exe()?, interrupt::watch()?);
    let own = ["--threads", "1", "--network", path.to_str().ok_or("the file's name is not UTF-8")?];
    let own = EngineCommand::new(program.display().to_string(), own.map(String::from).into());
    let commands = std::iter::once(&own).chain(&arguments.peer);
    let mut contestants: Vec<_> =
        commands.map(|it| Contestant::start(it, &interrupt)).collect::<Result<_, _>>()?;
    for game in &games[..SEARCHES] {
        let seconds = SEARCH_SECONDS.max(FEWEST_PASSES / passes);
        contestants.iter_mut().try_for_each(|it| it.search(game, seconds))?;
    }
    for (contestant, whose) in contestants.iter().zip(["network", "peer"]) {
        note(&format!("{whose}_visits_per_second"), rounded(contestant.visits_per_second()));
        note(&format!("{whose}_start_seconds"), rounded(contestant.start_seconds));
        note(&format!("{whose}_resident_mb"), json!(contestant.resident_mb()));
    }
    if let [own, peer] = &mut contestants[..] {
        note("visits_ratio", rounded(own.visits_per_second() / peer.visits_per_second()));
        let [same_move, win_rate, points] = compare_raw_outputs([own, peer], &games[..compared])?;
        note("same_top_move", rounded(same_move));
        note("mean_win_rate_error", rounded(win_rate));
        note("mean_points_error", rounded(points));
    }
    Ok(figures)
}

/// To three digits.
fn rounded(figure: f64) -> Value {
    json!(format!("{figure:.2e}").parse::<f64>().ok())
}

/// Games that stop at a random turn, under each of the usual rules in turn.
fn positions(
    records: Option<&Path>,
    count: usize,
    size: Size,
    tuning: &Tuning,
) -> Result<Vec<Game>, String> {
    let rng = &mut Rng::seed_from_u64(1);
    let read = |folder: &Path| match crate::cli::learn::games_in(folder, size) {
        Ok(lines) if lines.is_empty() => {
            Err(format!("{}: it has no games of this size", folder.display()))
        }
        found => found,
    };
    let lines = records.map(read).transpose()?.unwrap_or_default();
    let mut runner = Runner::new(Network::built_in(size), size, tuning.network_backend);
    let rule_sets = [Rules::CHINESE, Rules::JAPANESE, Rules::TROMP_TAYLOR, Rules::AGA];
    let position = |rules: Rules| {
        let mut game = Game::new(size, 7.5, rules);
        if let Some(line) = lines.choose(rng) {
            let loaded = line.replay(Some(rng.random_range(0..=line.steps.len())));
            let turns = loaded
                .iter()
                .filter(|it| !it.game.start().occupied().any())
                .flat_map(|it| it.game.turns());
            turns.into_iter().all(|turn| game.play(turn.color, turn.mv).is_ok());
            return game;
        }
        for color in Color::BOTH.into_iter().cycle().take(rng.random_range(0..size.area() / 2)) {
            let policy = runner.evaluate(&<Query>::of(&game, color), Symmetry::IDENTITY).policy();
            if !policy
                .choose_weighted(rng, |(_, share)| *share)
                .is_ok_and(|it| game.play(color, it.0).is_ok())
            {
                break;
            }
        }
        game
    };
    Ok(rule_sets.into_iter().cycle().take(count).map(position).collect())
}

/// Passes a second, with their input planes, and products a second.
fn time_forward_passes(
    network: &Network,
    games: &[Game],
    tuning: &Tuning,
) -> (f64, Option<(f64, Factors)>) {
    let mut runner = Runner::new(network, games[0].size(), tuning.network_backend);
    let queries: Vec<Query> = games.iter().map(|game| Query::of(game, game.to_move())).collect();
    let (mut batches, began, mut passes) =
        (queries.iter().zip(Symmetry::all().cycle()).cycle(), Instant::now(), 0);
    while began.elapsed() < FORWARD_TIME {
        let batch: Vec<_> = batches.by_ref().take(runner.best_batch()).collect();
        passes += black_box(runner.evaluate_batch(&batch, &mut || false)).len();
    }
    let seconds = began.elapsed().as_secs_f64();
    (
        passes as f64 / seconds,
        runner.products().map(|(count, factors)| (count as f64 / seconds, factors)),
    )
}

fn peak_products_per_second(factors: Factors, tuning: &Tuning) -> f64 {
    let (began, mut products) = (Instant::now(), 0);
    while began.elapsed() < PEAK_TIME {
        products += tuning.network_backend.multiply_in_registers(factors);
    }
    products as f64 / began.elapsed().as_secs_f64()
}
