use std::io::{Read, Write};

use crate::QUICK;
use crate::common::{Gtp, kosumi, transcript};

#[test]
fn the_engine_introduces_itself() {
    let replies = transcript("", "protocol_version\nname\nversion\n");
    assert_eq!(replies, format!("= 2\n\n= kosumi\n\n= {}\n\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_version_brings_no_warning_in_lizzie() {
    let version = Gtp::start("").ok("version");
    assert!(version.split('.').nth(1).unwrap().parse::<u32>().unwrap() >= 15);
}

#[test]
fn every_kind_of_reply_repeats_its_id() {
    let replies = transcript("", "0 komi 7\n2147483647 name\n3 undo\n4 nope\n5\n6 komi\n");
    assert_eq!(
        replies,
        "=0 \n\n=2147483647 kosumi\n\n?3 cannot undo\n\n?4 unknown command\n\n\
         ?5 unknown command\n\n?6 syntax error: expected a finite number\n\n"
    );
    let mut gtp = Gtp::start("");
    assert!(gtp.ask("7 showboard").starts_with("=7 \n"));
    assert!(gtp.ask("8 list_commands").starts_with("=8 protocol_version\n"));
    assert!(gtp.refusal("2147483648 name").contains("from 0 to 2147483647"));
}

#[test]
fn comments_tabs_control_bytes_crlf_and_a_byte_order_mark_are_cleaned_away() {
    let input =
        "\u{feff}# note\r\n\r\n \t\n1\tplay  BLACK\te5 # note\r\npl\x07ay W PaSs\nlist_stones B";
    assert_eq!(transcript("", input), "=1 \n\n= \n\n= E5\n\n");
    assert_eq!(transcript("", "\u{feff}1 name\n"), "=1 kosumi\n\n");
}

#[test]
fn command_names_keep_their_case() {
    let replies = transcript("", "NAME\nknown_command NAME\nknown_command name\n");
    assert_eq!(replies, "? unknown command\n\n= false\n\n= true\n\n");
}

#[test]
fn bytes_that_are_not_text_are_refused_outside_comments() {
    let replies = transcript("", b"1 play b \xff\xfe\n2 name # \xff\n");
    assert_eq!(replies, "?1 syntax error: the line is not UTF-8 text\n\n=2 kosumi\n\n");
}

#[test]
fn a_ten_megabyte_line_gets_one_short_refusal() {
    let filler = "x".repeat(10 << 20);
    let replies = transcript("", format!("1 komi {filler}\n#{filler}\n2 name\n"));
    assert_eq!(replies, "?1 syntax error: the line is longer than 1048576 bytes\n\n=2 kosumi\n\n");
    assert!(Gtp::start("").refusal(&format!("komi {}", &filler[..100_000])).len() < 100);
}

#[test]
fn a_flood_is_answered_in_order() {
    let input: String = (0..200_000).map(|id| format!("{id} protocol_version\n")).collect();
    let expected: String = (0..200_000).map(|id| format!("={id} 2\n\n")).collect();
    assert!(transcript("", input) == expected);
}

#[test]
fn quit_is_answered_and_nothing_after_it() {
    assert_eq!(transcript("", "1 quit\n2 name\n"), "=1 \n\n");
    assert!(transcript("", "quit now\nname\n").ends_with("= kosumi\n\n"));
}

#[test]
fn the_end_of_input_does_not_shorten_a_move() {
    let at_the_end = transcript(QUICK, "lz-genmove_analyze b\n");
    assert_eq!(at_the_end, Gtp::start(QUICK).ask("lz-genmove_analyze b") + "\n\n");
}

#[test]
fn a_closed_output_ends_the_engine_quietly_while_its_input_is_open() {
    for (first, second) in [("name\n", "name\n"), ("lz-analyze 1\n", "")] {
        let mut child = kosumi("").spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(first.as_bytes()).unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        stdin.write_all(second.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{first}");
    }
}

#[test]
fn every_listed_command_is_known_and_none_that_traps_a_client_is_listed() {
    let mut gtp = Gtp::start("");
    let list = gtp.ok("list_commands");
    for name in list.lines() {
        assert_eq!(gtp.ok(&format!("known_command {name}")), "true");
        assert_eq!(list.lines().filter(|other| *other == name).count(), 1);
        assert!(!["analyze", "genmove_analyze", "kgs-chat"].contains(&name));
        assert!(!name.starts_with("gogui-rules_"));
    }
}

#[test]
fn cputime_is_a_number_that_never_falls() {
    let mut gtp = Gtp::start(QUICK);
    let before: f64 = gtp.ok("cputime").parse().unwrap();
    assert!(gtp.script("genmove b").ok("cputime").parse::<f64>().unwrap() >= before);
}
