//! `kosumi review`, through the real binary.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const GAME: &str = "(;SZ[5]KM[0.5]PB[<a>&\u{1b}b]RE[B+R];B[cc]C[mine](;W[bb];B[])(;W[dd]))";

fn folder_with(game: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.sgf"), game).unwrap();
    folder
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kosumi"));
    command.args(["review", "--seed", "1", "--playouts", "1000"]);
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn review(folder: &TempDir, arguments: &str) -> String {
    let output = command(folder, arguments).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(output: Output) -> String {
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn read(folder: &TempDir, name: impl AsRef<Path>) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn every_output_is_written_and_names_stay_text() {
    let folder = folder_with(GAME);
    let text = review(&folder, "game.sgf --output notes.sgf --chart chart.svg");
    let heading =
        "Black (<a>&b) against White\n5×5, komi 0.5, chinese rules, 3 moves, result B+R\n";
    assert!(text.starts_with(heading), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    assert!(read(&folder, "chart.svg").contains(">Black (&lt;a&gt;&amp;b) against White<"));
    let notes = read(&folder, "notes.sgf");
    assert!(notes.contains("C[mine\n\nkosumi review: ") && notes.contains("(;W[dd]"), "{notes}");
    assert_eq!(notes.matches("SBKV[").count(), 3);
    assert_eq!(read(&folder, "game.sgf"), GAME);
}

#[test]
fn json_has_every_move_and_repeats_with_a_seed() {
    let folder = folder_with(GAME);
    let text = review(&folder, "game.sgf --json --komi -2 --rules aga");
    assert_eq!(review(&folder, "game.sgf --json --komi -2 --rules aga"), text);
    let report: Value = serde_json::from_str(&text).unwrap();
    assert!(report["format_version"] == 1 && report["komi"] == -2.0 && report["rules"] == "aga");
    let moves: Vec<_> = report["moves"].as_array().unwrap().iter().map(|it| &it["move"]).collect();
    assert_eq!(moves, ["C3", "B4", "pass"]);
}

#[test]
fn the_input_is_replaced_only_when_asked() {
    let folder = folder_with(GAME);
    fs::hard_link(folder.path().join("game.sgf"), folder.path().join("link.sgf")).unwrap();
    for (arguments, cause) in [
        ("game.sgf --output ./game.sgf", "--overwrite"),
        ("game.sgf --output link.sgf", "--overwrite"),
        ("- --output game.sgf", "--overwrite"),
        ("game.sgf --chart game.sgf --output new.sgf --overwrite", "--chart is the game's own"),
        ("game.sgf --chart new --output ./new", "the same file"),
        ("game.sgf --output missing/new.sgf", "cannot save missing/new.sgf"),
    ] {
        let game = File::open(folder.path().join("game.sgf")).unwrap();
        let message = refusal(command(&folder, arguments).stdin(game).output().unwrap());
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(read(&folder, "game.sgf"), GAME);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    review(&folder, "game.sgf --output game.sgf --overwrite");
    assert!(read(&folder, "game.sgf").contains("kosumi review: "));
}

#[test]
fn a_game_that_cannot_be_reviewed_is_refused_with_the_cause() {
    for (game, cause) in [
        ("(;SZ[9];B[aa", "cut off"),
        ("(;SZ[9];B[aa];W[aa])", "move 2 is illegal"),
        ("(;SZ[9]AB[aa])", "no moves"),
    ] {
        let message = refusal(command(&folder_with(game), "game.sgf").output().unwrap());
        assert!(message.contains("game.sgf") && message.contains(cause), "{message}");
    }
}
