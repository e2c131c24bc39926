use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use rand::{Rng as _, SeedableRng};

use super::executor;
use super::tiny_network::{self, KINDS, Kind};
use crate::board::{Bitboard, Color, Size, Symmetry};
use crate::network::Network;
use crate::network::features::{self, Input};
use crate::network::game_state::GameState;
use crate::network::service::Prediction;
use crate::playout::Rng;
use crate::rules::diagram::{diagram, mv, points};
use crate::rules::{Game, Rules};

fn played(side: usize, komi: f64, rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(Size::new(side).unwrap(), komi, rules);
    moves.split_whitespace().for_each(|text| game.play(game.to_move(), mv(text)).unwrap());
    game
}

fn input(game: &Game) -> Input {
    let state: GameState = GameState::of(game, game.to_move());
    features::katago::input(&state, Symmetry::IDENTITY, false)
}

fn plane(input: &Input, number: usize) -> Bitboard {
    let words = input.size.points().zip(&input.planes);
    words.filter(|(_, word)| *word >> number & 1 == 1).map(|(point, _)| point).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn cause(bytes: &[u8]) -> String {
    Network::read(bytes).expect_err("it was accepted").to_string()
}

#[test]
fn the_rules_and_the_komi_are_told_from_the_movers_side() {
    let globals = |komi, rules, moves| input(&played(9, komi, rules, moves)).globals[5..].to_vec();
    let told = |komi: f32, rules: [f32; 5], parity: f32| {
        [&[komi / 20.0], &rules[..], &[0.0; 7], &[parity]].concat()
    };
    assert_eq!(globals(7.5, Rules::CHINESE, ""), told(-7.5, [0.0; 5], -0.5));
    assert_eq!(globals(7.0, Rules::AGA, "E5"), told(7.0, [1.0, -0.5, 0.0, 0.0, 0.0], 0.0));
    assert_eq!(globals(7.5, Rules::TROMP_TAYLOR, "E5"), told(7.5, [1.0, 0.5, 1.0, 0.0, 0.0], 0.5));
    assert_eq!(globals(6.5, Rules::JAPANESE, "E5"), told(7.5, [0.0, 0.0, 0.0, 1.0, 1.0], 0.0));
    assert_eq!(globals(1e6, Rules::CHINESE, "")[0], -101.0 / 20.0);
}

#[test]
fn a_pass_is_hidden_only_where_it_would_leave_dead_stones_standing_by_mistake() {
    for (rules, is_shown) in
        [(Rules::CHINESE, false), (Rules::SIMPLE, true), (Rules::JAPANESE, true)]
    {
        let input = input(&played(9, 6.5, rules, "C3 G7 E5 pass"));
        assert_eq!([input.globals[0], input.globals[14]], [f32::from(is_shown); 2]);
        let history = [10, 11, 12].map(|number| plane(&input, number));
        assert_eq!(history, ["E5", "G7", "C3"].map(|at| points(if is_shown { at } else { "" })));
    }
}

#[test]
fn ladders_kos_and_proven_areas_are_marked() {
    let mut game = diagram(
        "7 . X . X O . .
         6 X X X X O . .
         5 O . X . . . .
         4 X X X . X . .
         3 . . . X O . .
         2 . . . . . X .
         1 . . . . . . .",
    );
    game.set_rules(Rules::CHINESE);
    let input = input(&game);
    assert_eq!(plane(&input, 14), points("A5 E3"));
    assert_eq!(plane(&input, 17), points("F3 E2"));
    assert!(!(points("A5 B5 A7 C7") - plane(&input, 18)).any());
    assert_eq!(plane(&input, 19), points("E7 E6 E3"));

    let ko = self::input(&played(5, 0.5, Rules::CHINESE, "B1 C1 A2 D2 B3 C3 C2 B2"));
    assert_eq!(plane(&ko, 6), points("C2"));
    assert!(!ko.legal.contains(&"C2".parse().unwrap()));
}

#[test]
fn a_kind_that_is_not_run_is_refused_by_name() {
    let text = Kind { is_binary: false, ..KINDS[3] };
    let whole = String::from_utf8(tiny_network::file(&text)).unwrap();
    for (from, to, expected) in [
        ("tiny\n15", "tiny\n7", "model version 7, which kosumi does not run; use"),
        ("tiny\n15", "tiny\n18", "model version 18"),
        ("150\n0", "150\n1", "human-style"),
        ("150\n0\n0\n0", "150\n0\n0\n1", "an option of a later KataGo"),
        ("ACTIVATION_MISH", "ACTIVATION_GELU", "ACTIVATION_GELU"),
        ("trunk\n2", "trunk\n4000000000", "the limits are 100 blocks"),
        ("22\n40\n1\n1", "22\n4000000000\n1\n1", "too large"),
        ("conv\n5\n5", "conv\n5000000\n5000000", "unusual shape"),
        ("norm\n40", "norm\n41", "do not fit"),
        ("e-1 ", "e9 ", "out of range"),
        ("e-1 ", "e-1 NaN ", "out of range"),
    ] {
        let found = cause(whole.replacen(from, to, 1).as_bytes());
        assert!(found.contains(expected), "{found}");
    }
    assert!(cause(format!("{whole} more").as_bytes()).contains("goes on"));
    let with_crlf = Network::read(whole.replace('\n', "\r\n").as_bytes());
    assert_eq!(with_crlf.unwrap().to_string(), "tiny");
}

#[test]
fn a_transformer_that_is_too_large_or_does_not_fit_together_is_refused() {
    let whole =
        String::from_utf8(tiny_network::file(&Kind { is_binary: false, ..KINDS[6] })).unwrap();
    for (from, to, expected) in [
        ("name\n3\n3\n12", "name\n3000000000\n3\n12", "64 heads"),
        ("name\n3\n3\n12", "name\n3\n3\n18446744073709551615", "64 heads"),
        ("name\n3\n3\n12", "name\n3\n0\n12", "do not fit"),
        ("name\n3\n3\n12", "name\n3\n2\n12", "do not fit"),
        ("name\n3\n3\n12", "name\n3\n3\n11", "do not fit"),
        ("theta\n100", "theta\n0", "RoPE"),
        ("0.000001", "0", "epsilon"),
        ("40\n70\n1", "40\n70\n0", "no gate"),
        ("matmul\n40\n70", "matmul\n40\n70000", "too large"),
    ] {
        let found = cause(whole.replacen(from, to, 1).as_bytes());
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn a_damaged_file_is_refused_and_wild_weights_do_no_harm() {
    [3, 5].map(|kind| tiny_network::file(&KINDS[kind])).into_iter().for_each(damage);
}

fn damage(whole: Vec<u8>) {
    let rng = &mut Rng::seed_from_u64(1);
    let (zipped, state): (_, GameState) =
        (gzip(&whole), GameState::of(&Game::default(), Color::Black));
    for _ in 0..40 {
        for file in [&whole, &zipped] {
            let found = cause(&file[..rng.random_range(2000..file.len() - 1)]);
            assert!(found.contains("cut off"), "{found}");
        }
        let mut flipped = zipped.clone();
        flipped[rng.random_range(10..zipped.len())] ^= 0x10;
        assert!(Network::read(&flipped[..]).is_err());

        let mut changed = whole.clone();
        changed[rng.random_range(..whole.len())] = rng.random();
        if let Ok(network) = Network::read(&changed[..]) {
            let mut executor = executor(&network, Size::NINE);
            let outcome = executor.evaluate(&state, Symmetry::IDENTITY).outcome;
            assert!((0.0..=1.0).contains(&outcome.win_rate(0.0)));
        }
    }
}

#[test]
fn doublings_of_search_are_told_from_the_movers_side() {
    let mut state: GameState = GameState::of(&Game::default(), Color::Black).with_doublings(1.5);
    let told = |state: &GameState| {
        features::katago::input(state, Symmetry::IDENTITY, false).globals[15..17].to_vec()
    };
    assert_eq!(told(&state), [1.0, 0.75]);
    state.advance(mv("E5"));
    assert_eq!(told(&state), [1.0, -0.75]);
}

#[test]
fn optimism_moves_the_priors_only_of_a_network_that_has_such_a_policy() {
    let state: GameState = GameState::of(&Game::default(), Color::Black);
    for (kind, has_one) in [(1, false), (4, true)] {
        let mut evaluation =
            executor(&super::tiny(kind), Size::NINE).evaluate(&state, Symmetry::IDENTITY);
        let priors = |evaluation: &_, optimism| {
            Prediction::new(evaluation, &state, optimism).moves().collect::<Vec<_>>()
        };
        let optimistic = priors(&evaluation, 1.0);
        assert_eq!(optimistic != priors(&evaluation, 0.0), has_one);
        evaluation
            .moves
            .iter_mut()
            .zip(&evaluation.optimistic)
            .for_each(|(it, &logit)| it.1 = logit);
        assert_eq!(optimistic, priors(&evaluation, 0.0));
    }
}
