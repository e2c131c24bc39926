//! KataGo's networks, flags and commands.

use std::fs;
use std::path::PathBuf;

use crate::common::tiny_network::{self, KINDS};
use crate::common::{Gtp, kosumi, run, scratch};
use crate::{ONE_DEAD_STONE, QUICK, is_point, report_and_move, values};

fn folder_with_a_network(name: &str) -> PathBuf {
    let folder = scratch(name);
    fs::write(folder.join("tiny.bin"), tiny_network::file(&KINDS[3])).unwrap();
    folder
}

/// The `count` numbers after `key`.
fn figures(reply: &str, key: &str, count: usize) -> Vec<f64> {
    let words = reply.split_whitespace().skip_while(|word| *word != key).skip(1);
    words.take(count).map(|word| word.parse().unwrap()).collect()
}

#[test]
fn a_katago_network_plays_analyses_and_judges_on_every_size_and_under_every_rule_set() {
    let folder = folder_with_a_network("katago-plays");
    let mut gtp = Gtp::spawn(
        kosumi("--network tiny.bin --playouts 40 --threads 2 --resign 0").current_dir(folder),
    );
    let rule_sets = ["simple", "chinese", "japanese", "tromp-taylor", "aga", "new-zealand"];
    for (side, rules) in (2..=19).zip(rule_sets.iter().cycle()) {
        gtp.script(&format!(
            "boardsize {side};kata-set-rules {rules};time_settings 600 0 0;genmove b"
        ));
        let (report, mv) = report_and_move(&mut gtp, "kata-genmove_analyze w ownership true");
        assert!(is_point(&mv) || mv == "pass");
        assert_eq!(figures(&report, "ownership", usize::MAX).len(), side * side);
    }
    // Whatever this network says, the stone is within walls that are proven to live.
    gtp.script("kata-set-rules chinese")
        .set_up("5 . X . X . 4 X X X X X 3 X . O . X 2 X X X X X 1 . X . X .");
    assert_eq!(gtp.ok("final_status_list dead"), "C3");
}

#[test]
fn the_raw_answer_is_whites_and_turns_with_katagos_symmetries() {
    let mut gtp = Gtp::start("");
    gtp.set_up(ONE_DEAD_STONE).script("komi 30;play b A5");
    let raw = gtp.ok("kata-raw-nn 0");
    assert!(
        figures(&raw, "whiteWin", 1)[0] > 0.9 && figures(&raw, "whiteLead", 1)[0] > 15.0,
        "{raw}"
    );
    let (policy, owners) = (figures(&raw, "policy", 49), figures(&raw, "whiteOwnership", 49));
    assert!(policy[1].is_nan() && owners[1] < -0.8 && owners[6] > 0.8, "{raw}");
    let total: f64 =
        policy.iter().chain(&figures(&raw, "policyPass", 1)).filter(|it| !it.is_nan()).sum();
    assert!((total - 1.0).abs() < 1e-3);
    assert!(
        gtp.ok("kata-raw-nn all").starts_with(&raw)
            && gtp.refusal("kata-raw-nn 8").starts_with("syntax")
    );

    // Where each of KataGo's symmetries takes C6.
    let mut lead = |point: &str, symmetry: usize| {
        gtp.script(&format!("clear_board;play b {point}"));
        figures(&gtp.ok(&format!("kata-raw-nn {symmetry}")), "whiteLead", 1)
    };
    for (symmetry, image) in
        ["C6", "C2", "E6", "E2", "B5", "F5", "B3", "F3"].into_iter().enumerate()
    {
        assert_eq!(lead("C6", symmetry), lead(image, 0), "symmetry {symmetry}");
    }
}

#[test]
fn a_search_names_a_move_and_does_not_play_it() {
    let mut gtp = Gtp::start(QUICK);
    assert!(is_point(&gtp.ok("kata-search b")));
    assert!(is_point(&report_and_move(&mut gtp, "kata-search_analyze b").1));
    assert_eq!(gtp.ok("list_stones b"), "");
}

#[test]
fn lizzieyzy_can_name_it_set_its_parameters_and_stop_it() {
    let mut gtp = Gtp::start("--name KataGo-kosumi --seed 1");
    assert_eq!(gtp.ok("name"), "KataGo-kosumi");
    assert_eq!(gtp.ok("kata-get-param playoutDoublingAdvantage"), "0.0");
    gtp.script(
        "kata-set-param analysisWideRootNoise 0.04;kata-set-param playoutDoublingAdvantage 1.5",
    );
    assert_eq!(gtp.ok("kata-get-param analysisWideRootNoise"), "0.04");
    for name in gtp.ok("kata-list-params").split(' ') {
        let value = gtp.ok(&format!("kata-get-param {name}"));
        assert_eq!(
            gtp.script(&format!("kata-set-param {name} {value}"))
                .ok(&format!("kata-get-param {name}")),
            value
        );
    }
    gtp.refusal("kata-set-param maxVisits -1");
    gtp.refusal("kata-get-param cpuctExploration");
    gtp.script("kata-set-param maxVisits 77;clear_cache");
    let (report, _) = report_and_move(&mut gtp, "kata-search_analyze b rootInfo true");
    assert_eq!(values(&report, "visits").last(), Some(&"77"));

    gtp.send("kata-analyze 1 ownership true");
    assert!((0..2).any(|_| gtp.line().contains("scoreMean")));
    gtp.send("stop");
    gtp.reply();
    assert_eq!(gtp.reply(), "= ");
    assert_eq!(run(kosumi("").args(["--name", "a\n\n= b"]), "name\n").status.code(), Some(2));
}

#[test]
fn a_client_can_start_it_as_it_starts_katago() {
    let folder = folder_with_a_network("katago-starts");
    fs::write(
        folder.join("gtp.cfg"),
        "rules = japanese\nkoRule = POSITIONAL\nmaxVisits = 500\nlogDir = logs\n",
    )
    .unwrap();
    let flags =
        "gtp -model tiny.bin -config gtp.cfg -override-config maxVisits=3,allowResignation=false";
    let mut gtp = Gtp::spawn(kosumi(flags).current_dir(folder));
    let rules = gtp.ok("kata-get-rules");
    assert!(rules.contains("POSITIONAL") && rules.contains("TERRITORY"), "{rules}");
    assert!(gtp.ok("kosumi-params").contains("resign 0\n"));
    let (report, _) =
        report_and_move(gtp.script("play b T19"), "kata-genmove_analyze w rootInfo true");
    assert_eq!(values(&report, "visits").last(), Some(&"3"));
}
