//! A review written into the record that it is about.

use super::erase::{NOT_OURS, OUR_LINE, OUR_VALUES, SIGNATURE, VALUES, erase};
use super::verdict::{Review, Standing, Verdict};
use crate::board::Size;
use crate::sgf::{Assumed, Collection, Node, NodeId};

/// The ways in which SGF marks a move good or bad. A node may have only one.
const MOVE_MARKS: [&str; 4] = ["BM", "DO", "IT", "TE"];

/// Adds a comment to every move of the game at `root`, and the better line as a variation at every
/// mistake, in place of any earlier review. `erase` must know each sentence that is written here.
pub fn annotate(file: &mut Collection, root: NodeId, review: &Review, assumed: &Assumed) {
    erase(file, root);
    let stray_text = std::mem::take(&mut file.stray_text);
    if !stray_text.is_empty() {
        add_paragraph(&mut file[Collection::ROOT], stray_text.trim_end());
    }
    let komi = assumed.komi.map(|komi| format!("Assumed komi {komi}."));
    let rules = assumed.rules.map(|it| format!("Assumed {} rules.", it.name().unwrap_or("custom")));
    let network = review.network.as_ref().map(|label| format!("Judged by {label}."));
    let sentences = [komi, rules, network].into_iter().flatten();
    if let Some(notice) = sentences.reduce(|before, next| before + " " + &next) {
        add_paragraph(&mut file[root], &format!("{SIGNATURE}{notice}"));
    }
    for verdict in &review.verdicts {
        let node = &mut file[verdict.played.node];
        add_paragraph(node, &comment(verdict));
        add_values(node, verdict);
        if verdict.is_mistake {
            add_variation(file, verdict, review.size);
        }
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

fn add_variation(file: &mut Collection, verdict: &Verdict, size: Size) {
    let Some(fork) = verdict.played.fork else { return };
    let mut color = verdict.played.color;
    let mut tried = file[fork].children().iter().flat_map(|&child| file[child].moves(size));
    if tried.any(|found| found.ok() == Some((color, verdict.best_line[0]))) {
        return;
    }
    drop(tried);
    let mut last = fork;
    for (depth, &mv) in verdict.best_line.iter().enumerate() {
        last = file.add(Some(last));
        file[last].set_move(color, mv, size);
        if depth == 0 {
            add_paragraph(
                &mut file[last],
                &format!("{SIGNATURE}Better than {}.", verdict.played.mv),
            );
            file[last].set(OUR_LINE, [verdict.best_line.len().to_string()]);
        }
        color = !color;
    }
}
