use rand::{Rng as _, SeedableRng};
use serde::Deserialize;

use super::executor;
use crate::board::{Bitboard, Color, Move, Size, Symmetry};
use crate::network::evaluation::Evaluation;
use crate::network::executor::Executor;
use crate::network::features::Input;
use crate::network::features::kosumi::{PLANES, planes};
use crate::network::game_state::GameState;
use crate::network::handle::SMALL;
use crate::network::{Backend, Network};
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

fn state(text: &str, to_move: Color) -> GameState {
    GameState::of(&diagram(text), to_move)
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn every_backend_gives_the_same_bits() {
    for (network, size) in [(Size::NINE, 7), (Size::MAX, 7)]
        .map(|(of, side)| (Network::built_in(of), Size::new(side).unwrap()))
    {
        let evaluate = |backend| {
            Executor::new(&network.0, size, backend)
                .evaluate(&state(FIGHT, Color::Black), Symmetry::IDENTITY)
        };
        let expected = evaluate(Backend::Portable);
        Backend::available()
            .into_iter()
            .for_each(|backend| assert_eq!(evaluate(backend), expected));
    }
}

#[test]
fn a_file_of_version_1_answers_as_pytorch_does() {
    let network = Network::read(&include_bytes!("version-1.net")[..]).unwrap();
    assert_eq!((network.version(), network.to_string()), (1, "kosumi-b6c32".into()));
    agrees_with_pytorch(&network, include_str!("../built_in/small-reference.jsonl"), 1.0);
}

#[test]
fn the_built_in_networks_agree_with_pytorch() {
    agrees_with_pytorch(
        Network::built_in(Size::NINE),
        include_str!("../built_in/small-reference.jsonl"),
        1.0,
    );
    agrees_with_pytorch(
        Network::built_in(Size::MAX),
        include_str!("../built_in/large-reference.jsonl"),
        1.4,
    );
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
        let mut executor = executor(network, size);
        let found = executor.evaluate_inputs(std::slice::from_ref(&input), &mut || false).remove(0);
        if let Some(expected) = &case.imitated {
            let (own, people) = executor.imitate_input(input, -12.0).unwrap();
            assert_eq!(own, found);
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
    let mut executor = executor(Network::built_in(size), size);
    let plain = state(FIGHT, Color::Black);
    for view in Symmetry::all() {
        let turn = |set: Bitboard| set.points().map(|point| view.apply(point, size)).collect();
        let [black, white] = Color::BOTH.map(|color| turn(plain.position.stones(color)));
        let turned = GameState { position: Position::with_stones(size, black, white), ..plain };
        let expected = executor.evaluate(&turned, Symmetry::IDENTITY);
        let found = executor.evaluate(&plain, view);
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
        Color::BOTH.map(|color| planes(&state(FIGHT, color)));
    assert_eq!(black[1], points("F6 E5 F4 G4"));
    assert_eq!((black[1], black[2]), (white[2], white[1]));
    assert_eq!((black[3], black[9]), (points("F5"), points("F5")));
    assert_eq!((black[12], white[11]), (points("A1"), points("A1")));
    assert!(!black_legal.contains(at("A1")) && white_legal.contains(at("A1")));
    assert!(white[13].contains(at("G5")) && black[14].contains(at("G5")));
}

#[test]
fn the_empty_board_is_about_even_and_its_best_move_is_central() {
    let state: GameState = GameState::of(&Game::default(), Color::Black);
    let mut executor = executor(Network::built_in(Size::NINE), Size::NINE);
    let views: Vec<_> = Symmetry::all().map(|view| executor.evaluate(&state, view)).collect();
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
