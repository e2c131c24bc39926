//! `kosumi-status`, and dead stones that take reading.

use crate::common::Gtp;

/// The corner has five points in a clump. The rest of the board is settled.
const CORNER: &str = "
    . . . . . . X O .
    . X . . X . X O .
    . . . . . . X O O
    . . X . . X X O .
    . . . . . X O O .
    X X X X X X O . O
    O O O O O X O O .
    . . O O O X O . .
    . . . O O X O . .";

#[test]
fn a_group_is_alive_dead_or_unsettled() {
    let mut gtp = Gtp::start("--seed 1 --playouts 300");
    let before = gtp.set_up(CORNER).ok("showboard");
    assert_eq!(gtp.ok("kosumi-status C3"), "unsettled kill B1 save B1");
    assert_eq!(gtp.ok("kosumi-status h9"), "alive");
    assert_eq!(gtp.ok("showboard"), before);
    assert_eq!(gtp.script("play b B1").ok("kosumi-status E1"), "dead");
    assert_eq!(gtp.script("undo;play w B1").ok("kosumi-status E1"), "alive");
    for bad in ["A9", "T19", "pass", "", "C3 C3"] {
        assert!(gtp.refusal(&format!("kosumi-status {bad}")).starts_with("syntax error"), "{bad}");
    }
    assert!(gtp.ok("gogui-analyze_commands").contains("/kosumi-status %p"));
}

#[test]
fn a_group_is_dead_only_once_its_owner_cannot_save_it() {
    let mut gtp = Gtp::start("--rules japanese");
    assert_eq!(gtp.set_up(CORNER).script("gogui-setup_player w").ok("final_status_list dead"), "");
    let dead = gtp.script("play b B1").ok("final_status_list dead");
    assert!(dead.contains("C3") && !dead.contains("B1"), "{dead}");
}

/// On 13×13: these rows of Black's ring, within White's wall.
fn ring(rows: [&str; 5]) -> String {
    let (wall, empty) = (". O O O O O O O O O O O .\n", ". . . . . . . . . . . . .\n");
    let ring: String = rows.map(|row| format!(". O {row} O .\n")).concat();
    let rest = "O O O O O O O O O O O O O\nX X X X X X X X X X X X X\n";
    [empty, wall, &ring, wall, empty, rest, empty, empty].concat()
}

#[test]
fn a_ring_with_one_eye_is_dead_and_what_it_circles_lives() {
    let mut gtp = Gtp::start("--seed 1 --playouts 20 --evaluator network");
    gtp.set_up(&ring([
        "X X X X X X X X X",
        "X X X O O O O O X",
        "X . X O . O . O X",
        "X X X O O O O O X",
        ". X X X X X X X X",
    ]));
    assert_eq!(gtp.ok("kosumi-status C11"), "dead");
    assert_eq!(gtp.ok("kosumi-status F10"), "alive");
    assert_eq!(gtp.script("komi 0.5").ok("final_score"), "W+91.5");
}

#[test]
fn a_race_with_a_ring_is_won_by_one_move() {
    let mut gtp = Gtp::start("--seed 1 --playouts 40 --evaluator network --resign 0");
    gtp.set_up(&ring([
        "X X X X X X X X O",
        "X . O O O O O X .",
        "X X O O . O O X .",
        "X X O O O O . X .",
        "X X X X X X X X O",
    ]));
    assert!(gtp.ok("kosumi-status C11").starts_with("unsettled"));
    assert!(["D10", "J8"].contains(&gtp.ok("genmove b").as_str()));
}

#[test]
fn a_triple_ko_is_played_for_no_result_only_where_the_rules_have_that() {
    for (rules, repeats) in [("japanese", true), ("chinese", true), ("simple", false)] {
        let flags =
            format!("--seed 1 --playouts 100 --evaluator network --resign 0 --rules {rules}");
        let mut gtp = Gtp::start(&flags);
        gtp.set_up(
            ". . . . . . . . .
             O O O O O O O O O
             X X X X X X X X X
             X . X O X . X X X
             O X O . O X O O O
             O O O O O O O O O
             X X X X X X X X X
             . . . . . . . . .
             . . . . . . . . .",
        );
        gtp.script("play w B6;play b D5;play w F6;play b B5;play w D6");
        assert_eq!(gtp.ok("genmove b") == "F5", repeats, "{rules}");
    }
}
