//! The first moves that a file gives as a problem's solution.

use crate::board::{Color, Move, Size};
use crate::sgf::{Collection, Node, NodeId};

const RIGHT: [&str; 5] = ["correct", "正解", "정답", "정해", "正确"];
const WRONG: [&str; 9] =
    ["wrong", "incorrect", "not correct", "fail", "不正", "失败", "失敗", "실패", "오답"];

/// Those that lead to a node marked right. If none does, those that lead to an end which is not
/// marked wrong. With no marks at all, only the main line's.
pub fn right_moves(file: &Collection, setup: NodeId, first: Color, size: Size) -> Vec<Move> {
    let mut starts = Vec::new();
    let mut pending = vec![setup];
    while let Some(id) = pending.pop() {
        match file[id].moves(size).next() {
            Some(Ok((color, mv))) if color == first => starts.push((mv, Marks::below(file, id))),
            Some(_) => {}
            None => pending.extend(continuations(file, id).rev()),
        }
    }
    if starts.iter().any(|(_, marks)| marks.has_a_right_node) {
        starts.retain(|(_, marks)| marks.has_a_right_node);
    } else if starts.iter().any(|(_, marks)| marks.has_a_wrong_node) {
        starts.retain(|(_, marks)| marks.has_an_unmarked_end);
    } else {
        starts.truncate(1);
    }
    let mut moves = Vec::new();
    for (mv, _) in starts {
        moves.extend((!moves.contains(&mv)).then_some(mv));
    }
    moves
}

/// The children that do not set up another problem.
fn continuations(file: &Collection, id: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
    let children = file[id].children().iter().copied();
    children.filter(|&it| !file[it].adds_stones() && file[it].text("AE").is_none())
}

#[derive(Default)]
struct Marks {
    has_a_right_node: bool,
    has_a_wrong_node: bool,
    has_an_unmarked_end: bool,
}

impl Marks {
    fn below(file: &Collection, start: NodeId) -> Self {
        let (mut marks, mut pending) = (Self::default(), vec![(start, true)]);
        while let Some((id, is_the_first_players)) = pending.pop() {
            match is_right(&file[id], is_the_first_players) {
                Some(false) => marks.has_a_wrong_node = true,
                verdict => {
                    marks.has_a_right_node |= verdict == Some(true);
                    marks.has_an_unmarked_end |= continuations(file, id).next().is_none();
                    let next = |it| (it, is_the_first_players != file[it].has_move());
                    pending.extend(continuations(file, id).map(next));
                }
            }
        }
        marks
    }
}

/// A sign for a good or a bad move says something of the solution only on the first player's move.
fn is_right(node: &Node, is_the_first_players: bool) -> Option<bool> {
    let text = ["N", "C"].map(|name| node.text(name).unwrap_or_default()).join(" ");
    let (words, has) = (text.trim().to_lowercase(), |name| node.names().any(|it| it == name));
    let earliest = |phrases: &[&str]| phrases.iter().filter_map(|it| words.find(it)).min();
    match (earliest(&RIGHT), earliest(&WRONG)) {
        _ if text.contains("RIGHT") => Some(true),
        (Some(right), wrong) if wrong.is_none_or(|wrong| right < wrong) => Some(true),
        (_, Some(_)) => Some(false),
        _ if has("WV") || (is_the_first_players && has("BM")) => Some(false),
        _ => (is_the_first_players && has("TE")).then_some(true),
    }
}
