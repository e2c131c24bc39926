//! What an installed network changes, and what it leaves alone.

use std::fs;

use serde_json::Value;

use crate::{User, common, success};

const GAME: &str = "(;SZ[13];B[dd];W[jj])";

/// The JSON's name for the network that reviewed a game.
fn judge(user: &User, flags: &str) -> Value {
    user.write("game.sgf", GAME);
    let report = user.ok(&format!("review game.sgf --json --playouts 4 {flags}"));
    serde_json::from_str::<Value>(&report).unwrap()["network"].take()
}

/// How often the log of a GTP session has `words`.
fn times_logged(user: &User, flags: &str, commands: &str, words: &str) -> usize {
    let commands = format!("boardsize 13;play b D4;{commands};").replace(';', "\n");
    let output = common::run(&mut user.command(&format!("-v {flags}")), commands);
    let log = String::from_utf8(output.stderr.clone()).unwrap();
    assert!(!success(output).contains("? "), "{log}");
    log.matches(words).count()
}

#[test]
fn a_review_uses_the_installed_network_unless_a_flag_says_otherwise() {
    let (user, built_in) = (User::with_tiny_installed(), judge(&User::new(), ""));
    assert!(built_in.as_str().unwrap().starts_with("kosumi-b"));
    assert_eq!(judge(&user, ""), "tiny");
    assert_eq!(judge(&user, "--seed 1"), built_in);
    assert_eq!(judge(&user, "--network built-in"), built_in);
    assert_eq!(judge(&user, "--evaluator playouts"), Value::Null);
    user.ok("networks use built-in");
    assert_eq!(judge(&user, ""), built_in);
    assert_eq!(judge(&user, "--network mine --seed 1"), "tiny");
}

#[test]
fn every_output_of_a_review_names_the_network_once() {
    let user = User::with_tiny_installed();
    user.write("game.sgf", GAME);
    let review = "review game.sgf --playouts 4 -o game.sgf --overwrite --chart a.svg --html a.html";
    user.ok(&format!("{review} --network built-in"));
    let text = user.ok(review);
    let files =
        ["game.sgf", "a.svg", "a.html"].map(|it| fs::read_to_string(user.path(it)).unwrap());
    for output in files.iter().chain([&text]) {
        assert!(output.matches("Judged by").count() == 1 && output.contains("Judged by tiny"));
    }
}

#[test]
fn it_is_read_only_for_advice_and_max() {
    let user = User::with_tiny_installed();
    for (flags, commands, readings) in [
        ("", "name;genmove w", 0),
        ("--level easy", "genmove w", 0),
        ("--level medium", "genmove w", 0),
        ("--rank 5k", "genmove w", 0),
        ("--level max", "name;final_status_list dead", 0),
        ("--level max --playouts 4 --seed 1", "genmove w;kata-raw-nn 0", 0),
        ("--level max --playouts 4 --evaluator playouts", "genmove w;final_status_list dead", 0),
        ("--level max --playouts 4", "genmove w;genmove b", 1),
        ("--level easy --move-time 0.1", "kosumi-hint w", 1),
        ("", "kata-analyze 100;name", 1),
    ] {
        let read = times_logged(&user, flags, commands, "read the installed network mine");
        assert_eq!(read, readings, "{flags}: {commands}");
    }
    let output =
        common::run(&mut user.command("analysis"), "{\"id\":\"a\",\"action\":\"query_models\"}\n");
    assert!(success(output).contains("\"name\":\"tiny\""));
}

#[test]
fn a_missing_or_damaged_file_is_named_once_and_the_built_in_networks_go_on() {
    let user = User::with_tiny_installed();
    let warnings =
        |cause| times_logged(&user, "--level max --playouts 4", "genmove w;genmove b", cause);
    user.write("data/networks/mine.bin", &crate::tiny()[..5000]);
    assert_eq!(warnings("it is cut off"), 1);
    assert_eq!(judge(&user, ""), judge(&User::new(), ""));
    fs::remove_file(user.path("data/networks/mine.bin")).unwrap();
    assert_eq!(warnings("its file is missing"), 1);
    assert!(user.ok("networks").contains("mine was in use, and its file is missing"));
    user.write("data/networks/in-use.json", "{");
    assert_eq!(warnings("in-use.json is damaged"), 1);
    user.ok("networks add mine.bin");
    assert_eq!(warnings("WARN"), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_review_of_a_large_board_in_a_terminal_ends_with_how_to_get_a_network() {
    let user = User::new();
    user.write("game.sgf", GAME);
    user.write("nine.sgf", "(;SZ[9];B[ee])");
    let advice = |arguments: &str| {
        let review = format!("\"$KOSUMI\" review --playouts 4 {arguments}");
        let shown = success(user.in_shell(&format!("/usr/bin/script -qec '{review}' /dev/null")));
        let last = shown.lines().last().unwrap();
        last.split_once("kosumi networks ").map(|(_, command)| command.to_owned())
    };
    assert_eq!(advice("game.sgf").unwrap(), "get");
    assert_eq!(advice("game.sgf nine.sgf").unwrap(), "get");
    assert_eq!([advice("nine.sgf"), advice("game.sgf --network built-in")], [None, None]);
    assert!(user.command("review game.sgf --playouts 4").output().unwrap().stderr.is_empty());
    user.write(".katrain/theirs.bin.gz", crate::tiny());
    assert_eq!(advice("game.sgf").unwrap(), "use theirs");
    user.ok("networks use theirs");
    assert_eq!(advice("game.sgf"), None);
}
