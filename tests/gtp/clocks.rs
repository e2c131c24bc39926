//! The engine here would think for a minute or more. How long it does think under each clock is
//! tested in `src/gtp/tests.rs`, on a time that the test supplies.

use crate::common::Gtp;
use crate::{ENDLESS, is_point};

/// Far more than a few tenths of a second make on any machine, and far fewer than a minute does.
const MOST_VISITS: u64 = 200_000;

fn assert_moves_soon(gtp: &mut Gtp, color: char) {
    let (report, mv) =
        crate::report_and_move(gtp, &format!("kata-genmove_analyze {color} rootInfo true"));
    let visits: u64 = crate::values(&report, "visits").last().unwrap().parse().unwrap();
    assert!(is_point(&mv) && visits < MOST_VISITS, "{visits} visits");
}

#[test]
fn a_negative_time_left_means_move_now() {
    let mut gtp = Gtp::start(ENDLESS);
    gtp.script("time_settings 1000000 100000 1;time_left w -2 0;time_left black -0.5 1");
    assert_moves_soon(&mut gtp, 'b');
    assert_moves_soon(&mut gtp, 'w');
}

#[test]
fn time_left_counts_even_with_no_settings() {
    assert_moves_soon(Gtp::start(ENDLESS).script("time_left b 0.5 0"), 'b');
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
    assert_moves_soon(&mut gtp, 'b');
}

#[test]
fn the_list_of_time_systems_has_the_one_that_gtp2ogs_looks_for() {
    let systems = Gtp::start("").ok("kata-list_time_settings");
    assert_eq!(systems, "none absolute byoyomi canadian fischer fischer-capped");
}
