use std::fs;

use crate::common::{Gtp, kosumi, run, scratch};

fn log(flags: &str, filter: &str, input: &str) -> String {
    let output = run(kosumi(flags).env("RUST_LOG", filter), input);
    assert!(output.status.success());
    assert_eq!(output.stdout, run(&mut kosumi(""), input).stdout);
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn refusals_are_logged_only_on_request() {
    let input = "play b E5\nplay w E5\n";
    assert_eq!(log("", "", input), "");
    assert_eq!(log("-v", "off", input), "");
    for log in [log("-v", "", input), log("", "info", input)] {
        assert!(log.contains("received: play w E5") && log.contains("E5 is occupied"), "{log}");
    }
}

#[test]
fn no_log_line_can_be_taken_for_a_reply_or_a_chat_message() {
    let log = log("-vv", "", "list_commands\nshowboard\nplay E5 -> 3\nkomi MAIN:hello\n");
    assert!(log.lines().count() > 50);
    for line in log.lines() {
        assert!(line.starts_with(|first: char| first.is_ascii_digit()), "{line}");
        assert!(!line.contains(" -> ") && !line.contains("MAIN:"), "{line}");
    }
}

#[test]
fn a_stderr_that_nobody_reads_never_blocks_the_engine() {
    let mut gtp = Gtp::start("-v");
    for _ in 0..5000 {
        gtp.ok("showboard");
    }
    let mut unread = kosumi("-v");
    let (_reader, writer) = std::io::pipe().unwrap();
    assert!(run(unread.stderr(writer), "showboard\n".repeat(5000)).status.success());
}

#[test]
fn a_log_file_is_appended_to_in_place_of_stderr() {
    let folder = scratch("log-file");
    for command in ["name\n", "version\n"] {
        assert_eq!(run(kosumi("--log-file a.log").current_dir(&folder), command).stderr, b"");
    }
    let log = fs::read_to_string(folder.join("a.log")).unwrap();
    assert!(log.contains("sent: = kosumi") && log.contains("received: version"), "{log}");

    let failed = run(kosumi("--log-file missing/a.log").current_dir(&folder), "");
    assert_eq!(failed.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&failed.stderr).contains("cannot open the log missing/a.log"));
}
