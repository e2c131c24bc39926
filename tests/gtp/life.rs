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
