use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{common, json, record, run};

/// White has three in a row, and B19 decides. The file's own solution is wrong.
const PROBLEM: &str = "(;SZ[19]AW[ab][bb][cb][db][da]AB[ac][bc][cc][dc][ec][eb][ea];B[aa])";

fn solve(folder: &Path, arguments: &str) -> (i32, String, String) {
    run(folder, &format!("solve --playouts 60 {arguments}"), PROBLEM)
}

#[test]
fn it_names_the_move_and_the_result_and_draws_the_line() {
    let (status, text, errors) = solve(&common::scratch("solve-text"), "-");
    assert_eq!((status, errors.as_str()), (0, ""));
    assert!(text.starts_with("-: Black plays B19, and White dies.\nThis is proved.\n"), "{text}");
    assert!(
        text.contains(" 1 ") && text.contains("18 O O O O X") && text.contains("1 B B19"),
        "{text}"
    );
}

#[test]
fn a_folder_gives_a_line_and_a_file_for_each_problem_and_names_a_bad_one() {
    let folder = common::scratch("solve-folder");
    fs::create_dir_all(folder.join("book/more")).unwrap();
    fs::write(folder.join("book/a.sgf"), PROBLEM).unwrap();
    fs::write(folder.join("book/bad.sgf"), "(;SZ[25])").unwrap();
    fs::write(folder.join("book/more/a.sgf"), format!("\u{feff}{PROBLEM}\r\n{PROBLEM}")).unwrap();
    let (status, lines, errors) = solve(&folder, "book --json --to-play white --output out");
    assert!(status == 2 && errors.contains("bad.sgf") && errors.lines().count() == 2, "{errors}");
    assert!(errors.ends_with("2 files done, 0 skipped, 1 failed.\n"), "{errors}");
    let answers: Vec<Value> = lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(answers.iter().map(|it| &it["problem"]).collect::<Vec<_>>(), [1, 1, 2]);
    for answer in &answers {
        assert_eq!(
            [&answer["move"], &answer["line"][0], &answer["result"]],
            ["B19", "B19", "lives"]
        );
        assert!(answer["file"].as_str().unwrap().ends_with("a.sgf"));
    }
    for (name, count) in [("out/a.sgf", 1), ("out/a-2.sgf", 2)] {
        let saved = fs::read_to_string(folder.join(name)).unwrap();
        assert_eq!(saved.matches("(;W[ba]TE[1]").count(), count, "{saved}");
    }
}

#[test]
fn a_pupils_move_is_right_or_refuted() {
    let folder = common::scratch("solve-try");
    assert!(solve(&folder, "- --try b19").1.starts_with("-: B19 is right."));
    let (status, text, _) = solve(&folder, "- --try A19");
    assert!(status == 0 && text.starts_with("-: A19 is wrong. White answers at B19"), "{text}");
    let elsewhere = &json("solve --playouts 60 --try K10", PROBLEM)["try"];
    assert_eq!([&elsewhere["right"], &elsewhere["line"][1]], [&json!(false), &json!("B19")]);
    let (status, _, errors) = solve(&folder, "- --try A18");
    assert!(status == 2 && errors.contains("A18 is occupied"), "{errors}");
}

#[test]
fn a_check_finds_wrong_and_second_solutions_and_problems_with_none() {
    let six = "
        . . . . . . .
        . . . O X . X
        O O O O X . .
        X X X X X . .";
    let alive = "
        . O . . O X
        O O O O O X
        X X X X X X";
    for (game, expected) in [
        (PROBLEM.to_owned(), "wrong_solution"),
        (record(19, six, ";B[bb]"), "second_solution"),
        (record(19, alive, ";B[ca]"), "no_solution"),
        (PROBLEM.replace(";B[aa]", ""), "none_given"),
    ] {
        let checked = json("solve --playouts 200 --check", &game);
        assert_eq!(checked["findings"][0]["kind"], expected, "{checked}");
    }
}

#[test]
fn the_tree_that_it_writes_passes_its_own_check() {
    let folder = common::scratch("solve-tree");
    assert_eq!(solve(&folder, "- --check --output tree.sgf").0, 1);
    let tree = fs::read_to_string(folder.join("tree.sgf")).unwrap();
    assert!(tree.contains("This is proved. RIGHT]") && tree.contains("BM[1]"), "{tree}");
    let (status, text, _) = solve(&folder, "tree.sgf --check");
    assert!(status == 0 && text.ends_with("1 problem checked: 1 in order.\n"), "{text}");
}
