//! Which evaluator answers, and network files.

use std::fs;

use crate::common::{Gtp, kosumi, run, scratch};
use crate::{QUICK, report_and_move, values};

const BUILT_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/network/built_in/small.net");

fn first_report(gtp: &mut Gtp) -> String {
    report_and_move(gtp, "kata-genmove_analyze b").0
}

#[test]
fn only_max_plays_with_the_network_unless_a_flag_says_otherwise() {
    let report = |flags| first_report(&mut Gtp::start(&format!("{QUICK} --threads 1 {flags}")));
    let (playouts, network) = (report("--evaluator playouts"), report("--evaluator network"));
    assert_ne!(values(&playouts, "prior"), values(&network, "prior"));
    assert_eq!(report(""), playouts);
    assert_eq!(report("--level max"), network);
    assert_eq!(report("--level max --evaluator playouts"), playouts);
}

#[test]
fn advice_comes_from_the_network_at_every_level() {
    let territory = |flags| Gtp::start(&format!("{QUICK} {flags}")).ok("kosumi-territory");
    assert_eq!(territory("--level easy"), territory("--evaluator network"));
    assert_ne!(territory("--level easy"), territory("--evaluator playouts"));
}

#[test]
fn a_network_file_plays_as_the_same_weights_do_when_built_in() {
    // On 9×9 the built-in one also gets second opinions.
    let report = |mut gtp: Gtp| {
        gtp.ok("boardsize 8");
        first_report(&mut gtp)
    };
    let from_file = report(Gtp::spawn(kosumi(QUICK).args(["--network", BUILT_IN])));
    assert_eq!(from_file, report(Gtp::start(&format!("{QUICK} --evaluator network"))));
}

#[test]
fn a_bad_network_file_stops_the_start_and_its_cause_is_named() {
    let (folder, whole) = (scratch("networks"), fs::read(BUILT_IN).unwrap());
    fs::write(folder.join("half.net"), &whole[..whole.len() / 2]).unwrap();
    fs::write(folder.join("game.sgf"), "(;GM[1])").unwrap();
    for (name, cause) in [
        ("half.net", "cut off"),
        ("game.sgf", "not a kosumi network"),
        (".", "a folder"),
        ("missing.net", "os error 2"),
    ] {
        let output = run(kosumi(&format!("--network {name}")).current_dir(&folder), "name\n");
        assert_eq!((output.status.code(), output.stdout), (Some(2), Vec::new()), "{name}");
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}
