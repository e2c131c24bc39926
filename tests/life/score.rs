use std::fs;

use serde_json::json;

use crate::{common, json, record, run};

/// White's B8 is dead. Black then has 27 points of territory, and White 36.
const CLOSED: &str = "
    . . . X O . . . .
    . O . X O . . . .
    . . . X O . O . .
    . X . X O . . . .
    . . . X O . . . .
    . . . X O . O . .
    . X . X O . . . .
    . . . X O . . . .
    . . . X O . . . .";

#[test]
fn it_shows_the_board_the_sum_and_whether_the_record_agrees() {
    let game = record(9, CLOSED, "RU[Japanese]KM[0.5]PB[Ann\u{1b}]RE[W+8.5];B[];W[]");
    let (status, text, errors) = run(&common::scratch("score-text"), "score -", &game);
    assert_eq!((status, errors.as_str()), (0, ""));
    for part in [
        "8 b o b X O w w w w",
        "Black (Ann\\u{1b}): 25 territory + 1 prisoner (0 captured, 1 dead) = 26",
        "White: 34 territory + 0 prisoners + 0.5 komi = 34.5",
        "Result: W+8.5. White wins by 8.5.\nThis agrees with the record's W+8.5.",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    let by_area = json("score --rules chinese --komi -10", &game);
    assert_eq!([&by_area["result"], &by_area["agrees"]], [&json!("B+1"), &json!(false)]);
    assert_eq!(json("score --rules tromp-taylor", &game)["dead"], json!([]));
}

#[test]
fn a_dispute_overrules_the_judgement_and_a_bad_one_is_refused() {
    let game = record(9, CLOSED, "RU[Japanese]KM[0.5];B[];W[]");
    assert_eq!(json("score --alive B8", &game)["result"], "W+34.5");
    assert_eq!(json("score --dead B6,B3", &game)["dead"], json!(["B8", "B6", "B3"]));
    for (flags, why) in [
        ("--dead A1", "A1 has no stone"),
        ("--alive T19", "T19 is off the board"),
        ("--dead D9 --alive D1", "cannot be both"),
    ] {
        let (status, text, errors) =
            run(&common::scratch("score-bad"), &format!("score - {flags}"), &game);
        assert!(status == 2 && text.is_empty() && errors.contains(why), "{errors}");
    }
}

#[test]
fn an_open_border_is_closed_and_named() {
    let rows = "
        . . . X O . . . .
        . . . X O . . . .
        . . . X O . O . .
        . X . X O . . . .
        . . . X O . . . .
        . . . X O . O . .
        . X . X O O . . .
        . . . X X O . . .
        . . . . X . . . .";
    let counted = json("score", &record(9, rows, "RU[Japanese]KM[0.5];B[];W[]"));
    let border = &counted["open_borders"][0];
    assert_eq!([&counted["result"], &border["points"]], [&json!("W+4.5"), &json!(["F1", "G1"])]);
    assert_eq!(border["decides_the_winner"], true);
}

#[test]
fn false_eyes_are_territory_only_by_area() {
    // Once D1 is filled, White must connect at F1.
    let rows = "
        . . . X O . . . .
        . . . X O . . . .
        . X . X O . O . .
        . . . X O O O O O
        . . . X X X X X O
        . X . . . . . X O
        . . . . X X X X O
        . . X X X O O O O
        . . X . O . O O O";
    let game = record(9, rows, "KM[0];B[];W[]");
    let has_it = |rules: &str| {
        let counted = json(&format!("score --rules {rules}"), &game);
        counted["white"]["territory_points"].as_array().unwrap().contains(&json!("F1"))
    };
    assert_eq!([has_it("japanese"), has_it("chinese")], [false, true]);
}

#[test]
fn an_unfinished_game_is_an_estimate_and_a_folder_gets_a_picture_for_each() {
    let folder = common::scratch("score-folder");
    fs::create_dir(folder.join("games")).unwrap();
    fs::write(folder.join("games/a.sgf"), "(;SZ[9]KM[6.5]PW[<b>]RE[B+R];B[ee];W[cc])").unwrap();
    fs::write(folder.join("games/b.sgf"), record(9, CLOSED, "")).unwrap();
    let (status, text, errors) = run(&folder, "score games --svg out", "");
    assert!(status == 0 && errors.starts_with("2 files done"), "{errors}");
    assert_eq!(text.matches("is an estimate").count(), 1, "{text}");
    let picture = fs::read_to_string(folder.join("out/a.svg")).unwrap();
    assert!(picture.contains("White (&lt;b&gt;)") && folder.join("out/b.svg").exists());
}
