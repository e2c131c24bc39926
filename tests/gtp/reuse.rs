//! What a search keeps from the one before it, as the visits in its report show.

use crate::common::Gtp;
use crate::{report_and_move, values};

const PLAYOUTS: u64 = 500;

fn start(flags: &str) -> Gtp {
    Gtp::start(&format!("--seed 1 --resign 0 --playouts {PLAYOUTS} {flags}"))
}

fn visits(report: &str) -> u64 {
    values(report.split_once("rootInfo").unwrap().1, "visits")[0].parse().unwrap()
}

fn visits_of_a_move(gtp: &mut Gtp) -> u64 {
    visits(&report_and_move(gtp, "kata-genmove_analyze rootInfo true").0)
}

fn analyze_until(gtp: &mut Gtp, wanted: u64) {
    gtp.send("kata-analyze 1 rootInfo true");
    assert_eq!(gtp.line(), "=");
    while visits(&gtp.line()) < wanted {}
    gtp.ask("");
}

#[test]
fn a_move_builds_on_an_analysis_unless_komi_or_rules_have_changed() {
    for (between, is_kept) in [("komi 6.5", true), ("komi 7.5", false), ("kgs-rules aga", false)] {
        for evaluator in ["playouts", "network"] {
            let mut gtp = start(&format!("--evaluator {evaluator}"));
            analyze_until(&mut gtp, 2 * PLAYOUTS);
            let visits = visits_of_a_move(gtp.script(between));
            assert_eq!(visits > PLAYOUTS, is_kept, "{evaluator}, {between}: {visits}");
        }
    }
}

#[test]
fn playouts_do_not_build_on_the_networks_analysis() {
    let mut gtp = start("");
    analyze_until(&mut gtp, PLAYOUTS);
    assert_eq!(visits_of_a_move(&mut gtp), PLAYOUTS);
}

#[test]
fn a_low_level_gains_nothing_from_an_analysis() {
    let mut gtp = Gtp::start("--seed 1 --level easy --evaluator playouts");
    analyze_until(&mut gtp, 2000);
    assert!(visits_of_a_move(&mut gtp) <= gtp.ok("kosumi-playouts").parse().unwrap());
}

#[test]
fn pondering_adds_to_the_next_search() {
    let mut gtp = start("--ponder");
    let mut cputime = |commands| gtp.script(commands).ok("cputime").parse::<f64>().unwrap();
    let (before, waited) = (cputime("genmove b"), std::time::Instant::now());
    while cputime("name") < before + 0.3 {
        assert!(waited.elapsed().as_secs() < 60, "the engine rests");
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    assert!(visits_of_a_move(&mut gtp) > 2 * PLAYOUTS);
}

#[test]
fn a_search_goes_on_when_the_tree_is_full() {
    let mut gtp = start("--memory 1");
    assert_eq!(visits_of_a_move(gtp.script("kosumi-playouts 30000")), 30_000);
}

#[test]
fn advice_does_not_change_the_game_that_a_seed_gives() {
    let (mut plain, mut advised) = (start(""), start(""));
    for color in ["b", "w", "b", "w"] {
        advised.script("kosumi-hint;kosumi-territory");
        let command = format!("genmove {color}");
        assert_eq!(advised.ok(&command), plain.ok(&command));
    }
}
