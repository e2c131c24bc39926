use rand::{Rng as _, SeedableRng};
use serde::Deserialize;

use super::forward::Pass;
use super::input::PLANES;
use super::kernel::{Accumulator, Kernel, Sums};
use super::weights::Filters;
use super::*;
use crate::board::{Bitboard, Color, LARGE, Move, Point, Size, Symmetry};
use crate::playout::Rng;
use crate::rules::Position;
use crate::rules::diagram::{at, diagram, mv, points};

const FIGHT: &str = "
    7 . . . . . . .
    6 . . . . . X .
    5 . . . . X O .
    4 . . . . . X X
    3 . . . . . . .
    2 O O . . . . .
    1 . O . . . . .";

/// The arithmetic that the vector code stands for.
impl Accumulator for Sums {
    fn zero() -> Self {
        Self::default()
    }

    fn add_products(mut self, activations: [u8; 4], filters: &Filters) -> Self {
        for (sum, weights) in self.iter_mut().zip(filters.0) {
            *sum += (0..4).map(|i| i32::from(weights[i]) * i32::from(activations[i])).sum::<i32>();
        }
        self
    }

    fn sums(self) -> Sums {
        self
    }
}

fn input(text: &str, to_move: Color) -> Input<LARGE> {
    Input::new(diagram(text).position(), to_move, [None; 2])
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Two blocks, with filters over their whole range and activations that reach both limits.
fn random_network(channels: usize, rng: &mut Rng) -> Network {
    let mut bytes = b"KOSUMINN".to_vec();
    bytes.extend([1, 2, channels as u32].iter().flat_map(|word| word.to_le_bytes()));
    let numbers = |count: usize, most: f32, rng: &mut Rng| -> Vec<u8> {
        (0..count).flat_map(|_| rng.random_range(-most..most).to_le_bytes()).collect()
    };
    let layer = |inputs: usize, outputs: usize, rng: &mut Rng| {
        let filters: Vec<u8> = (0..inputs * outputs).map(|_| rng.random()).collect();
        [filters, numbers(outputs, 0.003, rng), numbers(outputs, 30.0, rng)].concat()
    };
    bytes.extend(layer(9 * PLANES, channels, rng));
    for pooled in [0, (2 * channels + 1) * channels] {
        bytes.extend(numbers(channels, 5.0, rng));
        bytes.extend(layer(9 * channels, channels, rng));
        bytes.extend(numbers(pooled, 0.05, rng));
        bytes.extend(layer(9 * channels, channels, rng));
    }
    bytes.extend(numbers(channels, 1.0, rng));
    bytes.extend(layer(channels, channels, rng));
    bytes.extend(layer(channels, 16, rng));
    bytes.extend(numbers((3 * channels + 1) * 64 + 65 * 4, 0.05, rng));
    Network(Arc::new(file::parse(&seal(bytes)).unwrap()))
}

#[test]
fn every_backend_and_tile_gives_the_same_bits() {
    let rng = &mut Rng::seed_from_u64(1);
    for (channels, side) in [(16, 2), (32, 9), (32, 19), (48, 7), (64, 4), (80, 5)] {
        let network = random_network(channels, rng);
        let mut pass = Pass::new(&network.0, Size::new(side).unwrap());
        pass.planes.fill_with(|| rng.random());
        let outputs = |pass: &Pass| [&pass.policy, &pass.ownership, &pass.overall].map(Vec::clone);
        (&mut pass).run::<Sums, 9, 3>();
        let expected = outputs(&pass);
        assert_ne!(expected[0][0], expected[0][1]);
        for backend in Backend::available() {
            backend.run(&mut pass);
            assert_eq!(outputs(&pass), expected, "{} with {channels} channels", backend.name());
        }
    }
}

#[test]
fn the_built_in_network_agrees_with_pytorch() {
    #[derive(Deserialize)]
    struct Case {
        planes: Vec<u16>,
        policy: Vec<f32>,
        ownership: Vec<f32>,
        margin: f32,
        sharpness: f32,
        lean: f32,
    }
    let cases = include_str!("reference.jsonl").lines();
    let cases: Vec<Case> = cases.map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.len() >= 10);
    let mut mean_policy_error = 0.0;
    for case in &cases {
        let size = Size::new(case.planes.len().isqrt()).unwrap();
        let planes: [Bitboard; PLANES] = std::array::from_fn(|plane| {
            let words = size.points().zip(&case.planes);
            words.filter(|(_, bits)| *bits >> plane & 1 == 1).map(|(point, _)| point).collect()
        });
        let input = Input { size, planes, legal: planes[0] };
        let unturned = Symmetry::all().next().unwrap();
        let found = Runner::new(Network::built_in(), size).evaluate(&input, unturned);
        let logit = |mv| found.moves.iter().find(|(other, _)| *other == mv).unwrap().1;
        let moves = size.points().map(Move::Place).chain([Move::Pass]);
        let area = size.area() as f32;
        let policy_error: f32 = moves.zip(&case.policy).map(|(mv, y)| (logit(mv) - y).abs()).sum();
        assert!(policy_error / area < 0.1, "policy: {}", policy_error / area);
        mean_policy_error += policy_error / area / cases.len() as f32;
        let owners = found.ownership.iter().map(|&owner| f32::from(owner) / f32::from(OWNED));
        let owner_error: f32 = owners.zip(&case.ownership).map(|(x, y)| (x - y).abs()).sum();
        assert!(owner_error / area < 0.02, "ownership: {}", owner_error / area);
        let margin_error = found.margin - case.margin.clamp(-area, area);
        assert!(margin_error.abs() < size.side() as f32 / 8.0, "margin: {margin_error}");
        for lead in [-3.0, 0.0, 3.0] {
            let expected = 1.0 / (1.0 + (-lead * case.sharpness - case.lean).exp());
            let error = found.win_rate(lead - found.margin) - expected;
            assert!(error.abs() < 0.03, "win rate: {error}");
        }
    }
    assert!(mean_policy_error < 0.08, "policy: {mean_policy_error}");
}

#[test]
fn a_view_turns_the_board_and_turns_the_answer_back() {
    let size = Size::new(7).unwrap();
    let mut runner = Runner::new(Network::built_in(), size);
    let (plain, unturned) = (input(FIGHT, Color::Black), Symmetry::all().next().unwrap());
    for view in Symmetry::all() {
        let turn = |set: Bitboard| set.points().map(|point| view.apply(point, size)).collect();
        let turned: Input<LARGE> =
            Input { size, planes: plain.planes.map(turn), legal: turn(plain.legal) };
        let expected = runner.evaluate(&turned, unturned);
        let found = runner.evaluate(&plain, view);
        assert_eq!(found.margin, expected.margin);
        for (mv, logit) in found.moves {
            let seen = mv.point().map_or(mv, |point| view.apply(point, size).into());
            assert!(expected.moves.contains(&(seen, logit)), "{mv}");
        }
        let index = |point: Point| size.points().position(|other| other == point).unwrap();
        for (point, owner) in size.points().zip(found.ownership) {
            assert_eq!(owner, expected.ownership[index(view.apply(point, size))], "{point}");
        }
    }
}

#[test]
fn the_planes_are_from_the_movers_side() {
    let (black, white) = (input(FIGHT, Color::Black), input(FIGHT, Color::White));
    assert_eq!(black.planes[1], points("F6 E5 F4 G4"));
    assert_eq!((black.planes[1], black.planes[2]), (white.planes[2], white.planes[1]));
    assert_eq!((black.planes[3], black.planes[9]), (points("F5"), points("F5")));
    assert_eq!((black.planes[12], white.planes[11]), (points("A1"), points("A1")));
    assert!(!black.legal.contains(at("A1")) && white.legal.contains(at("A1")));
    assert!(white.planes[13].contains(at("G5")) && black.planes[14].contains(at("G5")));
}

#[test]
fn the_empty_board_is_about_even_and_its_best_move_is_central() {
    let input = Input::new(&Position::<LARGE>::new(Size::NINE), Color::Black, [None; 2]);
    let found = Runner::new(Network::built_in(), Size::NINE).evaluate_all_ways(&input);
    assert!((3.0..10.0).contains(&found.margin), "{}", found.margin);
    assert!(found.win_rate(-20.0) < 0.1 && found.win_rate(5.0) > 0.9);
    let best = found.moves.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
    assert!(Size::NINE.line(best.point().unwrap()) >= 4, "{best}");
}

#[test]
fn a_komi_is_worth_the_middle_of_those_that_give_the_same_results() {
    let smoothed = |side| [5.5, 6.5, 7.0, 7.5].map(|k| smooth_komi(k, Size::new(side).unwrap()));
    assert_eq!(smoothed(9), [6.0, 6.0, 7.0, 8.0]);
    assert_eq!(smoothed(8), [5.0, 7.0, 7.0, 7.0]);
}

#[test]
fn the_cache_tells_positions_movers_and_last_moves_apart() {
    let (network, mut game) = (Network::built_in(), diagram(FIGHT));
    let (cache, mut runner) =
        (Cache::new(network, game.size(), 1 << 20), Runner::new(network, game.size()));
    let before = *game.position();
    game.play(Color::Black, mv("C4")).unwrap();
    let mut ask =
        |position, color, last| cache.evaluate(&mut runner, position, color, [last, None]);
    let first = ask(&before, Color::Black, None);
    assert!(Arc::ptr_eq(&first, &ask(&before, Color::Black, None)));
    assert_ne!(first, ask(&before, Color::White, None));
    assert_ne!(first, ask(&before, Color::Black, Some(at("F5"))));
    assert_ne!(first, ask(game.position(), Color::Black, None));
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let cause = |bytes: &[u8]| file::parse(bytes).err().expect("it was accepted").to_string();
    let unsealed = &BUILT_IN[..BUILT_IN.len() - 4];
    let with_word = |at: usize, word: u32| {
        seal([&unsealed[..at], &word.to_le_bytes(), &unsealed[at + 4..]].concat())
    };
    assert!(BUILT_IN.len() <= 2_000_000);
    assert!(cause(b"").contains("not a kosumi network"));
    assert!(cause(&with_word(8, 2)).contains("version 2"));
    assert!(cause(&with_word(12, u32::MAX)).contains("limits"));
    assert!(cause(&with_word(16, 0)).contains("limits"));
    assert!(cause(&with_word(16, 24)).contains("multiples of 16"));
    assert!(cause(&with_word(unsealed.len() - 4, f32::NAN.to_bits())).contains("out of range"));
    assert!(cause(&[BUILT_IN, b"\n"].concat()).contains("goes on"));
    let rng = &mut Rng::seed_from_u64(1);
    for _ in 0..50 {
        let at = rng.random_range(8..BUILT_IN.len());
        assert!(cause(&BUILT_IN[..at]).contains("cut off"));
        let mut flipped = BUILT_IN.to_vec();
        flipped[at] ^= 1 << rng.random_range(0..8);
        assert!(file::parse(&flipped).is_err());
    }
}
