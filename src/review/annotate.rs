//! A review written into the record that it is about.

use super::{Review, Standing, Verdict};
use crate::board::Size;
use crate::sgf::{Collection, Node};

/// Starts each of our lines in a comment, so that a later review can replace them.
const SIGNATURE: &str = "kosumi review: ";
/// The ways in which SGF marks a move good or bad. A node may have only one.
const MOVE_MARKS: [&str; 4] = ["BM", "DO", "IT", "TE"];

/// Adds a comment to every move, and the better line as a variation at every mistake.
pub fn annotate(record: &mut Collection, review: &Review) {
    let stray_text = std::mem::take(&mut record.stray_text);
    if !stray_text.is_empty() {
        add_paragraph(&mut record[Collection::ROOT], stray_text.trim_end());
    }
    for verdict in &review.verdicts {
        remove_our_lines(&mut record[verdict.played.node]);
    }
    for verdict in &review.verdicts {
        let node = &mut record[verdict.played.node];
        add_paragraph(node, &comment(verdict));
        // Sabaki draws its graph from these two.
        set_if_absent(node, "SBKV", format!("{:.2}", 100.0 * verdict.after.win_rate));
        set_if_absent(node, "SBKS", format!("{:.2}", verdict.after.lead));
        if verdict.is_mistake {
            if MOVE_MARKS.iter().all(|mark| node.text(mark).is_none()) {
                node.set("BM", ["1"]);
            }
            add_variation(record, verdict, review.size);
        }
    }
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

fn remove_our_lines(node: &mut Node) {
    let Some(old) = node.text("C").filter(|old| old.contains(SIGNATURE)) else { return };
    let kept: Vec<_> = old.lines().filter(|line| !line.starts_with(SIGNATURE)).collect();
    node.set("C", [kept.join("\n").trim_end()]);
}

fn set_if_absent(node: &mut Node, name: &str, text: String) {
    if node.text(name).is_none() {
        node.set(name, [text]);
    }
}

fn add_variation(record: &mut Collection, verdict: &Verdict, size: Size) {
    let Some(fork) = verdict.played.fork else { return };
    let mut color = verdict.played.color;
    let mut tried = record[fork].children().iter().flat_map(|&child| record[child].moves(size));
    if tried.any(|found| found.ok() == Some((color, verdict.best_line[0]))) {
        return;
    }
    drop(tried);
    let mut last = fork;
    for (depth, &mv) in verdict.best_line.iter().enumerate() {
        last = record.add(Some(last));
        record[last].set_move(color, mv, size);
        if depth == 0 {
            add_paragraph(
                &mut record[last],
                &format!("{SIGNATURE}Better than {}.", verdict.played.mv),
            );
        }
        color = !color;
    }
}
