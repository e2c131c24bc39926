//! How fast a network file runs, and how that compares with KataGo.

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{Rng as _, SeedableRng};
use serde_json::json;

use super::figures::Figures;
use super::peer::{Contestant, compare_raw_outputs};
use crate::gtp::controller::EngineCommand;
use crate::{files, process};
use kosumi::board::{Color, Size, Symmetry};
use kosumi::network::service::{GameState, Service};
use kosumi::network::{Network, Precision};
use kosumi::playout::Rng;
use kosumi::rules::{Game, Rules};
use kosumi::search::Tuning;
use kosumi::sgf::{MainLine, Terms};

const FORWARD_TIME: Duration = Duration::from_secs(2);
const PEAK_TIME: Duration = Duration::from_millis(200);
/// The positions that are searched, and the least time for each.
const SEARCHES: usize = 6;
const SEARCH_SECONDS: f64 = 1.0;
/// A slow network gets the time for this many passes.
const FEWEST_PASSES: f64 = 40.0;

pub struct NetworkTrial {
    pub file: PathBuf,
    pub size: Size,
    /// Another engine with the same file.
    pub peer: Option<EngineCommand>,
    /// A folder to take positions from. Without one, the built-in network plays some games.
    pub records: Option<PathBuf>,
    /// Those on which the raw outputs are compared with the peer's.
    pub positions: usize,
}

impl NetworkTrial {
    pub fn measure(&self, tuning: &Tuning) -> Result<Figures, Box<dyn Error>> {
        let Self { file, size, .. } = self;
        let network =
            files::read_network(file).map_err(|error| format!("{}: {error}", file.display()))?;
        let compared = if self.peer.is_some() { self.positions } else { 0 };
        let games = positions(self.records.as_deref(), compared.max(SEARCHES), *size, tuning)?;
        let (passes, (products, precision)) = time_forward_passes(&network, &games, tuning);
        let mut figures = Figures::default();
        figures.note("network", network.to_string());
        figures.note("size", size);
        figures.note("network_simd", tuning.network_backend.name());
        figures.note_rounded("network_evaluations_per_second", passes);
        figures.note_rounded("billion_products_per_second", products / 1e9);
        let peak = peak_products_per_second(precision, tuning);
        figures.note_rounded("share_of_peak", products / peak);
        if network.is_transformer() && (tuning.host.cores)() > 1 {
            figures.note_rounded("split_speed_up", time_split_passes(&network, &games[0], tuning));
        }
        drop(network);

        let mut contestants = self.start_contestants()?;
        for game in &games[..SEARCHES] {
            let seconds = SEARCH_SECONDS.max(FEWEST_PASSES / passes);
            contestants.iter_mut().try_for_each(|it| it.search(game, seconds))?;
        }
        for (it, whose) in contestants.iter().zip(["network", "peer"]) {
            figures.note_rounded(&format!("{whose}_visits_per_second"), it.visits_per_second());
            figures.note_rounded(&format!("{whose}_start_seconds"), it.start_seconds);
            figures.note(&format!("{whose}_resident_mb"), json!(it.resident_mb()));
        }
        if let [own, peer] = &mut contestants[..] {
            let ratio = own.visits_per_second() / peer.visits_per_second();
            let [same_move, win_rate, points] =
                compare_raw_outputs([own, peer], &games[..compared])?;
            figures.note_rounded("visits_ratio", ratio);
            figures.note_rounded("same_top_move", same_move);
            figures.note_rounded("mean_win_rate_error", win_rate);
            figures.note_rounded("mean_points_error", points);
        }
        Ok(figures)
    }

    /// This program with the file, and then the peer.
    fn start_contestants(&self) -> Result<Vec<Contestant>, Box<dyn Error>> {
        let (program, interrupt) = (std::env::current_exe()?, process::watch_interrupts()?);
        let file = self.file.to_str().ok_or("the file's name is not UTF-8")?;
        let flags = ["--threads", "1", "--network", file].map(String::from);
        let own = EngineCommand::new(program.display().to_string(), flags.into());
        let commands = std::iter::once(&own).chain(&self.peer);
        commands.map(|it| Contestant::start(it, &interrupt)).collect()
    }
}

/// The first game of each file that can be read, if it has this size.
fn games_in(folder: &Path, size: Size) -> Result<Vec<MainLine>, Box<dyn Error>> {
    let read =
        |path: PathBuf| MainLine::new(&files::read_record(&path).ok()?, Terms::default()).ok();
    let games = files::records_in(folder)?.into_iter().filter_map(read);
    // Only moves are sent to a peer.
    let is_even =
        |line: &MainLine| line.replay(None).is_ok_and(|it| !it.game.start().occupied().any());
    let games: Vec<_> = games.filter(|it| it.start.size() == size && is_even(it)).collect();
    if games.is_empty() { Err("it has no even games of this size".into()) } else { Ok(games) }
}

/// Games that stop at a random turn, under each of the usual rules in turn.
fn positions(
    records: Option<&Path>,
    count: usize,
    size: Size,
    tuning: &Tuning,
) -> Result<Vec<Game>, String> {
    let rng = &mut Rng::seed_from_u64(1);
    let read = |folder: &Path| {
        games_in(folder, size).map_err(|error| format!("{}: {error}", folder.display()))
    };
    let lines = records.map(read).transpose()?.unwrap_or_default();
    let mut worker =
        Service::default().worker(Network::built_in(size), size, tuning.network_backend);
    let rule_sets = [Rules::CHINESE, Rules::JAPANESE, Rules::TROMP_TAYLOR, Rules::AGA];
    let position = |rules: Rules| {
        let mut game = Game::new(size, 7.5, rules);
        if let Some(line) = lines.choose(rng) {
            let loaded = line.replay(Some(rng.random_range(0..=line.steps.len())));
            let turns = loaded.iter().flat_map(|it| it.game.turns());
            turns.into_iter().all(|turn| game.play(turn.color, turn.mv).is_ok());
            return game;
        }
        for color in Color::BOTH.into_iter().cycle().take(rng.random_range(0..size.area() / 2)) {
            let policy =
                worker.evaluate(&<GameState>::of(&game, color), Symmetry::IDENTITY).policy();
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
) -> (f64, (f64, Precision)) {
    let mut worker = Service::default().worker(network, games[0].size(), tuning.network_backend);
    let states: Vec<GameState> =
        games.iter().map(|game| GameState::of(game, game.to_move())).collect();
    let (mut batches, began, mut passes) =
        (states.iter().zip(games[0].size().symmetries().cycle()).cycle(), Instant::now(), 0);
    while began.elapsed() < FORWARD_TIME {
        let batch: Vec<_> = batches.by_ref().take(worker.best_batch()).collect();
        passes += black_box(worker.evaluate_batch(&batch, &mut || false)).len();
    }
    let seconds = began.elapsed().as_secs_f64();
    let (products, precision) = worker.products();
    (passes as f64 / seconds, (products as f64 / seconds, precision))
}

/// How much sooner two threads finish one pass than one does, by the median of some turns of each.
fn time_split_passes(network: &Network, game: &Game, tuning: &Tuning) -> f64 {
    let mut worker = Service::default().worker(network, game.size(), tuning.network_backend);
    let (state, began) = (<GameState>::of(game, game.to_move()), Instant::now());
    let mut ratios = Vec::new();
    while began.elapsed() < FORWARD_TIME {
        let [alone, split] = [1, 2].map(|threads| {
            worker.split_across(threads, tuning.host);
            let began = Instant::now();
            black_box(worker.evaluate(&state, Symmetry::IDENTITY));
            began.elapsed()
        });
        ratios.push(alone.div_duration_f64(split));
    }
    ratios.sort_by(f64::total_cmp);
    ratios[ratios.len() / 2]
}

fn peak_products_per_second(precision: Precision, tuning: &Tuning) -> f64 {
    let (began, mut products) = (Instant::now(), 0);
    while began.elapsed() < PEAK_TIME {
        products += tuning.network_backend.multiply_in_registers(precision);
    }
    products as f64 / began.elapsed().as_secs_f64()
}
