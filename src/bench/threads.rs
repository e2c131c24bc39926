//! What threads add to a search, beside the most that this
//! machine can give, which is what as many separate searches do at once.

use std::fmt;
use std::ops::RangeInclusive;
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::built_in::KOMI;
use super::figures::Figures;
use kosumi::board::Size;
use kosumi::engine::Evaluator;
use kosumi::network::Network;
use kosumi::rules::{Game, Rules};
use kosumi::search::{Limits, Search, Task, Tuning};

pub const ROUNDS: RangeInclusive<u64> = 5..=100_000;
/// Short turns let the machine's drift in speed cancel within a round.
const SEARCH_TIME: Duration = Duration::from_millis(250);
const OPENING_MOVES: usize = 4;
/// So few that the openings vary.
const OPENING_PLAYOUTS: u64 = 200;

/// A geometric mean and its 95% interval.
#[derive(Debug, PartialEq, Serialize)]
struct Ratio {
    mean: f64,
    low: f64,
    high: f64,
}

impl Ratio {
    /// Takes a sample from each of the [`ROUNDS`].
    fn of(samples: impl Iterator<Item = f64>) -> Self {
        let logs: Vec<f64> = samples.map(f64::ln).collect();
        let count = logs.len() as f64;
        let mean = logs.iter().sum::<f64>() / count;
        let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0);
        // Within 1% of Student's t.
        let t = 1.96 + 2.4 / (count - 2.0);
        let margin = t * (variance / count).sqrt();
        let rounded = |log: f64| (log.exp() * 1000.0).round() / 1000.0;
        Self { mean: rounded(mean), low: rounded(mean - margin), high: rounded(mean + margin) }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} ({:.3} to {:.3})", self.mean, self.low, self.high)
    }
}

/// Playouts a second from one position.
#[derive(Default)]
struct Round {
    alone: f64,
    shared: f64,
    separate: f64,
}

pub fn measure_threads(
    size: Size,
    evaluator: Evaluator,
    tuning: &Tuning,
    threads: usize,
    rounds: usize,
) -> std::io::Result<Figures> {
    let network = (evaluator == Evaluator::Network).then(|| Network::built_in(size));
    let empty = Game::new(size, KOMI.into(), Rules::SIMPLE);
    let opener = opener(&empty, tuning);
    let mut searches: Vec<Search> = (0..threads).map(|_| Search::default()).collect();
    // The first use of a search loads its weights and takes its memory.
    play_round(&mut searches, &opener, network, 0)?;
    let played: Vec<Round> = (1..=rounds)
        .map(|number| play_round(&mut searches, &opener, network, number))
        .collect::<Result<_, _>>()?;
    let ratio = |sample: fn(&Round) -> f64| Ratio::of(played.iter().map(sample));
    let mut figures = Figures::default();
    figures.note("size", size);
    figures.note("threads", threads);
    figures.note("rounds", rounds);
    figures.note("one_thread_playouts_per_second", ratio(|round| round.alone).mean.round() as u64);
    figures.note("speed_up", ratio(|round| round.shared / round.alone));
    figures.note("separate_speed_up", ratio(|round| round.separate / round.alone));
    figures.note("share_of_separate", ratio(|round| round.shared / round.separate));
    Ok(figures)
}

fn play_round(
    searches: &mut [Search],
    opener: &Task,
    network: Option<&Network>,
    number: usize,
) -> std::io::Result<Round> {
    let opener = Task { seed: number as u64, ..*opener };
    let game = &opening(&mut searches[0], &opener);
    let limits = Limits { most_time: Some(SEARCH_TIME), ..Limits::default() };
    let one_thread = Task { game, color: game.to_move(), limits, network, ..opener };
    let all_threads = Task { threads: searches.len(), ..one_thread };
    let mut round = Round::default();
    // Each of the three takes its turn at going first.
    for turn in number..number + 3 {
        if network.is_some() {
            // A turn must not find the evaluations of the one before in the cache.
            searches.fill_with(Search::default);
        }
        match turn % 3 {
            0 => round.alone = speed(&mut searches[0], &one_thread),
            1 => round.shared = speed(&mut searches[0], &all_threads),
            _ => round.separate = separate_speed(searches, &one_thread)?,
        }
    }
    Ok(round)
}

/// The search that chooses an opening's moves.
fn opener<'a>(game: &'a Game, tuning: &'a Tuning) -> Task<'a> {
    Task::new(game, Limits::playouts(OPENING_PLAYOUTS), tuning)
}

fn opening(search: &mut Search, opener: &Task) -> Game {
    let mut game = opener.game.clone();
    for _ in 0..OPENING_MOVES {
        let report = search.run(&Task { game: &game, color: game.to_move(), ..*opener }, &mut ());
        if game.play(report.color, report.candidates[0].mv).is_err() {
            break;
        }
    }
    game
}

fn speed(search: &mut Search, task: &Task) -> f64 {
    let report = search.run(task, &mut ());
    report.playouts as f64 / report.elapsed.as_secs_f64()
}

/// All searches' playouts over the time until the last has ended.
fn separate_speed(searches: &mut [Search], task: &Task) -> std::io::Result<f64> {
    let began = Instant::now();
    let playouts = |search: &mut Search| search.run(task, &mut ()).playouts;
    let (own, others) = searches.split_at_mut(1);
    thread::scope(|scope| {
        let spawn = |search| thread::Builder::new().spawn_scoped(scope, move || playouts(search));
        let others = others.iter_mut().map(spawn).collect::<Result<Vec<_>, _>>()?;
        let mut total = playouts(&mut own[0]);
        for other in others {
            total += other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        Ok(total as f64 / began.elapsed().as_secs_f64())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_the_geometric_mean_with_students_interval() {
        // The logarithms to base two are 0, 1, 1, 1 and 2, and t is 2.776 for five samples.
        let ratio = Ratio::of([1.0, 2.0, 2.0, 2.0, 4.0].into_iter());
        let factor = 2f64.powf(2.776 * 0.1f64.sqrt());
        assert_eq!(ratio.mean, 2.0);
        assert!((ratio.low - 2.0 / factor).abs() < 0.02, "{ratio:?}");
        assert!((ratio.high - 2.0 * factor).abs() < 0.02, "{ratio:?}");
        assert_eq!(Ratio::of([1.5; 5].into_iter()), Ratio { mean: 1.5, low: 1.5, high: 1.5 });
    }

    #[test]
    fn the_openings_vary() {
        let (mut search, game, tuning) = (Search::default(), Game::default(), Tuning::default());
        let mut positions: Vec<_> = (1..=10)
            .map(|seed| *opening(&mut search, &Task { seed, ..opener(&game, &tuning) }).position())
            .collect();
        assert!(positions.iter().all(|position| position.occupied().count() == OPENING_MOVES));
        positions.dedup();
        assert!(positions.len() > 5);
    }
}
