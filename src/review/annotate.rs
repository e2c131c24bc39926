//! A review written into the record that it is about.

use super::erase::{
    NOT_OURS, OUR_LINE, OUR_TEXT, OUR_VALUES, SIGNATURE, VALUES, erase, fingerprint,
};
use super::game::ReviewedGame;
use super::mistake::Mistake;
use super::standing::Standing;
use super::verdict::Verdict;
use crate::board::{Color, Move, Size};
use crate::sgf::{Collection, Node, NodeId, RecordedMove};

/// The ways in which SGF marks a move good or bad. A node may have only one.
const MOVE_MARKS: [&str; 4] = ["BM", "DO", "IT", "TE"];

/// Adds the story, a comment to every move of the game at `root`, and lines as variations at every
/// mistake, in place of any earlier review. `erase` must know each sentence after a `SIGNATURE`.
pub fn annotate(file: &mut Collection, root: NodeId, game: &ReviewedGame) {
    let (review, assumed) = (&game.review, &game.assumed);
    erase(file, root);
    let stray_text = std::mem::take(&mut file.stray_text);
    if !stray_text.is_empty() {
        add_paragraph(&mut file[Collection::ROOT], stray_text.trim_end());
    }
    let komi = assumed.komi.map(|komi| format!("Assumed komi {komi}."));
    let rules = assumed.rules.map(|it| format!("Assumed {} rules.", it.name().unwrap_or("custom")));
    let notice = [komi, rules, Some(game.judged_by() + ".")].into_iter().flatten();
    add_paragraph(&mut file[root], &(SIGNATURE.to_owned() + &Vec::from_iter(notice).join(" ")));
    add_sentences(&mut file[root], game.story());
    for color in Color::BOTH {
        let numbers = review.mistakes_of(color).map(|it| it.played.number.to_string());
        let numbers = numbers.reduce(|before, next| before + ", " + &next);
        add_sentences(
            &mut file[root],
            numbers.map(|it| format!("{}'s moves to study: {it}.", color.name())),
        );
    }
    for (place, verdict) in review.verdicts.iter().enumerate() {
        let listed = review.mistakes.iter().find(|it| it.place == place);
        let node = &mut file[verdict.played.node];
        add_paragraph(node, &comment(verdict));
        add_sentences(node, listed.into_iter().flat_map(Mistake::explanation));
        add_values(node, verdict);
        match listed {
            Some(mistake) => add_variations(file, mistake, review.size),
            None if verdict.is_mistake => {
                add_better_line(file, verdict.played, &verdict.best_line, review.size);
            }
            None => {}
        }
    }
}

/// Adds each as a line of the comment, and notes it for `erase`.
fn add_sentences(node: &mut Node, sentences: impl IntoIterator<Item = String>) {
    for sentence in sentences {
        let noted = node.text(OUR_TEXT).map(|it| it + " ").unwrap_or_default();
        node.set(OUR_TEXT, [noted + &fingerprint(&sentence)]);
        node.set("C", [format!("{}\n{sentence}", node.text("C").unwrap_or_default())]);
    }
}

/// Sets those of [`VALUES`] that the node lacks, and notes which they were.
fn add_values(node: &mut Node, verdict: &Verdict) {
    // An odd file has several moves in one node.
    if node.text(OUR_VALUES).is_some() {
        return;
    }
    let is_unmarked = MOVE_MARKS.iter().all(|mark| node.text(mark).is_none());
    let values = [
        Some(format!("{:.2}", 100.0 * verdict.after.win_rate)),
        Some(format!("{:.2}", verdict.after.lead)),
        (verdict.is_mistake && is_unmarked).then(|| "1".to_owned()),
    ];
    let set = |(name, value): (&str, Option<String>)| {
        let value = value.filter(|_| node.text(name).is_none());
        value.inspect(|value| node.set(name, [value])).unwrap_or(NOT_OURS.to_owned())
    };
    let ours: Vec<_> = VALUES.into_iter().zip(values).map(set).collect();
    node.set(OUR_VALUES, [ours.join(" ")]);
}

fn comment(verdict: &Verdict) -> String {
    let Standing { win_rate, lead } = verdict.after;
    let leader = if lead < 0.0 { 'W' } else { 'B' };
    let standing = format!("Black wins {:.0}%, {leader}+{:.1}.", 100.0 * win_rate, lead.abs());
    let best = verdict.best_line[0];
    let (points, percent) = (verdict.loss.points, 100.0 * verdict.loss.win_rate);
    let advice = if verdict.is_mistake {
        format!(" A mistake that loses {points:.1} points and {percent:.0}%. Better: {best}.")
    } else if best == verdict.played.mv {
        " Loses 0.0 points: the engine's choice too.".to_owned()
    } else {
        format!(" Loses {points:.1} points. The engine's choice: {best}.")
    };
    format!("{SIGNATURE}{standing}{advice}")
}

fn add_paragraph(node: &mut Node, paragraph: &str) {
    let old = node.text("C").filter(|old| !old.is_empty());
    node.set("C", [old.map_or(paragraph.to_owned(), |old| format!("{old}\n\n{paragraph}"))]);
}

fn add_variations(file: &mut Collection, mistake: &Mistake, size: Size) {
    for choice in &mistake.choices {
        add_better_line(file, mistake.played, &choice.line.moves(), size);
    }
    // It branches off before the move: after the last one, it would become part of the game.
    let title = format!("What goes wrong after {}.", mistake.played.mv);
    add_variation(file, mistake.played, (&mistake.refutation.moves(), &title), size);
}

fn add_better_line(file: &mut Collection, played: RecordedMove, line: &[Move], size: Size) {
    let children = played.fork.iter().flat_map(|&fork| file[fork].children());
    let is_there = children
        .flat_map(|&child| file[child].moves(size))
        .any(|found| found.ok() == Some((played.color, line[0])));
    if !is_there {
        add_variation(file, played, (line, &format!("Better than {}.", played.mv)), size);
    }
}

fn add_variation(
    file: &mut Collection,
    played: RecordedMove,
    (line, title): (&[Move], &str),
    size: Size,
) {
    let Some(fork) = played.fork else { return };
    let [first, _] = add_line(file, fork, played.color, line, size);
    add_paragraph(&mut file[first], &format!("{SIGNATURE}{title}"));
    file[first].set(OUR_LINE, [line.len().to_string()]);
}

/// Adds moves that `color` begins, and returns the first node and the last.
pub(super) fn add_line(
    file: &mut Collection,
    fork: NodeId,
    color: Color,
    line: &[Move],
    size: Size,
) -> [NodeId; 2] {
    let (mut first, mut last) = (None, fork);
    for (color, &mv) in [color, !color].into_iter().cycle().zip(line) {
        last = file.add(Some(last));
        file[last].set_move(color, mv, size);
        first.get_or_insert(last);
    }
    [first.unwrap_or(fork), last]
}
