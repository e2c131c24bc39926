//! `kosumi match` and `regress` with kosumi as the engine. Unlike `arena`, it runs on Windows too.

pub mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

const KOSUMI: &str = env!("CARGO_BIN_EXE_kosumi");

fn engine() -> String {
    format!("\"{}\" --level easy", std::path::absolute(KOSUMI).unwrap().display())
}

fn play(folder: &Path, games: &str) -> Command {
    let mut command = common::program();
    command.args(["match", &engine(), &engine(), "--size", "5", "--games", games, "--output"]);
    command.arg(folder);
    command
}

fn games_reported(folder: &Path) -> u64 {
    let output = common::program().args(["match", "--json", "--report"]).arg(folder).output();
    let report: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    report["games"].as_u64().unwrap()
}

#[test]
fn a_match_resumes_after_a_line_that_was_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    assert!(play(folder.path(), "2").output().unwrap().status.success());
    let results = folder.path().join("results.jsonl");
    let text = fs::read(&results).unwrap();
    fs::write(&results, &text[..text.len() - 20]).unwrap();
    assert_eq!(games_reported(folder.path()), 1);
    assert!(play(folder.path(), "3").output().unwrap().status.success());
    assert_eq!(games_reported(folder.path()), 3);
}

#[test]
fn a_running_match_can_be_read_but_not_played_twice() {
    let folder = tempfile::tempdir().unwrap();
    let mut running = play(folder.path(), "100000").stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(running.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().starts_with("game 2")));
    let (reported, second) =
        (games_reported(folder.path()), play(folder.path(), "100000").output());
    running.kill().and_then(|()| running.wait()).unwrap();
    assert!(reported >= 1);
    assert!(String::from_utf8_lossy(&second.unwrap().stderr).contains("another kosumi match"));
}

#[test]
fn a_script_runs_against_an_engine_named_by_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("a.tst");
    fs::write(&script, "1 name\r\n#? [kosumi]\r\n").unwrap();
    let output = common::program().args(["regress", "--engine", &engine()]).arg(script).output();
    assert!(String::from_utf8_lossy(&output.unwrap().stdout).contains("1 passed, 0 failed"));
}

#[test]
fn with_a_handicap_a_has_white_in_every_game() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags: &[&str]| {
        let mut command = common::program();
        command.args(["match", &engine(), &engine(), "--games", "2", "--json", "--output"]);
        command.arg(folder.path()).args(flags).output().unwrap()
    };
    let report: serde_json::Value =
        serde_json::from_slice(&run(&["--handicap", "5"]).stdout).unwrap();
    assert_eq!((report["handicap"].as_u64(), report["komi"].as_f64()), (Some(5), Some(0.5)));
    assert_eq!(report["forfeits"], serde_json::json!([]));
    let results = fs::read_to_string(folder.path().join("results.jsonl")).unwrap();
    assert_eq!(results.matches(r#""black":"b""#).count(), 2);
    let refusal = String::from_utf8(run(&["--handicap", "4"]).stderr).unwrap();
    assert!(refusal.contains("--handicap is `5`, not `4`"), "{refusal}");
}
