#[path = "../../../tests/common/tiny_network.rs"]
mod tiny_network;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use rand::{Rng as _, SeedableRng};
use tiny_network::{KINDS, Kind};

use super::Input;
use crate::board::{Bitboard, Color, Size, Symmetry};
use crate::network::{Backend, Network, Query, Runner};
use crate::playout::Rng;
use crate::rules::diagram::{diagram, mv, points};
use crate::rules::{Game, Rules};

fn played(side: usize, komi: f64, rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(Size::new(side).unwrap(), komi, rules);
    moves.split_whitespace().for_each(|text| game.play(game.to_move(), mv(text)).unwrap());
    game
}

fn input(game: &Game) -> Input {
    let query: Query = Query::of(game, game.to_move());
    Input::new(&query, Symmetry::IDENTITY)
}

fn plane(input: &Input, number: usize) -> Bitboard {
    let words = input.board.size.points().zip(&input.board.planes);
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
fn each_kind_of_network_answers_as_plain_sums_do() {
    for (kind, side) in KINDS.iter().zip([7, 19, 5, 10]) {
        let game = played(side, 7.5, Rules::AGA, "C3 C4 D4 B3 D3 pass E5");
        let (input, size) = (input(&game), game.size());
        let plane =
            |bit| input.board.planes.iter().map(|word| f64::from(word >> bit & 1u32)).collect();
        let exact = tiny_network::answer(
            kind,
            &(0..22).map(plane).collect(),
            &input.globals.map(f64::from),
        );
        let network = Network::read(&gzip(&exact.file)[..]).unwrap();
        let query: Query = Query::of(&game, Color::White);
        let evaluate =
            |backend| Runner::new(&network, size, backend).evaluate(&query, Symmetry::IDENTITY);
        let found = evaluate(Backend::Portable);
        Backend::available().into_iter().for_each(|backend| assert_eq!(evaluate(backend), found));

        let assert_near = |found: f32, exact: f64, most: f64| {
            let version = kind.version;
            assert!((f64::from(found) - exact).abs() < most, "{found}, {exact}: version {version}");
        };
        assert_eq!(found.moves.len(), size.area() - 5);
        for &(mv, logit) in &found.moves {
            let index = mv.point().map_or(size.area(), |point| size.index(point));
            assert_near(logit, exact.policy[index], 0.02);
        }
        found.ownership.iter().zip(&exact.ownership).for_each(|(&x, &y)| assert_near(x, y, 0.02));
        let win_rate = 1.0 / (1.0 + (exact.outcome_logits[1] - exact.outcome_logits[0]).exp());
        assert_near(found.outcome.win_rate(query.smooth_komi()), win_rate, 0.002);
        assert_near(found.outcome.margin + 7.5, exact.lead, 0.05);
    }
}

#[test]
fn an_interrupted_pass_gives_nothing_and_spoils_nothing() {
    let network = Network::read(&tiny_network::file(&KINDS[3])[..]).unwrap();
    let query: Query = Query::of(&Game::default(), Color::Black);
    let mut runner = Runner::new(&network, Size::NINE, Backend::fastest());
    let whole = runner.evaluate(&query, Symmetry::IDENTITY);
    assert_eq!(runner.evaluate_batch(&[(&query, Symmetry::IDENTITY)], &mut || true), []);
    assert_eq!(runner.evaluate(&query, Symmetry::IDENTITY), whole);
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
    assert!(!ko.board.legal.contains(&"C2".parse().unwrap()));
}

#[test]
fn a_kind_that_is_not_run_is_refused_by_name() {
    let text = Kind { is_binary: false, ..KINDS[3] };
    let whole = String::from_utf8(tiny_network::file(&text)).unwrap();
    for (from, to, expected) in [
        ("tiny\n15", "tiny\n7", "model version 7, which kosumi does not run; use"),
        ("tiny\n15", "tiny\n17", "transformers"),
        ("150\n0", "150\n1", "human-style"),
        ("gpool_block", "transformer_attention_block", "a transformer network"),
        ("ACTIVATION_MISH", "ACTIVATION_SILU", "ACTIVATION_SILU"),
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
fn a_damaged_file_is_refused_and_wild_weights_do_no_harm() {
    let (whole, rng) = (tiny_network::file(&KINDS[3]), &mut Rng::seed_from_u64(1));
    let (zipped, query): (_, Query) = (gzip(&whole), Query::of(&Game::default(), Color::Black));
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
            let mut runner = Runner::new(&network, Size::NINE, Backend::fastest());
            let outcome = runner.evaluate(&query, Symmetry::IDENTITY).outcome;
            assert!((0.0..=1.0).contains(&outcome.win_rate(0.0)));
        }
    }
}
