use crate::common::{Gtp, kosumi, run};

#[test]
fn a_flag_past_its_limit_is_named_on_stderr() {
    for flag in [
        "--playouts=0",
        "--playouts=1000000001",
        "--threads=257",
        "--memory=0",
        "--memory=1048577",
        "--move-time=86401",
        "--move-time=nan",
        "--resign=1.1",
        "--rules=chess",
        "--level=best",
    ] {
        let output = run(&mut kosumi(flag), "name\n");
        assert_eq!((output.status.code(), output.stdout), (Some(2), Vec::new()), "{flag}");
        let (name, _) = flag.split_once('=').unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(name), "{flag}");
    }
}

#[test]
fn a_playout_count_outranks_the_level_until_it_is_put_back() {
    let mut gtp = Gtp::start("--level max --playouts 77");
    assert_eq!(gtp.script("kosumi-level easy;kosumi-level MAX").ok("kosumi-playouts"), "77");
    assert_eq!(gtp.script("kosumi-playouts auto").ok("kosumi-playouts"), "unlimited");
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let manual = include_str!("../../docs/gtp.md");
    let help = String::from_utf8(run(&mut kosumi("--help"), "").stdout).unwrap();
    let flags = help.split_whitespace().filter(|word| word.starts_with("--"));
    let flags = flags.map(|flag| flag.trim_end_matches(|c: char| !c.is_ascii_alphabetic()));
    for name in Gtp::start("").ok("list_commands").lines().chain(flags) {
        let is_named = |end| manual.contains(&format!("`{name}{end}"));
        assert!(is_named('`') || is_named(' '), "{name}");
    }
}
