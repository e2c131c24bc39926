//! Resigning, passing, and judging the stones at the end.

use crate::common::Gtp;
use crate::{ONE_DEAD_STONE, QUICK, is_point, report_and_move};

#[test]
fn resigning_changes_nothing_however_the_move_is_asked_for() {
    let mut gtp = Gtp::start("--seed 1 --playouts 500 --resign 0.1");
    let before = gtp.set_up(ONE_DEAD_STONE).script("komi 40").ok("showboard");
    assert_eq!(gtp.ok("genmove b"), "resign");
    for command in ["lz-genmove_analyze b", "kata-genmove_analyze b"] {
        assert_eq!(report_and_move(&mut gtp, command).1, "resign");
    }
    assert_eq!(gtp.ok("showboard"), before);
    for command in ["kosumi-hint b", "kgs-genmove_cleanup b"] {
        assert_ne!(gtp.ok(command), "resign", "{command}");
    }
}

#[test]
fn white_does_not_resign_at_the_sight_of_a_handicap() {
    let mut gtp = Gtp::start("--seed 1 --playouts 300 --resign 0.4");
    for handicap in ["fixed_handicap 5", "gogui-play_sequence b C3 b G7 b C7 b G3 b E5"] {
        gtp.script("clear_board").script(handicap);
        for _ in 0..5 {
            assert!(is_point(&gtp.ok("genmove w")), "{handicap}");
            gtp.ok("genmove b");
        }
    }
}

#[test]
fn the_dead_stones_the_score_and_the_saved_result_agree() {
    for (rules, dead, score) in [
        ("simple", "", "W+3.5"),
        ("tromp-taylor", "", "W+3.5"),
        ("chinese", "B4", "B+6.5"),
        ("japanese", "B4", "B+9.5"),
    ] {
        let mut gtp = Gtp::start(&format!("--rules {rules}"));
        gtp.set_up(ONE_DEAD_STONE).script("komi 0.5;play b pass;play w pass");
        assert_eq!(gtp.ok("final_status_list dead"), dead, "{rules}");
        assert_eq!(gtp.ok("final_status_list alive").contains("B4"), dead.is_empty(), "{rules}");
        assert_eq!(gtp.ok("final_score"), score, "{rules}");
        assert!(gtp.ok("printsgf").contains(&format!("RE[{score}]")), "{rules}");
    }
}

#[test]
fn a_seki_is_listed_one_chain_a_line() {
    let mut gtp = Gtp::start("--rules japanese");
    gtp.set_up(
        "7 . X . X O . O
         6 X X X X O O O
         5 . X X X O . O
         4 X X X X O O O
         3 X O O O X X O
         2 X O O . X X O
         1 X O O . X X O",
    );
    let seki = gtp.ok("final_status_list seki");
    let mut chains: Vec<&str> = seki.lines().collect();
    chains.sort_unstable();
    assert_eq!(chains, ["B3 C3 D3 B2 C2 B1 C1", "E3 F3 E2 F2 E1 F1"]);
    assert_eq!(gtp.ok("final_status_list dead"), "");
}

#[test]
fn genmove_leaves_a_dead_stone_and_the_cleanup_of_a_dispute_captures_it() {
    for rules in ["chinese", "japanese"] {
        let mut gtp = Gtp::start(QUICK);
        gtp.set_up(ONE_DEAD_STONE).script(&format!("kgs-rules {rules};komi 0.5;play w pass"));
        assert_eq!(gtp.ok("genmove b"), "pass", "{rules}");
        let passes = |_| gtp.script("play w pass").ok("kgs-genmove_cleanup b") == "pass";
        assert!((0..8).any(passes), "{rules}");
        assert_eq!(gtp.ok("captures b"), "1", "{rules}");
    }
}

#[test]
fn a_handicap_that_is_asked_for_stone_by_stone_gets_no_pass() {
    for between in ["name", "play w pass"] {
        let mut gtp = Gtp::start("--seed 1 --threads 1 --evaluator network --playouts 20");
        gtp.script("boardsize 13;komi 0.5");
        for _ in 0..12 {
            gtp.script(between).ok("genmove b");
        }
        assert_eq!(gtp.ok("list_stones black").split_whitespace().count(), 12, "{between}");
    }
}
