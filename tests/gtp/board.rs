use std::collections::BTreeSet;

use crate::common::{Gtp, point};
use crate::{QUICK, is_point};

#[test]
fn the_fixed_error_texts_are_exact() {
    let mut gtp = Gtp::start("");
    assert_eq!(gtp.refusal("undo"), "cannot undo");
    for size in ["0", "1", "20", "2147483647"] {
        assert_eq!(gtp.refusal(&format!("boardsize {size}")), "unacceptable size");
    }
    gtp.set_up(
        "4 . X O .
         3 X O . O
         2 . X O .
         1 . . . .",
    );
    gtp.ok("play b C3");
    // Occupied, ko, suicide and off the board.
    for mv in ["C3", "B3", "A4", "E5"] {
        assert_eq!(gtp.ok(&format!("is_legal w {mv}")), "0");
        assert_eq!(gtp.refusal(&format!("play w {mv}")), "illegal move");
    }
}

#[test]
fn bad_arguments_are_named_and_change_nothing() {
    let mut gtp = Gtp::start(QUICK);
    let before = gtp.script("play b E5").ok("showboard");
    for (command, named) in [
        ("play", "a colour"),
        ("play b", "a point"),
        ("play red C3", "'red'"),
        ("play w I5", "'I5'"),
        ("play w resign", "'resign'"),
        ("play w C3 C4", "'C4'"),
        ("boardsize 9 13 7", "'7'"),
        ("boardsize -9", "'-9'"),
        ("boardsize 4294967305", "'4294967305'"),
        ("komi nan", "'nan'"),
        ("komi -inf", "'-inf'"),
        ("komi 1e999", "'1e999'"),
        ("komi 7 8", "'8'"),
        ("clear_board now", "'now'"),
        ("undo 1", "'1'"),
        ("genmove", "a colour"),
        ("genmove w b", "'b'"),
        ("final_status_list DEAD", "alive, seki or dead"),
        ("gogui-play_sequence w C3 b", "a point"),
        ("kosumi-level best", "easy, medium, hard or max"),
        ("kosumi-playouts 0", "from 1 to 1000000000"),
        ("kosumi-playouts 1000000001", "from 1 to 1000000000"),
    ] {
        let reason = gtp.refusal(command);
        assert!(
            reason.starts_with("syntax error: ") && reason.contains(named),
            "{command}: {reason}"
        );
        assert_eq!(gtp.ok("showboard"), before, "{command}");
    }
}

#[test]
fn the_board_shows_the_last_move_and_the_count() {
    let mut gtp = Gtp::start("");
    gtp.script("boardsize 3;komi 0.5;play w A1;play b A2;play b B1;play w C3");
    let expected = [
        "",
        "   A B C",
        " 3 . .(O)3",
        " 2 X . . 2",
        " 1 . X . 1",
        "   A B C",
        "Last move: white C3",
        "To move: black",
        "Captures: black (X) 1, white (O) 0",
        "Rules: simple, komi 0.5",
        "Count: B+1.5",
    ];
    assert_eq!(gtp.ok("showboard"), expected.join("\n"));
    assert_eq!(gtp.ok("kosumi-count"), "B+1.5");
    assert_eq!(gtp.script("gg-undo 2").ok("captures b"), "0");
}

#[test]
fn any_komi_counts_and_outlives_a_new_board() {
    let mut gtp = Gtp::start("");
    assert_eq!(gtp.ok("final_score"), "W+6.5");
    for (komi, score) in [("0", "0"), ("-0", "0"), ("7", "W+7"), ("-3.25", "B+3.25")] {
        gtp.script(&format!("komi {komi};boardsize 13;clear_board"));
        assert_eq!(gtp.ok("final_score"), score);
    }
}

#[test]
fn play_goes_on_out_of_turn_and_after_two_passes() {
    let mut gtp = Gtp::start(QUICK);
    gtp.script("play w E5;play w C3;play b pass;play w pass;play b G7;genmove b;genmove w");
    assert_eq!(gtp.refusal("gg-undo 8"), "cannot undo");
    assert_eq!(gtp.script("gg-undo 6").ok("list_stones w"), "E5");
}

#[test]
fn only_genmove_plays_its_move() {
    let mut gtp = Gtp::start(QUICK);
    gtp.ok("boardsize 5");
    for command in ["reg_genmove b", "kosumi-hint", "kosumi-hint w"] {
        assert!(is_point(&gtp.ok(command)));
        assert_eq!(gtp.refusal("undo"), "cannot undo");
    }
    assert_eq!(gtp.ok("genmove b"), gtp.ok("list_stones b"));
    assert!(is_point(&gtp.script("kgs-game_over").ok("list_stones b")));
}

#[test]
fn a_game_past_the_move_limit_is_refused_and_can_be_undone() {
    let mut gtp = Gtp::start(QUICK);
    gtp.ok(&format!("gogui-play_sequence{}", " b pass w pass".repeat(5000)));
    for command in ["play b E5", "genmove b", "lz-genmove_analyze b", "kgs-genmove_cleanup b"] {
        assert_eq!(gtp.refusal(command), "the game has reached the limit of 10000 moves");
    }
    gtp.script("undo;play b E5;gg-undo 10000");
}

#[test]
fn a_fixed_handicap_follows_the_specification() {
    let mut gtp = Gtp::start("");
    assert_eq!(gtp.ok("fixed_handicap 5"), "C3 G7 C7 G3 E5");
    assert_eq!(gtp.refusal("fixed_handicap 2"), "board not empty");
    assert_eq!(gtp.refusal("undo"), "cannot undo");
    assert_eq!(gtp.script("boardsize 19").ok("fixed_handicap 7"), "D4 Q16 D16 Q4 D10 Q10 K10");
    for (size, stones) in [(19, 1), (19, 10), (7, 5), (10, 5), (6, 2)] {
        gtp.ok(&format!("boardsize {size}"));
        assert_eq!(gtp.refusal(&format!("fixed_handicap {stones}")), "invalid number of stones");
    }
}

#[test]
fn a_free_handicap_takes_two_or_more_different_points() {
    let mut gtp = Gtp::start("");
    gtp.ok("boardsize 2");
    for points in ["", "A1", "A1 A1", "A1 pass", "A1 C3", "A1 A2 B1 B2"] {
        gtp.refusal(&format!("set_free_handicap {points}"));
        assert_eq!(gtp.ok("list_stones b"), "");
    }
    assert_eq!(gtp.script("set_free_handicap a1 b2").ok("list_stones b"), "B2 A1");
    assert!(gtp.ok("showboard").contains("To move: white"));
    assert_eq!(gtp.refusal("set_free_handicap A2 B1"), "board not empty");
}

#[test]
fn the_engine_places_exactly_the_free_handicap_that_is_asked_for() {
    let mut gtp = Gtp::start("");
    for (side, stones) in [(2, 3), (5, 2), (9, 9), (9, 80), (19, 13)] {
        gtp.ok(&format!("boardsize {side}"));
        gtp.refusal(&format!("place_free_handicap {}", side * side));
        let replies =
            [gtp.ok(&format!("place_free_handicap {stones}")), gtp.ok("list_stones black")];
        let [placed, listed] = [0, 1].map(|i| replies[i].split(' ').collect::<BTreeSet<_>>());
        assert_eq!((placed.len(), placed), (stones, listed));
    }
}

#[test]
fn a_rectangle_is_played_drawn_and_saved_by_either_evaluator() {
    for evaluator in ["playouts", "network"] {
        let mut gtp = Gtp::start(&format!("--seed 1 --playouts 20 --evaluator {evaluator}"));
        for (width, height) in [(2, 19), (13, 5), (7, 9)] {
            let corner = point(width - 1, height - 1);
            gtp.script(&format!("boardsize {width} {height};play b {corner};genmove w"));
            assert!(gtp.ok("printsgf").contains(&format!("SZ[{width}:{height}]")));
            let owners = gtp.ok("kosumi-territory");
            let rows: Vec<_> = owners.lines().map(|row| row.split(' ').count()).collect();
            assert_eq!(rows, vec![width; height]);
            let top_row = gtp.ok("showboard").lines().nth(2).unwrap().to_owned();
            assert!(top_row.ends_with(&format!("X {height}")), "{top_row}");
            assert_eq!(gtp.refusal(&format!("play b {}", point(18, 18))), "illegal move");
        }
    }
}

#[test]
fn every_board_size_gets_a_move() {
    let mut gtp = Gtp::start(QUICK);
    for side in 3..=19 {
        let mv = gtp.script(&format!("boardsize {side}")).ok("genmove b");
        assert!(is_point(&mv) && mv == gtp.ok("list_stones b"), "{side}: {mv}");
    }
}
