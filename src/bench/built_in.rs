//! The speed of playouts, of the built-in network and of the search, on one thread.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rand::SeedableRng;

use super::figures::Figures;
use kosumi::board::{Color, Size, with_geometry};
use kosumi::engine::{Action, Engine, Evaluator, Purpose, Settings};
use kosumi::network::Network;
use kosumi::network::service::{GameState, Service};
use kosumi::playout::{Playout, Playouts, Repeat, Rng, Start};
use kosumi::rules::{Game, Position, Rules};
use kosumi::search::Tuning;

pub const KOMI: f32 = 6.5;
const LIGHT_TIME: Duration = Duration::from_secs(2);
const NETWORK_TIME: Duration = Duration::from_millis(500);
const SEARCH_MOVES: usize = 8;

pub fn measure_built_in(size: Size, tuning: &Tuning) -> Figures {
    // A second opinion would unpack the large network in the timed part.
    black_box(Network::built_in(Size::MAX));
    let light = with_geometry!(size, N => play_light::<N>(size, tuning));
    let (search_playouts_per_second, signature) = search(size, Evaluator::Playouts, tuning);
    let (network_visits_per_second, network_signature) = search(size, Evaluator::Network, tuning);
    let per_playout =
        |sum: u64, scale: f64| (sum as f64 / light.playouts as f64 * scale).round() / scale;
    let evaluations = with_geometry!(size, N => evaluate::<N>(size, tuning));
    let mut figures = Figures::default();
    figures.note("size", size);
    figures.note("simd", tuning.playout_backend.name());
    figures.note("light_playouts_per_second", per_second(light.playouts, light.elapsed));
    figures.note("moves_per_playout", per_playout(light.moves, 100.0));
    figures.note("black_win_rate", per_playout(light.black_wins, 10_000.0));
    figures.note("search_playouts_per_second", search_playouts_per_second);
    figures.note("signature", format!("{signature:016x}"));
    figures.note("network_simd", tuning.network_backend.name());
    figures.note("network_evaluations_per_second", evaluations);
    figures.note("network_visits_per_second", network_visits_per_second);
    figures.note("network_signature", format!("{network_signature:016x}"));
    figures
}

#[derive(Default)]
struct LightTotals {
    playouts: u64,
    moves: u64,
    black_wins: u64,
    elapsed: Duration,
}

fn play_light<const N: usize>(size: Size, tuning: &Tuning) -> LightTotals
where
    Start<N>: Playouts<N>,
{
    let start = Start::new(&Position::<N>::new(size), Color::Black);
    let (mut rng, mut totals, began) =
        (Rng::seed_from_u64(1), LightTotals::default(), Instant::now());
    while totals.elapsed < LIGHT_TIME {
        let receive = |playout: &Playout<N>| {
            totals.playouts += 1;
            totals.moves += u64::from(playout.moves);
            totals.black_wins += u64::from(playout.margin() > KOMI);
        };
        start.play_light(
            tuning.playout_backend,
            &mut Repeat { count: 1000, line: &[], receive },
            &mut rng,
        );
        totals.elapsed = began.elapsed();
    }
    totals
}

/// Forward passes a second, which take about the same time for any position.
fn evaluate<const N: usize>(size: Size, tuning: &Tuning) -> u64 {
    let state = GameState::<N>::of(&Game::new(size, KOMI.into(), Rules::SIMPLE), Color::Black);
    let (mut worker, began) = (
        Service::default().worker(Network::built_in(size), size, tuning.network_backend),
        Instant::now(),
    );
    let views = size.symmetries().cycle();
    let in_time = views.take_while(|_| began.elapsed() < NETWORK_TIME);
    let count = in_time.fold(0, |count, view| {
        black_box(worker.evaluate(&state, view));
        count + 1
    });
    per_second(count, began.elapsed())
}

/// Plays the first moves of a seeded game. Returns the playouts a second, and an FNV-1a hash of
/// every candidate and its visits.
fn search(size: Size, evaluator: Evaluator, tuning: &Tuning) -> (u64, u64) {
    let area = size.area().max(81) as f64;
    let playouts = match evaluator {
        Evaluator::Playouts => area.powf(-1.5) * 1e7,
        Evaluator::Network => 60_000.0 / area,
    };
    let settings = Settings {
        playouts: Some(playouts as u64),
        evaluator: Some(evaluator),
        seed: Some(1),
        resign: Some(0.0),
        tuning: tuning.clone(),
        ..Settings::default()
    };
    let mut engine = Engine::new(Game::new(size, KOMI.into(), Rules::SIMPLE), settings);
    let (mut playouts, mut elapsed, mut hash) = (0, Duration::ZERO, 0xcbf2_9ce4_8422_2325u64);
    for _ in 0..SEARCH_MOVES {
        let color = engine.game.to_move();
        let decision = engine.decide(color, Purpose::Turn, &[], &mut ());
        playouts += decision.report.playouts;
        elapsed += decision.report.elapsed;
        for candidate in &decision.report.candidates {
            for byte in format!("{} {};", candidate.mv, candidate.visits).bytes() {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        }
        if !matches!(decision.action, Action::Play(mv) if engine.game.play(color, mv).is_ok()) {
            break;
        }
    }
    (per_second(playouts, elapsed), hash)
}

fn per_second(count: u64, elapsed: Duration) -> u64 {
    (count as f64 / elapsed.as_secs_f64()).round() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only a change to how the search plays may change these, and a match must show its worth.
    #[test]
    fn the_signatures_are_pinned() {
        let signature =
            |evaluator| format!("{:016x}", search(Size::NINE, evaluator, &Tuning::default()).1);
        assert_eq!(signature(Evaluator::Playouts), "55638660e4d704c8");
        assert_eq!(signature(Evaluator::Network), "e324fd3ac87569f9");
    }
}
