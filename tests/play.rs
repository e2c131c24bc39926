//! `kosumi play` with piped input, through the real binary.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const FRIEND: &str = "--opponent friend";
const ANNOTATED: &str = "(;GM[1]FF[4]SZ[9]KM[6.5]PB[Teacher]GC[a lesson]RE[W+T];B[ee]C[centre]\
                         (;W[cc]C[main line];B[gg]TR[cc])(;W[gc]C[side line]))";

/// A folder that is both the working folder and the home of the games played in it.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    fn start(&self, flags: &str) -> Child {
        Command::new(env!("CARGO_BIN_EXE_kosumi"))
            .args(["play", "--playouts", "200", "--seed", "1"])
            .args(flags.split_whitespace())
            .current_dir(self.0.path())
            .envs(["HOME", "XDG_STATE_HOME", "APPDATA"].map(|name| (name, self.0.path())))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn play(&self, flags: &str, input: impl AsRef<[u8]>) -> String {
        let mut child = self.start(flags);
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

fn read_until(child: &mut Child, words: &str) {
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(words)), "never said {words:?}");
}

#[track_caller]
fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in\n{text}");
}

#[test]
fn the_board_and_the_count_follow_each_move() {
    let said = Home::new().play("--opponent friend --size 3 --komi -2", "A2\r\n\n a1 \nb1");
    assert_has(
        &said,
        "Black played B1 and captured 1 stone.\n\n   A B C\n 3 . . .\n 2 X . .\n 1 .(X).\n\
         White to play. Count B 9, W 0 - 2 komi: B+11. Captures B 1, W 0.\n",
    );
    assert!(!said.contains('\x1b'));
}

#[test]
fn an_empty_board_goes_to_white_by_the_komi() {
    let home = Home::new();
    assert_has(&home.play(FRIEND, "pass\npass\n"), "White wins by 6.5 points.");
    assert_has(&home.play("--opponent friend --komi 0", "p\np\n"), "The game is a draw.");
}

#[test]
fn the_computer_plays_a_game_to_its_end() {
    let said = Home::new().play("--size 5 --level easy --color white", "pass\n".repeat(80));
    assert_has(&said, "Black played");
    assert_has(&said, "Black wins by");
}

#[test]
fn a_handicap_gives_white_the_first_move_and_lowers_the_komi() {
    let said = Home::new().play("--opponent friend --handicap 2", "");
    assert_has(&said, " 7 . . . . . . X . .\n");
    assert_has(&said, "White to play. Count B 81, W 0 + 0.5 komi");
}

#[test]
fn bad_lines_are_refused_with_a_reason_and_change_nothing() {
    let mut input = b"Z9\nK5\nI3\nundo 2\nnew 20\n\xff\xfe\n\x1b[2J\n".to_vec();
    input.extend(b"E5 ".repeat(1 << 20));
    input.extend(b"\nE5\n");
    let said = Home::new().play(FRIEND, input);
    for reason in ["neither a point", "off the board", "no column I", "Nothing may follow"] {
        assert_has(&said, reason);
    }
    for reason in ["from 2 to 19", "not UTF-8", "at most 4096 bytes", "Black played E5."] {
        assert_has(&said, reason);
    }
    assert_eq!(said.matches("Count").count(), 2);
    assert!(!said.contains('\x1b'));
}

#[test]
fn bad_flags_and_files_are_refused_with_a_reason() {
    let home = Home::new();
    fs::write(home.file("twice.sgf"), "(;SZ[9];B[ee];W[ee])").unwrap();
    for (flags, reason) in [
        ("--size 20", "from 2 to 19"),
        ("--size 8 --handicap 5", "at most 4"),
        ("--komi nan", "expected a number"),
        ("missing.sgf", "missing.sgf"),
        ("twice.sgf", "E5"),
        ("twice.sgf --size 9", "cannot be used with"),
    ] {
        let output = home.start(flags).wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{flags}");
        assert_has(&String::from_utf8_lossy(&output.stderr), reason);
    }
}

#[test]
fn a_closed_pipe_ends_the_game_quietly() {
    let home = Home::new();
    let mut child = home.start(FRIEND);
    read_until(&mut child, "Black to play");
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"E5\nhelp\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_killed_game_is_offered_again_but_not_while_it_runs_or_once_it_is_over() {
    let home = Home::new();
    let mut child = home.start("--opponent friend --size 13 --rules japanese");
    child.stdin.as_mut().unwrap().write_all(b"K10\nD4\n").unwrap();
    read_until(&mut child, "White played D4");
    assert_has(&home.play(FRIEND, "resume\nE5\nresign\n"), "no unfinished game");
    child.kill().unwrap();
    child.wait().unwrap();

    let said = home.play("", "resume\nundo\nresign\nsave end\n");
    assert_has(&said, "An unfinished game is kept, at move 2.");
    assert_has(&said, "Took back D4.");
    for property in ["SZ[13]", "RU[Japanese]", "RE[B+R]", "B[jd]"] {
        assert_has(&home.read("end.sgf"), property);
    }
    assert!(!home.read("end.sgf").contains("W[dj]"));
    assert!(!home.play("", "").contains("unfinished"));
}

#[test]
fn a_saved_game_resumes_with_its_players_and_terms() {
    let home = Home::new();
    home.play("--level medium --color white --handicap 3 --komi 2.5", "J1\nsave\n");
    let said = home.play("game.sgf", "undo\n");
    assert_has(&said, "You play White against Medium.");
    assert_has(&said, "Took back J1 and ");
    assert_has(&said, "Your turn. Count B 81, W 0 + 2.5 komi");
}

#[test]
fn only_the_games_own_unchanged_file_is_replaced_unasked() {
    let home = Home::new();
    fs::write(home.file("game.sgf"), "precious").unwrap();
    let said = home.play(FRIEND, "E5\nsave game.sgf\nsave\nC3\nsave\nsave no/such.sgf\n");
    assert_has(&said, "Not saved: game.sgf already exists.");
    assert_has(&said, "Not saved: no/such.sgf");
    assert_eq!(home.read("game.sgf"), "precious");
    assert_has(&home.read("game-2.sgf"), "W[cg]");

    let mut child = home.start("game-2.sgf");
    read_until(&mut child, "Black to play");
    fs::write(home.file("game-2.sgf"), "edited elsewhere").unwrap();
    child.stdin.take().unwrap().write_all(b"G7\nsave\noverwrite game.sgf\n").unwrap();
    child.wait_with_output().unwrap();
    assert_eq!(home.read("game-2.sgf"), "edited elsewhere");
    assert_has(&home.read("game.sgf"), "B[gc]");
}

#[test]
fn comments_and_variations_survive_undo_saving_and_a_restart() {
    for (input, row) in [
        ("A1\nsave\n", " 1(O). ."),
        ("undo\nundo\nA1\nsave\n", " 1(O). ."),
        ("undo\nsave\n", " 7 . .(O)"),
        ("undo\nundo\nH7\nsave\n", " 7 . . . . . . .(O)"),
        ("undo\nundo\nundo\nsave\n", " 5 . . . . . . . . .\n"),
        ("undo\nA1\n", " 1(X). ."),
    ] {
        let home = Home::new();
        fs::write(home.file("lesson.sgf"), ANNOTATED).unwrap();
        home.play("lesson.sgf --opponent friend", input);
        if !input.contains("save") {
            assert_eq!(home.read("lesson.sgf"), ANNOTATED);
            home.play("", "resume\noverwrite lesson.sgf\n");
        }
        let saved = home.read("lesson.sgf");
        for kept in
            ["Teacher", "a lesson", "W+T", "centre", "main line", "side line", "TR[cc]", "SZ"]
        {
            assert_eq!(saved.matches(kept).count(), 1, "{kept} after {input:?} in {saved}");
        }
        assert_has(&home.play("lesson.sgf --opponent friend", ""), row);
    }
}

#[test]
fn undoing_a_move_that_stands_in_the_root_loses_nothing() {
    let home = Home::new();
    fs::write(home.file("odd.sgf"), "(;SZ[9]B[ee]C[first];W[cc]C[second])").unwrap();
    home.play("odd.sgf --opponent friend", "undo\nundo\nA1\nsave\n");
    assert_has(&home.read("odd.sgf"), "C[second]");
    assert_has(&home.play("odd.sgf", ""), " 1(X). .");
}

#[test]
fn the_automatic_rank_follows_results_from_one_run_to_the_next() {
    let home = Home::new();
    let lost = home.play("--rank auto --size 5", "A1\nA5\nE1\nE5\nresign\nundo\nresign\nnew\n");
    assert_has(&lost, "against 18k (auto).");
    assert_has(&lost, "Next game: down to 19k.");
    assert_has(&lost, "against 19k (auto).");
    // A game that had hardly begun does not count.
    assert!(!home.play("--rank AUTO", "resign\n").contains("Next game"));
    assert_has(&home.play("", "auto\n"), "against 19k (auto).");
    assert_eq!(home.read("kosumi/results.json").matches("\"won\": false").count(), 1);
}

#[test]
fn a_rank_and_changed_rules_are_kept_with_the_game() {
    let home = Home::new();
    let first = home.play("", "12 kyu\nE5\nrules japanese\nrules ing's\n30k\nsave a\n");
    assert_has(&first, "The game is now 9×9, japanese rules.");
    assert_has(&first, "Type rules and then simple");
    assert_has(&first, "from 25k to");
    assert_has(&home.play("a.sgf", ""), "japanese rules. You play Black against 12k.");
    assert_has(&home.play("", "resume\n"), "Resumed. You play Black against 12k.");
}

#[test]
fn a_review_steps_through_the_mistakes_and_changes_nothing() {
    let home = Home::new();
    let text = home.play(FRIEND, "review\nE5\nA1\nJ1\nC3\nreview\nnext\nback\ndone\nG7\nsave a\n");
    assert_has(&text, "There is no move to review.");
    assert_eq!(text.matches("at move 2: White's A1 lost").count(), 2, "{text}");
    assert_has(&text, " ?");
    assert_has(&home.read("a.sgf"), ";B[ee]\n;W[ai]\n;B[ii]\n;W[cg]\n;B[gc])");
}

#[test]
fn the_rules_follow_the_size_until_some_are_chosen() {
    let home = Home::new();
    assert_has(&home.play("--size 13", ""), "13×13, chinese rules");
    home.play(FRIEND, "new 13\nsave a\nnew 9\nsave b\nrules simple\nnew 19\nsave c\n");
    let is_simple = ["a.sgf", "b.sgf", "c.sgf"].map(|name| home.read(name).contains("[simple]"));
    assert_eq!(is_simple, [false, true, true]);
}

#[test]
fn assumed_terms_are_named_and_saved_but_a_game_stored_without_any_keeps_its_own() {
    let home = Home::new();
    let sgf = "(;SZ[13]PB[Ann]HA[2]AB[dj][jd];W[jj])";
    fs::write(home.file("a.sgf"), sgf).unwrap();
    let said = home.play("a.sgf --opponent friend", "A1\nresign\nsave\n");
    assert_has(&said, "assumed: chinese rules and komi 0.5.");
    assert_has(&home.read("a.sgf"), "KM[0.5]");

    let stored =
        format!(r#"{{"format":1,"person":null,"level":"hard","file":null,"sgf":"{sgf}"}}"#);
    fs::write(home.file("kosumi/unfinished/0.json"), stored).unwrap();
    home.play(FRIEND, "resume\nsave b\n");
    for property in ["KM[6.5]", "KOSUMIRU[simple]", "PB[Ann]"] {
        assert_has(&home.read("b.sgf"), property);
    }
}

#[test]
fn only_an_even_game_moves_the_automatic_rank() {
    let home = Home::new();
    for terms in ["--handicap 2", "--komi -20"] {
        let said =
            home.play(&format!("--rank auto --size 7 {terms}"), "A1\nA7\nG1\nG7\nA4\nD1\nresign\n");
        assert_has(&said, "Next game: 18k again. Only even games count.");
    }
    assert!(!home.file("kosumi/results.json").exists());
}
