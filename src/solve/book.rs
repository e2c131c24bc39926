//! Where the problems of a file are.

use std::collections::HashSet;

use crate::board::{Bitboard, Move, Size};
use crate::sgf::{Collection, Node, NodeId};

/// What lies above a node.
#[derive(Clone, Copy)]
struct Trail {
    /// The latest node that set up stones, until a move is played.
    setup: Option<NodeId>,
    /// The stones that were set up, as if on the largest board.
    stones: Bitboard,
    is_in_play: bool,
    is_main_line: bool,
}

/// Each problem's last node that sets up stones, in the file's order. A game that sets up none is
/// there by its root. Titles and comments are no problems, unless the file has nothing else.
pub fn problems_in(file: &Collection) -> Vec<NodeId> {
    let (mut problems, mut seen) = (Vec::new(), HashSet::new());
    let mut found = |node: Option<NodeId>| problems.extend(node.filter(|&it| seen.insert(it)));
    for &root in file.roots() {
        let top =
            Trail { setup: None, stones: Bitboard::none(), is_in_play: false, is_main_line: true };
        let mut pending = vec![(root, top)];
        while let Some((id, mut trail)) = pending.pop() {
            let node = &file[id];
            let points = |name| node.points(name, Size::MAX).unwrap_or_default();
            let (cleared, added) = (points("AE"), points("AB") | points("AW"));
            // Some books wipe the board and go on with the next problem in the same line.
            let left = trail.stones - cleared - added;
            if (trail.stones & cleared).any() && 2 * left.count() <= trail.stones.count() {
                found(trail.setup.take());
                trail.is_in_play = false;
            }
            if !trail.is_in_play {
                trail.stones = (trail.stones - cleared) | added;
                trail.setup = node.adds_stones().then_some(id).or(trail.setup);
                if places_a_stone(node) {
                    found(trail.setup.take().or(trail.is_main_line.then_some(root)));
                    trail.is_in_play = true;
                }
            }
            trail.is_main_line &= trail.setup.is_none() && !trail.is_in_play;
            if node.children().is_empty() {
                found(trail.setup);
            }
            for (place, &child) in node.children().iter().enumerate().rev() {
                pending.push((
                    child,
                    Trail { is_main_line: trail.is_main_line && place == 0, ..trail },
                ));
            }
        }
    }
    if problems.is_empty() { vec![Collection::ROOT] } else { problems }
}

/// Some editors can only start a variation with a move, so a title may come with a pass.
fn places_a_stone(node: &Node) -> bool {
    node.moves(Size::MAX).any(|found| !matches!(found, Ok((_, Move::Pass))))
}
