//! The servers' own formats, as SGF: Tygem's GIB, WBaduk's NGF, and Pandanet's UGF and UGI.

mod gib;
mod ngf;
#[cfg(test)]
mod tests;
mod transcript;
mod ugf;

use super::error::Error;
use super::tree::Collection;
use crate::rules::Game;
use transcript::Transcript;

/// There is none if `text` is of none of these kinds. Its file's name does not matter.
pub(super) fn convert(text: &str) -> Option<Result<Collection, Error>> {
    let text = text.trim_start();
    // Lines may end in a carriage return alone, and blank ones count in an NGF header.
    let lines = || text.lines().flat_map(|line| line.trim_end().split('\r')).map(str::trim);
    let game = if text.starts_with(r"\HS") {
        gib::read(lines())
    } else if ugf::is_one(lines()) {
        ugf::read(lines())
    } else if !text.starts_with('(') && lines().take(20).any(|line| ngf::read_move(line).is_some())
    {
        ngf::read(&lines().take(2 * Game::MAX_MOVES).collect::<Vec<_>>())
    } else {
        return None;
    };
    Some(game.and_then(Transcript::into_tree))
}
