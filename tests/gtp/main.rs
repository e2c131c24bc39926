//! The GTP front end, through the real binary.

#[path = "../common/mod.rs"]
pub mod common;

mod analysis;
mod board;
mod clocks;
mod files;
mod framing;
mod gogui;
mod logging;
mod properties;
mod rule_sets;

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
