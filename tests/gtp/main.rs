//! The GTP front end, through the real binary.

#[path = "../common/mod.rs"]
pub mod common;

mod analysis;
mod board;
mod clients;
mod clocks;
mod differential;
mod endings;
mod files;
mod flags;
mod framing;
mod gogui;
mod katago;
mod life;
mod logging;
mod network;
mod properties;
mod ranks;
mod reuse;
mod rule_sets;
mod standing_in;

/// Flags for an engine that moves at once, repeatably, and never resigns.
const QUICK: &str = "--seed 1 --playouts 100 --resign 0";
/// Flags for an engine that thinks until something stops it.
const ENDLESS: &str = "--seed 1 --playouts 1000000000 --resign 0 --memory 16";

/// Black has 28 points of area and White 21, once the stone at B4 is taken off.
const ONE_DEAD_STONE: &str = "
    7 . X . X O . O
    6 X X X X O O O
    5 . . . X O . O
    4 . O . X O O O
    3 . . . X O . O
    2 X X X X O O O
    1 . X . X O . O";

fn is_point(text: &str) -> bool {
    (0..19 * 19).any(|index| common::point(index % 19, index / 19) == text)
}

/// The values after each `key` in a report.
fn values<'a>(report: &'a str, key: &str) -> Vec<&'a str> {
    let words: Vec<&str> = report.split(' ').collect();
    words.windows(2).filter(|pair| pair[0] == key).map(|pair| pair[1]).collect()
}

/// The last report and the move of a `genmove_analyze` command.
fn report_and_move(gtp: &mut common::Gtp, command: &str) -> (String, String) {
    let reply = gtp.ok(command);
    let (reports, mv) = reply.split_once("\nplay ").expect(&reply);
    (reports.lines().last().unwrap().to_owned(), mv.to_owned())
}
