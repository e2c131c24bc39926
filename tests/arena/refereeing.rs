use serde_json::json;

use super::{Folder, column, mocks};

#[test]
fn each_opening_is_played_with_both_colours() {
    let folder = Folder::new();
    folder.write("openings", "\u{feff}# two\r\nE5 C3\r\n\r\nd4\r\n");
    let report = folder.report(&mocks("A1", "", "--games 6 --parallel 3 --openings openings -o m"));
    let games = folder.games("m/results.jsonl");
    assert_eq!(column(&games, "black"), json!(["a", "b", "a", "b", "a", "b"]));
    let [first, second] = ["E5 C3 A1 pass pass", "E5 C3 pass A1 pass pass"];
    let moves = [first, second, "D4 pass A1 pass pass", "D4 A1 pass pass", first, second];
    assert_eq!(column(&games, "moves"), json!(moves));
    let results = ["W+5.5", "W+7.5", "B+74.5", "W+6.5", "W+5.5", "W+7.5"];
    assert_eq!(column(&games, "result"), json!(results));
    assert_eq!([&report["a"]["wins"], &report["b"]["wins"], &report["repeated_games"]], [4, 2, 2]);
    let sgf = folder.read("m/game-00002.sgf");
    assert!(sgf.contains(r"PB[B: mock [1\]]") && sgf.contains("RE[W+7.5]"), "{sgf}");
    assert!(sgf.contains(";W[ai]"), "{sgf}");
}

#[test]
fn an_engine_that_breaks_down_loses_and_the_match_goes_on() {
    for (moves, flags, ending, reason) in [
        ("E5 crash", "", "crash", "exit status: 3); last on stderr: out of stones"),
        ("hang", "--timeout 2", "hang", "no reply to `genmove black` within 2.0 s"),
        ("hang", "--time 0.2", "time", "ran out of time"),
        ("E5 E5", "", "illegal_move", "E5 is occupied"),
        ("T19", "", "illegal_move", "off the board"),
        ("error", "", "bad_reply", "? cannot think"),
        ("tengen", "", "bad_reply", "= tengen"),
        ("flood", "", "bad_reply", "ran past 16 MB"),
    ] {
        let folder = Folder::new();
        // A has Black and moves first, so B is never on a short clock.
        let games = if flags.is_empty() { 3 } else { 1 };
        let report = folder.report(&mocks(moves, "", &format!("--games {games} {flags} -o m")));
        assert_eq!([&report["a"]["losses"][ending], &report["b"]["wins"]], [games; 2], "{report}");
        assert!(report["forfeits"][0]["reason"].as_str().unwrap().contains(reason), "{report}");
        let result = if ending == "time" { "RE[W+T]" } else { "RE[W+F]" };
        assert!(folder.read("m/game-00001.sgf").contains(result));
    }
}

#[test]
fn refusing_a_legal_move_loses() {
    let report = Folder::new().report(&mocks("E5", "refuses=play", "--games 1"));
    assert_eq!(report["forfeits"][0]["reason"], "B: answered `? refused` to `play black E5`");
}

#[test]
fn a_clean_sweep_reports_a_lower_bound() {
    let run = Folder::new().run(&mocks("E5", "resign", "--games 20"));
    assert!(run.stdout.contains("100.0%  (95% interval 83.9% to 100.0%)"), "{}", run.stdout);
    assert!(run.stdout.contains("+inf  (95% interval +287 to +inf)"), "{}", run.stdout);
}

#[test]
fn a_draw_is_half_a_win() {
    let report = Folder::new().report(&mocks("", "", "--games 2 --komi 0"));
    assert_eq!([&report["draws"], &report["win_rate"]["value"]], [2.0, 0.5]);
}

#[test]
fn a_game_is_counted_at_the_move_limit() {
    let folder = Folder::new();
    folder.report(&mocks("A1 A2 A3", "J9", "--games 1 --max-moves 3 --komi -0.5 -o m"));
    let game = &folder.games("m/results.jsonl")[0];
    assert_eq!(
        [&game["moves"], &game["result"], &game["ending"]],
        ["A1 J9 A2", "B+1.5", "move_limit"]
    );
}

#[test]
fn dead_stones_come_off_by_agreement_or_by_play() {
    for (a, b, rules, result, is_disputed) in [
        ("dead=A1 A2", "dead=A1 A1", "simple", "W+6.5", false),
        ("dead=A1 A2", "dead=A1 A1", "chinese", "B+74.5", false),
        ("dead=A1 A2", "A1", "chinese", "W+6.5", true),
        ("dead=A1 A2 pass B1", "A1", "chinese", "B+74.5", true),
        ("dead=A1 A2 pass B1", "A1", "japanese", "B+74.5", true),
    ] {
        let folder = Folder::new();
        folder.report(&mocks(a, b, &format!("--games 1 --rules {rules} -o m")));
        let game = &folder.games("m/results.jsonl")[0];
        assert_eq!(game["result"], result, "{game}");
        assert_eq!(game["reason"].is_string(), is_disputed, "{game}");
    }
}

#[test]
fn each_engine_hears_of_the_clock_and_rules_in_words_it_knows() {
    let folder = Folder::new();
    let a = "log=a 'knows=kata-time_settings kata-set-rules time_left' E5";
    let b = "log=b 'knows=time_settings kgs-rules time_left'";
    folder.report(&mocks(a, b, "--games 1 --time 0+3x60.5 --rules new-zealand"));
    for (log, lines) in [
        (
            "a",
            [
                "kata-set-rules new-zealand",
                "kata-time_settings byoyomi 0 60.5 3",
                "time_left black 60.5 3",
            ],
        ),
        ("b", ["kgs-rules new_zealand", "time_settings 0 60 1", "time_left white 60 1"]),
    ] {
        let log = folder.read(log);
        assert!(lines.iter().all(|wanted| log.lines().any(|line| line == *wanted)), "{log}");
        assert!(log.ends_with("quit\n"), "{log}");
    }
}

#[test]
fn the_sprt_stops_a_one_sided_match_early() {
    for (a, b, accepted) in [("E5", "resign", "h1"), ("resign", "E5", "h0")] {
        let report = Folder::new().report(&mocks(a, b, "--sprt -50,50"));
        assert_eq!(report["sprt"]["accepted"], accepted);
        // Each swept pair adds ln(0.5715 / 0.4285) = 0.288 on the way to ln(19) = 2.94.
        assert_eq!(report["sprt"]["pairs"], 11);
        assert!(report["games"].as_u64().unwrap() < 10_000);
    }
}

#[test]
fn a_match_that_cannot_start_says_why_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("openings", "E5 C3\nE5 E5\n");
    for (arguments, cause) in [
        (
            "match 'sh mock.sh' ./absent -o m".to_owned(),
            "engine B cannot play: cannot start ./absent",
        ),
        ("match false 'sh mock.sh' -o m".to_owned(), "engine A cannot play: no reply"),
        (mocks("", "refuses=boardsize", "-o m"), "`? refused` to `boardsize 9`"),
        (mocks("", "", "--openings openings -o m"), "openings:2: E5 is occupied"),
        (mocks("", "", "--shard 3/2 -o m"), "K from 1 to N"),
        (mocks("", "", "--report m"), "cannot be used with"),
    ] {
        let message = folder.refusal(&arguments);
        assert!(message.contains(cause), "{message}");
        assert!(!folder.path("m").exists());
    }
}

#[test]
fn kosumi_plays_itself_to_the_end() {
    let engine = format!("'{}' --playouts 50", env!("CARGO_BIN_EXE_kosumi"));
    let flags = "--size 5 --games 2 --rules chinese --time 600+1";
    let report = Folder::new().report(&format!(r#"match "{engine}" "{engine}" {flags}"#));
    assert_eq!((&report["games"], &report["forfeits"]), (&json!(2), &json!([])));
    assert!(report["a"]["cpu_seconds_per_move"].is_number(), "{report}");
}
