//! The engine here would think for hours, so a move at all shows that the clock was obeyed.

use crate::common::Gtp;
use crate::{ENDLESS, is_point};

#[test]
fn every_time_system_limits_a_move_and_outlives_a_new_board() {
    for settings in [
        "time_settings 1 0 0",
        "time_settings 0 1 20",
        "kgs-time_settings absolute 1",
        "kgs-time_settings byoyomi 0 0.1 3",
        "kgs-time_settings canadian 0 1 20",
        "kata-time_settings fischer 0.5 0.05",
        "kata-time_settings fischer-capped 0.5 0.05 1 -1",
        "kata-time_settings fischer-capped 1000000 10 -1 0.1",
    ] {
        let mut gtp = Gtp::start(ENDLESS);
        gtp.script(settings).script("boardsize 13;clear_board");
        assert!(is_point(&gtp.ok("genmove b")), "{settings}");
        assert!(gtp.ok("kata-genmove_analyze w").contains("\nplay "), "{settings}");
    }
}

#[test]
fn a_negative_time_left_means_move_now() {
    let mut gtp = Gtp::start(ENDLESS);
    gtp.script("time_settings 1000000 100000 1;time_left w -2 0;time_left black -0.5 1");
    assert!(is_point(&gtp.ok("genmove b")) && is_point(&gtp.ok("genmove w")));
}

#[test]
fn time_left_counts_even_with_no_settings() {
    assert!(is_point(&Gtp::start(ENDLESS).script("time_left b 0.5 0").ok("genmove b")));
}

#[test]
fn a_refused_clock_command_leaves_the_clock_as_it_was() {
    let mut gtp = Gtp::start(ENDLESS);
    gtp.ok("time_settings 1 0 0");
    for command in [
        "time_settings 100000 0",
        "time_settings -1 0 0",
        "time_settings 100000 0 0 0",
        "time_settings 1e30 0 0",
        "time_left b nan 0",
        "time_left b 100000 -1",
        "kgs-time_settings none 1",
        "kgs-time_settings fischer 100000 1",
        "kata-time_settings fischer 100000 1 -1 -1",
        "kata-time_settings fischer-capped 100000 1",
        "kata-time_settings hourglass 100000",
    ] {
        assert!(gtp.refusal(command).starts_with("syntax error"), "{command}");
    }
    assert!(is_point(&gtp.ok("genmove b")));
}

#[test]
fn the_list_of_time_systems_has_the_one_that_gtp2ogs_looks_for() {
    let systems = Gtp::start("").ok("kata-list_time_settings");
    assert_eq!(systems, "none absolute byoyomi canadian fischer fischer-capped");
}
