//! `kosumi solve`, through the real binary.

pub mod common;

use std::fs;
use std::path::Path;

use serde_json::Value;

/// White has three in a row, and B19 decides. The file's own solution is wrong.
const PROBLEM: &str = "(;SZ[19]AW[ab][bb][cb][db][da]AB[ac][bc][cc][dc][ec][eb][ea];B[aa])";

fn solve(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = common::kosumi(&format!("solve --playouts 60 {arguments}"));
    let output = common::run(command.current_dir(folder), PROBLEM);
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), out, errors)
}

#[test]
fn it_names_the_move_and_the_result_and_draws_the_line() {
    let (status, text, errors) = solve(&common::scratch("solve-text"), "-");
    assert_eq!((status, errors.as_str()), (0, ""));
    assert!(text.starts_with("-: Black plays B19, and White dies.\n"), "{text}");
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
        assert_eq!(saved.matches(";W[ba]").count(), count, "{saved}");
    }
}
