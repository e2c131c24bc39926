//! `kosumi gtp` in KataGo's place, where the test against KataGo cannot see.

use std::fs;

use crate::common::{Gtp, kosumi, run, scratch};
use crate::{ONE_DEAD_STONE, is_point, report_and_move, values};

const OPENING: &str = "boardsize 9;play b G7;play w C3;play b G3";

#[test]
fn lizzieyzy_next_checks_the_version_runs_a_benchmark_and_starts_an_analysis() {
    let folder = scratch("lizzieyzy-next");
    fs::write(folder.join("gtp.cfg"), "rules = tromp-taylor\nnumSearchThreads = 1\n").unwrap();
    let printed = |arguments: &str| {
        let output = run(kosumi(arguments).current_dir(&folder), "");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(printed("version").contains("KataGo v1.17."));
    let report = printed(
        "benchmark -config gtp.cfg -s -n 2 -v 8 -time 5 -boardsize 9 -override-config logToStderr=false",
    );
    assert!(report.contains("numSearchThreads =  1: 2 / 2 positions, visits/s = "), "{report}");
    let advice: Vec<_> = report.lines().filter(|line| line.ends_with(" (recommended)")).collect();
    assert!(advice.len() == 1 && advice[0].starts_with("numSearchThreads = "), "{report}");

    let mut gtp = Gtp::spawn(kosumi("gtp -config gtp.cfg").current_dir(&folder));
    assert!(gtp.ok("name").starts_with("KataGo") && gtp.ok("version").starts_with("1.17."));
    let commands = gtp.ok("list_commands");
    for needed in ["stop", "set_position", "kata-analyze", "kata-set-rules", "kata-set-param"] {
        assert!(commands.lines().any(|it| it == needed), "{needed}");
    }
    gtp.script(
        "komi 7.5;rectangular_boardsize 9 13;kata-set-param numSearchThreads 16;\
         kata-set-param analysisWideRootNoise 0.04;kata-set-param playoutDoublingAdvantage 0;\
         kata-get-param playoutDoublingAdvantage;kata-get-rules;set_position B C3 W G11",
    );
    gtp.send("kata-analyze b 1 ownership true pvVisits true movesOwnership true");
    assert_eq!(gtp.line(), "=");
    let report = gtp.line();
    let (moves, _) = report.split_once(" ownership ").unwrap();
    for info in moves.split("info ").skip(1) {
        let (_, owners) = info.split_once(" movesOwnership ").unwrap();
        assert_eq!(owners.split_whitespace().count(), 9 * 13);
    }
    gtp.ask("stop");
    assert_eq!(gtp.reply(), "= ");
}

#[test]
fn what_comes_later_in_a_config_wins_and_a_bad_one_is_refused_with_its_line() {
    let folder = scratch("katago-config");
    fs::create_dir(folder.join("in")).unwrap();
    for (name, text) in [
        ("in/main.cfg", "maxVisits = 3\n@include = \"my #1.cfg\" # mine\nkoRule = SIMPLE"),
        ("in/my #1.cfg", "rules = aga\nmaxVisits = 5\nanalysisWideRootNoise = 1"),
        ("loop.cfg", "\n@include in/../loop.cfg"),
        ("lost.cfg", "@include nowhere.cfg"),
        ("bad.cfg", "maxVisits 5"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let start = |flags: &str| {
        let mut command = kosumi(&format!("gtp -config {flags}"));
        command.current_dir(&folder);
        command
    };
    let mut gtp = Gtp::spawn(&mut start("in/main.cfg"));
    let rules = gtp.ok("kata-get-rules");
    assert!(rules.contains("SIMPLE") && rules.contains("N-1"), "{rules}");
    assert_eq!(gtp.ok("kata-get-param maxVisits"), "5");
    let changes = "in/main.cfg -override-config rules=nz,wideRootNoise=0.5 --playouts 9";
    let mut gtp = Gtp::spawn(&mut start(changes));
    assert!(gtp.ok("kata-get-rules").contains("SITUATIONAL"));
    assert_eq!(gtp.ok("kata-get-param analysisWideRootNoise"), "0.5");
    assert_eq!(gtp.ok("kata-get-param maxVisits"), "9");
    for (file, cause) in [
        ("loop.cfg", "line 2: in/../loop.cfg includes itself"),
        ("lost.cfg", "line 1: nowhere.cfg"),
        ("bad.cfg", "line 1: expected KEY = VALUE"),
    ] {
        let refused = run(&mut start(file), "");
        let message = String::from_utf8(refused.stderr).unwrap();
        assert!(refused.status.code() == Some(2) && message.contains(cause), "{message}");
    }
}

#[test]
fn the_lesser_limit_holds_and_only_visits_count_the_kept_tree() {
    let mut gtp = Gtp::start("gtp --seed 1 -override-config maxPlayouts=30,maxVisits=50");
    gtp.script(OPENING);
    let visits = [(); 2].map(|()| {
        let (report, _) = report_and_move(&mut gtp, "kata-search_analyze w rootInfo true");
        values(&report, "visits").last().unwrap().to_string()
    });
    assert_eq!(visits, ["30", "50"]);
    let all = gtp.ok("kata-get-params");
    assert_eq!(gtp.script(&format!("kata-set-params {all}")).ok("kata-get-params"), all);
}

#[test]
fn it_lists_mirror_images_and_makes_up_minmoves() {
    let mut gtp = Gtp::start("gtp --seed 1 -override-config maxVisits=2");
    let (report, _) = report_and_move(&mut gtp, "kata-search_analyze b minmoves 30");
    let mut moves = values(&report, "move");
    assert!(
        values(&report, "isSymmetryOf").len() >= 3 && report.contains(" visits 0 "),
        "{report}"
    );
    moves.sort_unstable();
    moves.dedup();
    assert_eq!(moves.len(), 30);
}

#[test]
fn a_short_search_lists_every_plausible_move() {
    let mut gtp = Gtp::start("gtp --seed 1 -override-config maxVisits=60");
    gtp.script("play b Q16;play w D4;play b Q3;play w D17;play b R5");
    let (report, _) = report_and_move(&mut gtp, "kata-search_analyze w");
    assert!(values(&report, "move").len() >= 6 && !report.contains(" visits 0 "), "{report}");
}

#[test]
fn a_cancellable_search_ends_at_any_line() {
    let mut gtp = Gtp::start("gtp --memory 16 -override-config maxVisits=1000000000");
    gtp.script(OPENING)
        .send("kata-search_cancellable w\n\nkata-search_analyze_cancellable w\nname");
    assert_eq!(gtp.reply(), "= cancelled");
    assert!(gtp.reply().ends_with("\nplay cancelled"));
    assert_eq!(gtp.reply(), "= kosumi");
    assert!(is_point(&gtp.script("kata-set-param maxVisits 5").ok("kata-search_cancellable w")));
}

#[test]
fn it_plays_on_after_one_pass_and_judges_dead_stones_until_the_game_is_over() {
    let mut gtp = Gtp::start("gtp --seed 1 -override-config maxVisits=40,rules=tromp-taylor");
    assert!(is_point(&gtp.script("boardsize 9;play b G7;play w C3;play b pass").ok("genmove w")));
    assert_eq!(gtp.set_up(ONE_DEAD_STONE).ok("final_status_list dead"), "B4");
    assert_eq!(gtp.script("play b pass;play w pass").ok("final_status_list dead"), "");
}

#[test]
fn a_profile_plays_at_its_rank_until_it_is_taken_back() {
    let mut gtp =
        Gtp::start("gtp --seed 1 -override-config maxVisits=5,humanSLProfile=rank_15k_4k");
    gtp.script(OPENING);
    for (color, rank) in [("w", "4k"), ("b", "15k")] {
        assert_eq!(gtp.script(&format!("genmove {color}")).ok("kosumi-rank"), rank);
    }
    assert!(gtp.ok("kata-raw-human-nn 0").contains("\nwhiteScore "));
    assert_eq!(gtp.script("kata-set-param humanSLProfile;genmove w").ok("kosumi-rank"), "none");
    assert_eq!(gtp.refusal("kata-raw-human-nn 0"), "humanSLProfile is not set");
}
