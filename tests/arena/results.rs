use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use super::{Folder, column, mocks};

fn six_games(flags: &str) -> String {
    mocks("E5", "", &format!("--games 6 -o m {flags}"))
}

/// A match that has saved two games and is stuck in the third.
fn stalled_match(folder: &Folder) -> Child {
    let mut command = folder.command(&six_games(""));
    // The check of the engines before the match counts as their first game.
    command.env("STALL", "4").stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    while !folder.path("stalled").exists() || folder.read("m/results.jsonl").lines().count() < 3 {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(10));
    }
    child
}

fn shell(script: &str) -> bool {
    Command::new("sh").args(["-c", script]).stderr(Stdio::null()).status().unwrap().success()
}

#[test]
fn an_interrupted_match_ends_its_engines_and_resumes() {
    let folder = Folder::new();
    let mut child = stalled_match(&folder);
    assert!(folder.refusal(&six_games("")).contains("another kosumi match is writing"));
    assert!(shell(&format!("kill -TERM {}", child.id())));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    for id in folder.read("stalled").split_whitespace() {
        // An orphan stays a zombie for as long as the system leaves it one.
        let is_running = || shell(&format!("ps -o stat= -p {id} | grep -qv Z"));
        assert!((0..500).any(|_| !is_running()), "process {id} was left running");
    }

    let before = folder.read("m/results.jsonl");
    assert_eq!(before.lines().count(), 3);
    assert_eq!(folder.report(&six_games(""))["a"]["wins"], 6);
    assert!(folder.read("m/results.jsonl").starts_with(&before));
    assert_eq!(column(&folder.games("m/results.jsonl"), "game"), json!([1, 2, 3, 4, 5, 6]));
}

#[test]
fn a_file_cut_off_anywhere_keeps_its_whole_games() {
    let folder = Folder::new();
    folder.report(&mocks("E5", "", "--games 2 -o m"));
    let whole = folder.read("m/results.jsonl");
    let ends: Vec<usize> = whole.match_indices('\n').map(|(end, _)| end).collect();
    for (length, kept) in
        [(0, 0), (4, 0), (ends[0], ends[0]), (ends[1] + 30, ends[1]), (ends[2], ends[2])]
    {
        folder.write("m/results.jsonl", &whole[..length]);
        assert_eq!(folder.report(&six_games(""))["games"], 6);
        assert!(folder.read("m/results.jsonl").starts_with(&whole[..kept]));
        assert_eq!(column(&folder.games("m/results.jsonl"), "game"), json!([1, 2, 3, 4, 5, 6]));
    }
}

#[test]
fn another_matchs_results_are_refused_and_left_alone() {
    let folder = Folder::new();
    folder.write("openings", "E4");
    folder.report(&mocks("E5", "", "--games 2 -o m"));
    let saved = folder.read("m/results.jsonl");
    for (arguments, cause) in [
        (six_games("--komi 7"), "--komi is `6.5`, not `7`"),
        (six_games("--time 60"), "--time is `none`, not `60`"),
        (six_games("--openings openings --shard 1/2"), "the openings differ"),
        (mocks("E5", "D4", "-o m"), "engine B is `sh mock.sh`, not `sh mock.sh D4`"),
    ] {
        assert!(folder.refusal(&arguments).contains(cause), "{arguments}");
        assert_eq!(folder.read("m/results.jsonl"), saved);
    }
    for (contents, cause) in [
        (saved.replace(r#""version":1"#, r#""version":2"#), "its format is version 2"),
        (saved.replace(r#""game":1"#, r#""game":?"#), "results.jsonl:2: damaged"),
        ("my notes".to_owned(), "not a results file"),
    ] {
        folder.write("m/results.jsonl", &contents);
        assert!(folder.refusal(&six_games("")).contains(cause), "{cause}");
        assert_eq!(folder.read("m/results.jsonl"), contents);
    }
}

#[test]
fn shards_share_out_whole_pairs_and_merge() {
    let folder = Folder::new();
    folder.report(&six_games("--shard 1/2"));
    assert_eq!(column(&folder.games("m/results-1-of-2.jsonl"), "game"), json!([1, 2, 5, 6]));
    assert_eq!(folder.report("match --report m")["missing_games"], 2);
    assert_eq!(folder.report(&six_games("--shard 2/2"))["games"], 2);

    let merged = folder.report("match --report m m/results-2-of-2.jsonl --sprt 0,20");
    let counts = ["games", "missing_games", "conflicting_records"].map(|name| &merged[name]);
    assert_eq!(counts, [6, 0, 0]);
    assert_eq!(merged["sprt"]["pairs"], 3);
    // The shards have played all that the whole match would.
    assert_eq!(folder.report(&six_games(""))["games"], 6);
    assert!(!folder.path("m/results.jsonl").exists());

    folder.report(&six_games("").replace("-o m", "-o again"));
    assert_eq!(folder.report("match --report m again")["conflicting_records"], 6);
    folder.report(&mocks("D4", "", "--games 1 -o other"));
    assert!(folder.refusal("match --report m other").contains("a different match"));
}

#[test]
fn a_results_file_of_version_1_still_reads() {
    let folder = Folder::new();
    let terms = r#"{"a":"x","b":"y","size":9,"komi":6.5,"rules":"simple","time":null,"max_moves":405,"openings":[]}"#;
    let effort =
        r#"{"name":"x","moves":4,"seconds":2.0,"longest_move_seconds":0.75,"cpu_seconds":1.0}"#;
    let header = format!(r#"{{"format":"kosumi-match","version":1,"terms":{terms}}}"#);
    let game = format!(
        r#"{{"game":1,"black":"a","winner":"b","result":"W+R","ending":"resignation","reason":null,"a":{effort},"b":{effort},"moves":"E5"}}"#
    );
    folder.write("old.jsonl", format!("{header}\r\n{game}\r\n"));
    let a = &folder.report("match --report old.jsonl")["a"];
    assert_eq!([&a["seconds_per_move"], &a["cpu_seconds_per_move"]], [0.5, 0.25]);
    assert_eq!(a["losses"]["resignation"], 1);
}

#[test]
fn runs_that_share_games_exclude_each_other() {
    let folder = Folder::new();
    let mut child = stalled_match(&folder);
    assert!(folder.refusal(&six_games("--shard 1/2")).contains("some of the same games"));
    assert!(shell(&format!("kill -TERM {}", child.id())));
    child.wait().unwrap();
    assert_eq!(folder.report(&six_games("--shard 1/2"))["games"], 4);
}

#[test]
fn of_two_different_matches_that_start_together_one_is_refused() {
    for _ in 0..10 {
        let folder = Folder::new();
        let start = |flags| {
            folder
                .command(&six_games(flags))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        };
        let runs = ["--shard 1/2 --komi 5", "--shard 2/2 --komi 7"].map(start);
        let mut statuses = runs.map(|mut run| run.wait().unwrap().code());
        statuses.sort();
        assert_eq!(statuses, [Some(0), Some(2)]);
        folder.report("match --report m");
    }
}

#[test]
fn games_whose_results_are_gone_are_never_overwritten() {
    let folder = Folder::new();
    folder.report(&six_games(""));
    let results = folder.read("m/results.jsonl");
    folder.write("m/game-00006.sgf", "my notes");
    std::fs::remove_file(folder.path("m/results.jsonl")).unwrap();
    assert!(folder.refusal(&six_games("")).contains("no results for them"));

    folder.write("m/results.jsonl", results.lines().take(6).collect::<Vec<_>>().join("\n"));
    assert_eq!(folder.report(&six_games(""))["games"], 6);
    assert_eq!(folder.read("m/game-00006.earlier.sgf"), "my notes");
}

#[test]
fn the_rules_follow_the_board_unless_a_stored_match_has_the_simple_ones() {
    let folder = Folder::new();
    let rules = |flags: &str| folder.report(&mocks("E5", "", flags))["rules"].clone();
    assert_eq!([rules("--games 1"), rules("--games 1 --size 13")], ["simple", "chinese"]);
    rules("--games 1 --size 13 -o m --rules simple");
    assert_eq!(rules("--games 2 --size 13 -o m"), "simple");
    assert_eq!(folder.games("m/results.jsonl").len(), 2);
    let refusal = folder.refusal(&mocks("E5", "", "--size 13 -o m --rules chinese"));
    assert!(refusal.contains("--rules is `simple`"), "{refusal}");
}
