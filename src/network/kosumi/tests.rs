use rand::{Rng as _, SeedableRng};
use serde::Deserialize;

use super::input::PLANES;
use super::planes;
use super::version_1::ForwardPass;
use crate::board::{Bitboard, Color, Move, Size, Symmetry};
use crate::network::input::Input;
use crate::network::kernel::Kernel;
use crate::network::kernel::scalar::Scalars;
use crate::network::layers::Workspace;
use crate::network::{Backend, Evaluation, Model, Network, Query, Runner, SMALL};
use crate::playout::Rng;
use crate::rules::diagram::{at, diagram, points};
use crate::rules::{Game, Position};

const FIGHT: &str = "
    7 . . . . . . .
    6 . . . . . X .
    5 . . . . X O .
    4 . . . . . X X
    3 . . . . . . .
    2 O O . . . . .
    1 . O . . . . .";

fn query(text: &str, to_move: Color) -> Query {
    Query::of(&diagram(text), to_move)
}

fn evaluate(network: &Network, input: &Input) -> Evaluation {
    match &*network.0 {
        Model::KosumiV1(weights) => {
            ForwardPass::new(weights, input.size).evaluate(input, Backend::fastest())
        }
        Model::KosumiV2(weights) => {
            let workspace = &mut Workspace::new(input.size, Backend::fastest());
            weights.evaluate(std::slice::from_ref(input), workspace).remove(0)
        }
        Model::KataGo(_) => panic!("it is not one of ours"),
    }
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
        let filters: Vec<u8> = (0..inputs * outputs).map(|_| rng.random::<u8>()).collect();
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
    Network::read(&seal(bytes)[..]).unwrap()
}

#[test]
fn every_backend_and_tile_gives_the_same_bits() {
    let rng = &mut Rng::seed_from_u64(1);
    for (channels, side) in [(16, 2), (32, 9), (32, 19), (48, 7), (64, 4), (80, 5)] {
        let network = random_network(channels, rng);
        let Model::KosumiV1(weights) = &*network.0 else { panic!("it has version 1") };
        let mut pass = ForwardPass::new(weights, Size::new(side).unwrap());
        pass.planes.fill_with(|| rng.random());
        (&mut pass).run::<Scalars, 9, 3>();
        let expected = pass.output.clone();
        assert_ne!(expected.policy[0], expected.policy[1]);
        for backend in Backend::available() {
            backend.run(&mut pass);
            assert_eq!(pass.output, expected, "{} with {channels} channels", backend.name());
        }
    }
}

#[test]
fn the_built_in_networks_agree_with_pytorch() {
    agrees_with_pytorch(Network::built_in(Size::NINE), include_str!("small-reference.jsonl"), 1.0);
    agrees_with_pytorch(Network::built_in(Size::MAX), include_str!("large-reference.jsonl"), 1.4);
}

/// `slack` scales the limits that depend most on how a version rounds its products.
fn agrees_with_pytorch(network: &Network, cases: &str, slack: f32) {
    #[derive(Deserialize)]
    struct Case {
        planes: Vec<u16>,
        policy: Vec<f32>,
        ownership: Vec<f32>,
        margin: f32,
        sharpness: f32,
        lean: f32,
        /// The logits for a 12 kyu.
        imitated: Option<Vec<f32>>,
    }
    let cases: Vec<Case> = cases.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.len() >= 3);
    let mut mean_policy_error = 0.0;
    for case in &cases {
        let size = Size::new(case.planes.len().isqrt()).unwrap();
        let planes: [Bitboard; PLANES] = std::array::from_fn(|plane| {
            let words = size.points().zip(&case.planes);
            words.filter(|(_, bits)| *bits >> plane & 1 == 1).map(|(point, _)| point).collect()
        });
        let input = Input::new(size, Symmetry::IDENTITY, &planes, planes[0]);
        let found = evaluate(network, &input);
        if let Model::KosumiV2(weights) = &*network.0 {
            let workspace = &mut Workspace::new(size, Backend::fastest());
            let (own, people) = weights.imitate(&input, -12.0, workspace).unwrap();
            assert_eq!(own, found);
            let expected = case.imitated.as_ref().unwrap();
            let errors: Vec<f32> = people
                .iter()
                .filter_map(|&(mv, logit)| Some(logit - expected[size.index(mv.point()?)]))
                .collect();
            // Shifting every logit alike changes no chance.
            let shift = errors.iter().sum::<f32>() / errors.len() as f32;
            let error =
                errors.iter().map(|it| (it - shift).abs()).sum::<f32>() / errors.len() as f32;
            assert!(error < 0.1 * slack, "imitator: {error}");
        }
        let logit = |mv| found.moves.iter().find(|(other, _)| *other == mv).unwrap().1;
        let moves = size.points().map(Move::Place).chain([Move::Pass]);
        let area = size.area() as f32;
        let policy_error: f32 = moves.zip(&case.policy).map(|(mv, y)| (logit(mv) - y).abs()).sum();
        assert!(policy_error / area < 0.1 * slack, "policy: {}", policy_error / area);
        mean_policy_error += policy_error / area / cases.len() as f32;
        let owners = found.ownership.iter();
        let owner_error: f32 = owners.zip(&case.ownership).map(|(x, y)| (x - y).abs()).sum();
        assert!(owner_error / area < 0.02, "ownership: {}", owner_error / area);
        let margin_error = found.outcome.margin - case.margin.clamp(-area, area);
        assert!(margin_error.abs() < size.side() as f32 / 8.0 * slack, "margin: {margin_error}");
        for lead in [-3.0, 0.0, 3.0] {
            let expected = 1.0 / (1.0 + (-lead * case.sharpness - case.lean).exp());
            let error = found.outcome.win_rate(lead - found.outcome.margin) - expected;
            assert!(error.abs() < 0.03 * slack, "win rate: {error}");
        }
    }
    assert!(mean_policy_error < 0.08 * slack, "policy: {mean_policy_error}");
}

#[test]
fn a_view_turns_the_board_and_turns_the_answer_back() {
    let size = Size::new(7).unwrap();
    let mut runner = Runner::new(Network::built_in(size), size, Backend::fastest());
    let plain = query(FIGHT, Color::Black);
    for view in Symmetry::all() {
        let turn = |set: Bitboard| set.points().map(|point| view.apply(point, size)).collect();
        let [black, white] = Color::BOTH.map(|color| turn(plain.position.stones(color)));
        let turned = Query { position: Position::with_stones(size, black, white), ..plain };
        let expected = runner.evaluate(&turned, Symmetry::IDENTITY);
        let found = runner.evaluate(&plain, view);
        assert_eq!(found.outcome, expected.outcome);
        for (mv, logit) in found.moves {
            let seen = mv.point().map_or(mv, |point| view.apply(point, size).into());
            assert!(expected.moves.contains(&(seen, logit)), "{mv}");
        }
        for (point, owner) in size.points().zip(found.ownership) {
            assert_eq!(owner, expected.ownership[size.index(view.apply(point, size))], "{point}");
        }
    }
}

#[test]
fn the_planes_are_from_the_movers_side() {
    let [(black, black_legal), (white, white_legal)] =
        Color::BOTH.map(|color| planes(&query(FIGHT, color)));
    assert_eq!(black[1], points("F6 E5 F4 G4"));
    assert_eq!((black[1], black[2]), (white[2], white[1]));
    assert_eq!((black[3], black[9]), (points("F5"), points("F5")));
    assert_eq!((black[12], white[11]), (points("A1"), points("A1")));
    assert!(!black_legal.contains(at("A1")) && white_legal.contains(at("A1")));
    assert!(white[13].contains(at("G5")) && black[14].contains(at("G5")));
}

#[test]
fn the_empty_board_is_about_even_and_its_best_move_is_central() {
    let query: Query = Query::of(&Game::default(), Color::Black);
    let mut runner = Runner::new(Network::built_in(Size::NINE), Size::NINE, Backend::fastest());
    let views: Vec<_> = Symmetry::all().map(|view| runner.evaluate(&query, view)).collect();
    let found = Evaluation::mean(&views);
    assert!((3.0..10.0).contains(&found.outcome.margin), "{}", found.outcome.margin);
    assert!(found.outcome.win_rate(-20.0) < 0.1 && found.outcome.win_rate(5.0) > 0.9);
    let best = found.moves.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
    assert!(Size::NINE.line(best.point().unwrap()) >= 4, "{best}");
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let cause = |bytes: &[u8]| Network::read(bytes).expect_err("it was accepted").to_string();
    let unsealed = &SMALL[..SMALL.len() - 4];
    let with_word = |at: usize, word: u32| {
        seal([&unsealed[..at], &word.to_le_bytes(), &unsealed[at + 4..]].concat())
    };
    assert!(SMALL.len() <= 2_000_000);
    assert!(cause(b"").contains("not a kosumi network"));
    assert!(cause(&with_word(8, 4)).contains("version 4"));
    assert!(cause(&with_word(12, u32::MAX)).contains("limits"));
    assert!(cause(&with_word(16, 0)).contains("limits"));
    assert!(cause(&with_word(16, 24)).contains("multiples of 16"));
    assert!(cause(&with_word(unsealed.len() - 4, f32::NAN.to_bits())).contains("out of range"));
    assert!(cause(&[SMALL, b"\n"].concat()).contains("goes on"));
    let rng = &mut Rng::seed_from_u64(1);
    for _ in 0..50 {
        let at = rng.random_range(8..SMALL.len());
        assert!(cause(&SMALL[..at]).contains("cut off"));
        let mut flipped = SMALL.to_vec();
        flipped[at] ^= 1 << rng.random_range(0..8);
        assert!(Network::read(&flipped[..]).is_err());
    }
}
