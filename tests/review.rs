//! `kosumi review`, through the real binary.

pub mod common;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const GAME: &str = "(;SZ[5]KM[0.5]PB[<a>&\u{1b}b]RE[B+R];B[cc]C[mine](;W[bb];B[])(;W[dd]))";

fn folder_with(game: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.sgf"), game).unwrap();
    folder
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = common::program();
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
    let text = review(&folder, "game.sgf --output notes.sgf --chart chart.svg --html page.html");
    let heading = "Black (<a>&b) against White\n\
        5×5, komi 0.5, chinese rules (assumed), 3 moves\n";
    assert!(text.starts_with(heading), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    assert!(read(&folder, "chart.svg").contains(">Black (&lt;a&gt;&amp;b) against White<"));
    let page = read(&folder, "page.html");
    assert!(
        page.contains("<title>Black (&lt;a&gt;&amp;b) against")
            && !page.contains("<a>")
            && !page.replace("http://www.w3.org/2000/svg", "").contains("http")
    );
    assert!(
        text.contains("Black's lead in points") && text.contains("Move 3, Black pass, loses"),
        "{text}"
    );
    for part in
        ["Black won by resignation", "What goes wrong: Black pass, White ", "Better: Black "]
    {
        assert!(text.replace('\n', " ").contains(part), "{text}");
    }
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
    let mistakes = report["mistakes"].as_array().unwrap();
    let of_black =
        mistakes.iter().filter(|it| it["color"] == "black").map(|it| it["number"].clone());
    assert_eq!(report["black"]["costliest_moves"], of_black.collect::<Value>());
    assert!(report["story"][1].as_str().unwrap().contains(&format!(" {},", mistakes[0]["number"])));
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
        ("game.sgf --html game.sgf", "--html is the game's own"),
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

#[test]
fn a_folder_is_reviewed_past_a_bad_file_and_summed_up_by_player() {
    let folder = folder_with(GAME);
    fs::create_dir_all(folder.path().join("games/old")).unwrap();
    for (name, record) in [
        ("games/a.sgf", "(;SZ[7]PB[ann]PW[bo];B[dd];W[aa];B[cc])"),
        ("games/bad.sgf", "(;SZ[7];B[dd"),
        ("games/old/A.ngf", "game\n7\nann 1K\ncy 1K\n\n0\n0\n6\n\n\n\n2\nPMABBEEEE\nPMACWBBBB\n"),
        ("games/notes.txt", "no game"),
    ] {
        fs::write(folder.path().join(name), record).unwrap();
    }
    let output = command(&folder, "games --json --output notes --html notes").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && errors.contains("bad.sgf"), "{errors}");
    let count = "2 files done, 1 skipped, 1 failed. Skipped as not a game record (1).";
    assert_eq!(errors.lines().skip(1).collect::<Vec<_>>(), [count]);
    let lines: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let [one, two, summary] = &lines[..] else { panic!("{lines:?}") };
    assert!(one["file"].is_string() && one["file"] != two["file"]);
    let ann = &summary["players"][0];
    assert!(
        ann["name"] == "ann" && ann["games"] == 2 && ann["costliest_moves"][0]["move"] == "A7",
        "{ann}"
    );
    assert!(
        ann["mean_points_lost"]["opening"].as_f64() > Some(1.0)
            && ann["mean_points_lost"]["endgame"].is_null()
    );
    assert!(
        ["a.sgf", "a.html", "A-2.sgf", "A-2.html"].iter().all(|name| folder
            .path()
            .join("notes")
            .join(name)
            .exists())
    );
    let own =
        command(&folder, "games/old/A.ngf --output games/old/A.ngf --overwrite").output().unwrap();
    assert!(refusal(own).contains("not SGF"));
}

#[test]
fn an_edit_that_is_made_during_the_review_is_kept() {
    // The warning comes once the file has been read, and long before the searches end.
    let folder = folder_with("(;SZ[9]RU[club];B[cc];W[gg];B[cg];W[gc];B[ee];W[ge];B[ce];W[ec])");
    let mut command = command(&folder, "game.sgf --output game.sgf --overwrite");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut errors = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(errors.next().unwrap().contains("RU[club]"));
    fs::write(folder.path().join("game.sgf"), "(;C[mine])").unwrap();
    assert!(errors.next().unwrap().contains("the output is in game.reviewed.sgf"));
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(read(&folder, "game.sgf"), "(;C[mine])");
    assert!(read(&folder, "game.reviewed.sgf").contains("kosumi review: "));
}

#[test]
fn every_output_says_which_terms_were_assumed() {
    let folder = folder_with("(;SZ[5]HA[2]AB[bb][dd];W[cc])");
    let terms = "komi 0.5 (assumed), handicap 2, chinese rules (assumed)";
    assert!(review(&folder, "game.sgf -o a.sgf --chart a.svg --html a.html").contains(terms));
    assert!(read(&folder, "a.svg").contains(terms) && read(&folder, "a.html").contains(terms));
    assert!(read(&folder, "a.sgf").contains("Assumed komi 0.5. Assumed chinese rules."));
    let assumed = |flags: &str| {
        let report = review(&folder, &format!("game.sgf --json -o a.sgf{flags}"));
        serde_json::from_str::<Value>(&report).unwrap()["assumed"].clone()
    };
    assert_eq!(assumed(""), json!(["komi", "rules"]));
    assert_eq!(assumed(" --komi 3 --rules aga"), json!([]));
    assert!(!read(&folder, "a.sgf").contains("Assumed"));
}

#[test]
fn handicap_stones_and_a_forks_setup_are_not_judged() {
    for (record, handicap, first) in [
        ("(;SZ[5]HA[3];B[bb];W[];B[dd];W[];B[bd];W[aa];B[])", 3, 6),
        ("(;SZ[5];B[bb];B[dd];B[bd];W[aa];B[])", 3, 4),
        ("(;SZ[5];B[bb][dd]AW[bd];W[aa];B[])", 0, 1),
    ] {
        let folder = folder_with(record);
        let report: Value = serde_json::from_str(&review(&folder, "game.sgf --json")).unwrap();
        let moves = report["moves"].as_array().unwrap();
        assert_eq!([&report["handicap"], &moves[0]["number"]], [handicap, first], "{record}");
        assert_eq!(moves.iter().map(|it| &it["move"]).collect::<Vec<_>>(), ["A5", "pass"]);
        let text = review(&folder, "game.sgf --chart a.svg --html a.html");
        assert!(text.contains(&format!("move  {} ", first - 1)), "{text}");
    }
}

#[test]
fn every_game_of_a_collection_is_reviewed_past_a_bad_one() {
    let folder = folder_with("(;SZ[5];B[cc])(;SZ[5]C[bad];B[aa];W[aa])(;SZ[7];B[bb])");
    let output = command(&folder, "game.sgf --json -o a.sgf --chart a.svg").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && errors.contains("game.sgf, game 2"), "{errors}");
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let games: Vec<_> = lines.flatten().map(|it| json!([it["game"], it["size"]])).collect();
    assert_eq!(games, [json!([1, 5]), json!([3, 7]), json!([null, null])]);
    let notes = read(&folder, "a.sgf");
    assert!(notes.matches("SBKV[").count() == 2 && notes.contains("C[bad]"), "{notes}");
    assert!(
        read(&folder, "a.svg").contains("5×5") && read(&folder, "a.game-3.svg").contains("7×7")
    );
}

#[test]
fn a_players_drills_and_diagrams_come_from_a_folder_and_replace_only_their_own() {
    let folder = folder_with("(;SZ[5]KM[0.5]PB[Ann]PW[<bo>];B[aa];W[ee];B[];W[cc])");
    fs::write(folder.path().join("b.sgf"), "(;SZ[5]KM[0.5]PB[cy]PW[ann];B[aa];W[])").unwrap();
    let run = |flags: &str| command(&folder, &format!(". --mistakes 1 {flags}")).output().unwrap();
    let flags = "--drills drills.sgf --diagrams print --player ann";
    // The second run finds the drills among the games.
    assert!(run(flags).status.success() && run(flags).status.success());
    let drills = read(&folder, "drills.sgf");
    assert_eq!(
        ["PL[B]", "PL[W]", "BM[1]"].map(|it| drills.matches(it).count()),
        [1, 1, 2],
        "{drills}"
    );
    assert_eq!(fs::read_dir(folder.path().join("print")).unwrap().count(), 2);
    assert!(read(&folder, "print/b.move-2.svg").contains("What goes wrong: White pass"));

    fs::write(folder.path().join("print/b.move-2.svg"), "mine").unwrap();
    for (flags, cause) in [
        (flags, "b.move-2.svg exists"),
        ("--drills b.sgf --overwrite", "would replace the input"),
        ("--drills notes/b.sgf -o notes", "the same file"),
        ("--drills new.sgf --player dan", "no game has a player called dan"),
    ] {
        let message = refusal(run(flags));
        assert!(message.contains(cause), "{flags}: {message}");
    }
    assert!(read(&folder, "drills.sgf") == drills && read(&folder, "print/b.move-2.svg") == "mine");
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    let folder = folder_with(GAME);
    for flags in
        ["--rank 5k", "--resign 0.1", "--ponder", "--level easy", "--overwrite", "--player a"]
    {
        let message = refusal(command(&folder, &format!("game.sgf {flags}")).output().unwrap());
        assert!(message.contains(flags.split(' ').next().unwrap()), "{message}");
    }
}
