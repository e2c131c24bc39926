use std::fs;
use std::path::PathBuf;

use crate::common::{Gtp, kosumi, scratch};
use crate::{QUICK, is_point};

const GAME: &str = "(;GM[1]SZ[11]KM[2.5]RU[Japanese];B[ak];W[ka];B[ff])";

/// An engine in a folder of its own.
fn start_in(test: &str, flags: &str) -> (Gtp, PathBuf) {
    let folder = scratch(test);
    (Gtp::spawn(kosumi(flags).current_dir(&folder)), folder)
}

fn stones(gtp: &mut Gtp) -> String {
    format!("{} / {}", gtp.ok("list_stones b"), gtp.ok("list_stones w"))
}

#[test]
fn loading_stops_before_the_move_and_takes_the_size_and_komi() {
    let (mut gtp, folder) = start_in("load", QUICK);
    fs::write(folder.join("a.sgf"), GAME).unwrap();
    gtp.ok("genmove b");
    for (number, to_move, expected) in [
        ("1", "black", " / "),
        ("2", "white", "A1 / "),
        ("4", "white", "F6 A1 / L11"),
        ("2147483647", "white", "F6 A1 / L11"),
        ("", "white", "F6 A1 / L11"),
    ] {
        assert_eq!(gtp.ok(&format!("loadsgf a.sgf {number}")), to_move);
        assert_eq!(stones(&mut gtp), expected);
        assert!(is_point(&gtp.ok("genmove w")));
    }
    assert!(gtp.script("gg-undo 4").ok("showboard").contains("komi 2.5"));
}

#[test]
fn the_rules_of_a_file_last_for_its_game_unless_the_user_chose_others() {
    let (mut gtp, folder) = start_in("load-rules", "");
    fs::write(folder.join("a.sgf"), GAME).unwrap();
    let mut rules_after = |commands, rules: &str| {
        let board = gtp.script(commands).ok("showboard");
        assert!(board.contains(&format!("Rules: {rules},")), "{commands}: {board}");
    };
    rules_after("loadsgf a.sgf", "japanese");
    rules_after("clear_board", "chinese");
    rules_after("kgs-rules aga;loadsgf a.sgf", "aga");
    let mut flagged = Gtp::spawn(kosumi("--rules simple").current_dir(&folder));
    assert!(flagged.script("loadsgf a.sgf").ok("showboard").contains("Rules: simple,"));
}

#[test]
fn the_player_that_a_file_names_is_the_side_to_move() {
    let (mut gtp, folder) = start_in("load-player", QUICK);
    fs::write(folder.join("a.sgf"), "(;SZ[9];B[aa];PL[B])").unwrap();
    assert_eq!(gtp.ok("loadsgf a.sgf"), "black");
    assert!(gtp.script("lz-genmove_analyze").ok("showboard").contains("Last move: black"));
    assert_eq!(gtp.ok("list_stones w"), "");
}

#[test]
fn files_load_as_real_programs_save_them() {
    let (mut gtp, folder) = start_in("load-quirks", "");
    let files: [(&[u8], &str); 8] = [
        (b"(;SZ[19]KM[325]AP[x:2]AP[foxwq];B[aa];W[ba])", "6.5"),
        (b"(;SZ[19]KM[550];B[aa];W[ba])", "5.5"),
        (b"(;KM[]B[aa];W[ba])", "1"),
        (b"(\nKM[0,5]\n;B[aa];W[ba])", "0.5"),
        (b"(;PW[name[2d]];B[aa];W[ba])", "1"),
        // In Shift JIS the last byte of this comment is a backslash.
        (b"(;PB[\x8d\x95\x90\xce];B[aa]C[\x89\xc2\x94\x5c];W[ba])", "1"),
        (b"\xef\xbb\xbfSaved today\n(;AddBlack[aa:aa](;W[ba];B[tt])(;W[cc]))(;B[dd])", "1"),
        (b"(;AB[aa]AW[ba]KM[-3])", "-3"),
    ];
    for (bytes, komi) in files {
        fs::write(folder.join("a.sgf"), bytes).unwrap();
        let record = gtp.script("boardsize 9;komi 1;loadsgf a.sgf").ok("printsgf");
        assert_eq!(stones(&mut gtp), "A19 / B19", "{}", bytes.escape_ascii());
        assert!(record.contains(&format!("KM[{komi}]")), "{record}");
    }
}

#[test]
fn a_bad_file_names_its_fault_and_leaves_the_game() {
    let (mut gtp, folder) = start_in("load-bad", "");
    let before = gtp.script("play b E5").ok("printsgf");
    for (text, cause) in [
        ("(;SZ[13]KM[1];B[aa];W[b", "cut off"),
        ("(;GM[3];B[aa])", "another game"),
        ("(;SZ[13];B[aa];W[aa])", "A13 is occupied"),
        ("(;SZ[25])", "SZ[25]"),
        ("", "not SGF"),
    ] {
        fs::write(folder.join("a.sgf"), text).unwrap();
        let reason = gtp.refusal("loadsgf a.sgf");
        assert!(reason.starts_with("cannot load file: ") && reason.contains(cause), "{reason}");
    }
    fs::write(folder.join("a.sgf"), GAME).unwrap();
    for path in ["missing.sgf", "."] {
        assert!(gtp.refusal(&format!("loadsgf {path}")).starts_with("cannot load file: "));
    }
    for args in ["", "\"\"", "a.sgf -1", "a.sgf two", "a.sgf 2147483648", "\"a.sgf\" x"] {
        assert!(gtp.refusal(&format!("loadsgf {args}")).starts_with("syntax error"), "{args}");
    }
    assert_eq!(gtp.ok("printsgf"), before);
}

#[cfg(unix)]
#[test]
fn paths_may_hold_spaces_and_quotes() {
    let (mut gtp, folder) = start_in("paths", "");
    for (written, name) in [
        ("my  game.sgf", "my  game.sgf"),
        ("\"round 2\"", "round 2"),
        ("round 3", "round 3"),
        ("'it is.sgf'", "it is.sgf"),
        ("it's \"ours\".sgf", "it's \"ours\".sgf"),
        ("\"Sunday\" game.sgf", "\"Sunday\" game.sgf"),
        ("\"a \"b\" c\"", "a \"b\" c"),
        ("棋譜.sgf", "棋譜.sgf"),
    ] {
        gtp.script(&format!("clear_board;play b A1;play w B2;printsgf {written};clear_board"));
        assert!(folder.join(name).is_file(), "{written}");
        assert_eq!(gtp.ok(&format!("loadsgf {written}")), "black", "{written}");
        assert_eq!(gtp.ok(&format!("loadsgf {written} 2")), "white", "{written}");
    }
}

#[test]
fn a_save_that_fails_says_so_and_writes_nothing() {
    let (mut gtp, folder) = start_in("save-bad", "");
    assert!(gtp.refusal("printsgf missing/a.sgf").starts_with("cannot save file: "));
    assert_eq!(gtp.refusal("printsgf ."), "cannot save file: it is a folder");
    assert!(gtp.refusal("printsgf \"game #1.sgf\"").contains("closing quote"));
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn a_saved_game_loads_as_it_was_and_has_a_result_once_it_is_over() {
    let (mut gtp, _) = start_in("save", "");
    gtp.script("boardsize 7;komi -2;fixed_handicap 2;play w D4;play b pass");
    assert!(!gtp.ok("printsgf").contains("RE["));
    let board = gtp.script("play w pass").ok("showboard");
    assert!(gtp.ok("printsgf -").contains("RE[B+3]"));
    gtp.script("printsgf a.sgf;boardsize 9;komi 0;loadsgf a.sgf");
    assert_eq!(gtp.ok("showboard"), board);
}

#[cfg(unix)]
#[test]
fn a_save_with_no_room_leaves_the_old_file_whole() {
    use std::process::{Command, Stdio};

    let folder = scratch("save-full");
    fs::write(folder.join("a.sgf"), GAME).unwrap();
    // A limit on file size fails a write as a full disk does.
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\"", env!("CARGO_BIN_EXE_kosumi")]);
    let mut gtp =
        Gtp::spawn(limited.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()));
    assert!(gtp.refusal("printsgf a.sgf").starts_with("cannot save file: "));
    assert_eq!(fs::read_to_string(folder.join("a.sgf")).unwrap(), GAME);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn rules_that_are_not_known_are_warned_of_unless_others_were_chosen() {
    let folder = crate::common::scratch("unknown-rules");
    std::fs::write(folder.join("g.sgf"), "(;SZ[9]KM[7]RU[club\u{1b}[2J])").unwrap();
    let log = |flags| {
        crate::common::run(crate::common::kosumi(flags).current_dir(&folder), "loadsgf g.sgf\n")
            .stderr
    };
    assert!(
        String::from_utf8(log("")).unwrap().contains("RU[club [2J] are not known, so simple rules")
    );
    assert_eq!(log("--rules aga"), b"");
}

#[test]
fn a_loaded_record_is_saved_whole_with_the_new_moves() {
    let (mut gtp, folder) = start_in("save-whole", "");
    let notes =
        "(;SZ[9]KM[7]RU[AGA]PB[Ann]RE[B+3]C[my notes];B[ee](;W[];B[])(;W[gg]))(;SZ[5]C[next])";
    fs::write(folder.join("n.sgf"), notes).unwrap();
    assert!(gtp.script("loadsgf n.sgf").ok("printsgf").contains("RE[B+3]"));
    let board = gtp.script("gg-undo 2;play w G3;play b C3;komi 2;printsgf n.sgf").ok("showboard");
    let saved = fs::read_to_string(folder.join("n.sgf")).unwrap();
    for kept in ["Ann", "my notes", "W[]", "W[gg]", "B[cg]", "Result: B+3", "next", "KM[2]"] {
        assert_eq!(saved.matches(kept).count(), 1, "{kept} in {saved}");
    }
    assert!(!gtp.script("clear_board").ok("printsgf").contains("Ann"));
    assert_eq!(gtp.script("loadsgf n.sgf").ok("showboard"), board);
}

#[test]
fn moves_and_prisoners_from_before_a_setup_are_saved() {
    let (mut gtp, _) = start_in("save-setup", "");
    gtp.script(
        "play b A2;play w A1;play b B1;gogui-setup w E5;play w C3;printsgf a.sgf;loadsgf a.sgf",
    );
    assert_eq!((gtp.ok("captures b"), stones(&mut gtp)), ("1".into(), "A2 B1 / E5 C3".into()));
}

#[test]
fn a_servers_own_format_loads_and_is_not_saved_over() {
    let (mut gtp, folder) = start_in("save-ugf", "");
    let ugf = "[Header]\r\nSize=19\r\nHdcp=0,6.50\r\nCoordinateType=IGS\r\nPlayerB=Ann,5k\r\n[Data]\r\nPD,B1,1,0\r\n";
    fs::write(folder.join("a.ugi"), ugf).unwrap();
    assert!(gtp.script("loadsgf a.ugi").ok("printsgf").contains("PB[Ann]"));
    assert_eq!(stones(&mut gtp), "Q4 / ");
    assert!(gtp.refusal("printsgf ./a.ugi").contains("another format"));
    assert_eq!(fs::read_to_string(folder.join("a.ugi")).unwrap(), ugf);
}

#[test]
fn the_default_rules_follow_the_size_and_assumed_terms_are_named() {
    let (mut gtp, folder) = start_in("default-rules", "");
    fs::write(folder.join("handicap.sgf"), "(;SZ[13]HA[2];B[dj];B[jd])").unwrap();
    fs::write(folder.join("even.sgf"), "(;SZ[9];B[ee])").unwrap();
    let mut as_katago = Gtp::spawn(kosumi("gtp").current_dir(&folder));
    for (commands, plain, like_katago) in [
        ("clear_board", "simple, komi 6.5", "chinese, komi 7.5"),
        ("boardsize 10", "chinese, komi 6.5", "chinese, komi 7.5"),
        ("boardsize 9", "simple, komi 6.5", "chinese, komi 7.5"),
        ("loadsgf handicap.sgf", "assumed: chinese rules and komi 0.5", "chinese, komi 0.5"),
        ("loadsgf even.sgf", "simple, komi 6.5", "assumed: chinese rules and komi 7.5"),
        ("kata-set-rules simple;boardsize 19", "Rules: simple", "Rules: simple"),
    ] {
        for (engine, expected) in [(&mut gtp, plain), (&mut as_katago, like_katago)] {
            let board = engine.script(commands).ok("showboard");
            assert!(board.contains(expected), "{commands}: {board}");
        }
    }
}
