use crate::common::{Gtp, transcript};
use crate::{ENDLESS, ONE_DEAD_STONE, QUICK, is_point, report_and_move, values};

#[test]
fn analysis_runs_until_any_line_and_then_that_line_is_answered() {
    let mut gtp = Gtp::start(QUICK);
    for (command, stop) in
        [("lz-analyze", ""), ("kata-analyze", "# note"), ("lz-analyze", "komi 7")]
    {
        gtp.send(&format!("5 {command} b 1"));
        assert_eq!(gtp.line(), "=5");
        for _ in 0..3 {
            assert!(gtp.line().starts_with("info move "));
        }
        assert!(gtp.ask(stop).lines().all(|line| line.starts_with("info move ")));
    }
    assert_eq!(gtp.reply(), "= ");
    assert_eq!(gtp.refusal("undo"), "cannot undo");
}

#[test]
fn analysis_is_closed_by_a_waiting_command_and_by_the_end_of_input() {
    let replies = transcript("", "1 lz-analyze 100000\n2 name\n3 kata-analyze 100000\n");
    assert_eq!(replies, "=1\n\n=2 kosumi\n\n=3\n\n");
}

#[test]
fn bad_options_are_refused_before_a_reply_opens() {
    let mut gtp = Gtp::start(QUICK);
    for command in [
        "lz-analyze red",
        "lz-analyze b -5",
        "lz-analyze b 10 10",
        "lz-analyze ownership true",
        "kata-analyze ownership maybe",
        "kata-analyze avoid b K10 1",
        "kata-analyze allow b C3",
        "lz-genmove_analyze b interval",
        "kata-genmove_analyze b 99999999999",
    ] {
        assert!(gtp.refusal(command).starts_with("syntax error"), "{command}");
    }
}

#[test]
fn a_report_that_begins_with_the_move_comes_before_play_however_short_the_search() {
    for level in ["easy", "hard"] {
        let mut gtp = Gtp::start(&format!("{QUICK} --level {level}"));
        for command in ["lz-genmove_analyze b 100000", "kata-genmove_analyze"].repeat(10) {
            let (report, mv) = report_and_move(&mut gtp, command);
            assert!(report.starts_with(&format!("info move {mv} visits ")), "{report}");
            assert_eq!(values(&report, "pv"), values(&report, "move"));
            assert!(gtp.ok("showboard").contains(&format!(" {mv}\nTo move")));
        }
    }
}

#[test]
fn genmove_analyze_plays_as_genmove_does_whatever_input_is_waiting() {
    let flags = "--seed 3 --playouts 1000";
    let (mut plain, mut watched) = (Gtp::start(flags), Gtp::start(flags));
    for color in ["b", "w", "b", "w"] {
        let command = format!("kata-genmove_analyze {color} 1\nprotocol_version");
        let (_, mv) = report_and_move(&mut watched, &command);
        assert_eq!(watched.reply(), "= 2");
        assert_eq!(mv, plain.ok(&format!("genmove {color}")));
    }
}

#[test]
fn an_interrupt_ends_a_move_early_and_is_ignored_when_idle() {
    let mut gtp = Gtp::start(ENDLESS);
    assert!(is_point(&gtp.ok("genmove b\n# interrupt")));
    assert!(is_point(&report_and_move(&mut gtp, "lz-genmove_analyze w\nname\n# interrupt").1));
    assert_eq!(gtp.reply(), "= kosumi");

    let command = "kata-genmove_analyze b rootInfo true\n";
    assert_eq!(transcript(QUICK, format!("# interrupt\n{command}")), transcript(QUICK, command));
}

#[test]
fn avoid_and_allow_narrow_the_moves() {
    let mut gtp = Gtp::start(QUICK);
    let (report, mv) = report_and_move(&mut gtp, "lz-genmove_analyze b minmoves 9 allow b A1,J9 1");
    assert!(["A1", "J9"].contains(&mv.as_str()));
    assert!(values(&report, "move").iter().all(|mv| ["A1", "J9"].contains(mv)), "{report}");
    let (_, mv) = report_and_move(&mut gtp, "lz-genmove_analyze w avoid w A2:J9,pass 1");
    assert!(mv.ends_with('1'), "{mv}");
}

#[test]
fn every_figure_is_from_the_side_to_move_and_ownership_starts_at_the_top_left() {
    for (color, sign) in [("b", 1.0), ("w", -1.0)] {
        let mut gtp = Gtp::start("--seed 1 --playouts 500 --resign 0");
        gtp.set_up(ONE_DEAD_STONE).script("komi -10.5");
        let (report, _) =
            report_and_move(&mut gtp, &format!("kata-genmove_analyze {color} ownership true"));
        let first = |key| values(&report, key)[0].parse::<f64>().unwrap();
        assert!(
            sign * (first("winrate") - 0.5) > 0.4 && sign * first("scoreLead") > 10.0,
            "{report}"
        );
        let (_, owners) = report.split_once(" ownership ").unwrap();
        let owners: Vec<f64> = owners.split(' ').map(|owner| owner.parse().unwrap()).collect();
        assert_eq!(owners.len(), 49);
        for (index, owner) in owners.into_iter().enumerate() {
            let for_black = if index % 7 < 4 { 1.0 } else { -1.0 };
            assert!(sign * for_black * owner > 0.5, "point {index}: {report}");
        }
    }
}

#[test]
fn pondering_gives_way_to_the_next_command() {
    let mut gtp = Gtp::start(&format!("{QUICK} --ponder"));
    for _ in 0..5 {
        gtp.script("genmove b;time_left b 1000 0;name;play w pass;undo;genmove w");
    }
    assert!(transcript(&format!("{QUICK} --ponder"), "genmove b\n").starts_with("= "));
}
