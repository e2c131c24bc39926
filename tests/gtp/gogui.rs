use crate::common::Gtp;
use crate::{QUICK, is_point};

#[test]
fn every_menu_entry_is_well_formed_and_answers_in_its_own_format() {
    let mut gtp = Gtp::start(QUICK);
    gtp.script("boardsize 5;play b C3");
    for entry in gtp.ok("gogui-analyze_commands").lines() {
        let [display, _label, command] = entry.split('/').collect::<Vec<_>>()[..] else {
            panic!("{entry}");
        };
        let reply = gtp.ok(&command.replace("%m", "w").replace("%p", "C3"));
        let starts_with = |line: &str, heads: &[&str]| heads.iter().any(|h| line.starts_with(h));
        let is_well_formed = match display {
            "plist" | "var" => reply.split_whitespace().all(|mv| is_point(mv) || mv == "pass"),
            "dboard" => reply.lines().map(|row| row.split(' ').count()).eq([5; 5]),
            "gfx" => reply.lines().all(|line| starts_with(line, &["COLOR ", "LABEL ", "TEXT "])),
            "param" => {
                reply.lines().all(|line| starts_with(line, &["[list/", "[string] ", "[bool] "]))
            }
            _ => display == "string" && !reply.is_empty(),
        };
        assert!(is_well_formed, "{entry}: {reply}");
    }
}

#[test]
fn territory_is_positive_for_black_whoever_is_to_move_and_has_its_top_row_first() {
    let mut gtp = Gtp::start(QUICK);
    gtp.set_up(
        "5 . X . X .
         4 X X X X X
         3 O O O O O
         2 O O O O O
         1 . O . O .",
    );
    for color in ["b", "w"] {
        let board = gtp.ok(&format!("kosumi-territory {color}"));
        let owners = board.split_whitespace().map(|owner| owner.parse::<f64>().unwrap());
        assert!(owners.map(|owner| owner > 0.0).eq((0..25).map(|index| index < 10)), "{board}");
    }
}

#[test]
fn every_setting_can_be_edited_and_put_back() {
    let mut gtp = Gtp::start("");
    let defaults = gtp.ok("kosumi-params");
    let edits = [
        "level easy",
        "rules aga",
        "playouts 50",
        "move_time 0.25",
        "threads 2",
        "resign 0.1",
        "ponder 1",
        "rank 12k",
    ];
    for edit in edits {
        gtp.ok(&format!("kosumi-params {edit}"));
    }
    let setting = |line: &str| line.split_once("] ").unwrap().1.to_owned();
    assert_eq!(gtp.ok("kosumi-params").lines().map(setting).collect::<Vec<_>>(), edits);
    gtp.ok("kosumi-params rank none");
    assert_eq!([gtp.ok("kosumi-level"), gtp.ok("kosumi-playouts")], ["easy", "50"]);
    for line in defaults.lines() {
        gtp.ok(&format!("kosumi-params {}", setting(line)));
    }
    for bad in ["level", "colour b", "threads 257", "resign nan", "move_time 0", "ponder 1 1"] {
        gtp.refusal(&format!("kosumi-params {bad}"));
    }
    assert_eq!(gtp.ok("kosumi-params"), defaults);
}

#[test]
fn a_sequence_or_a_setup_is_taken_whole_or_not_at_all() {
    let mut gtp = Gtp::start("");
    let before = gtp.script("gogui-setup B C3 W D4;gogui-setup_player W").ok("showboard");
    assert!(before.contains("To move: white"));
    for (command, reason) in [
        ("gogui-play_sequence W E5 B C3", "illegal move"),
        ("gogui-setup B E5 W E5", "illegal setup: E5 already has a stone"),
        ("gogui-setup B E5 W K10", "illegal setup: K10 is off the board"),
        ("gogui-setup B A1 W A2 W B1", "illegal setup: no liberty is left to A1"),
        ("undo", "cannot undo"),
    ] {
        assert_eq!(gtp.refusal(command), reason);
        assert_eq!(gtp.ok("showboard"), before);
    }
}
