//! Taking an earlier review out of a record, and leaving all that a person has added.

use xxhash_rust::xxh3::xxh3_64;

use super::line::LINE_LENGTH;
use crate::sgf::{Collection, Node, NodeId};

/// Starts each of our lines in a comment.
pub const SIGNATURE: &str = "kosumi review: ";
/// Sabaki draws its graph from the first two. The last marks a bad move.
pub const VALUES: [&str; 3] = ["SBKV", "SBKS", "BM"];
/// On a judged move: what we gave each of [`VALUES`], or [`NOT_OURS`], with spaces between.
pub const OUR_VALUES: &str = "KOSUMIVALUES";
pub const NOT_OURS: &str = "-";
/// On the first move of one of our variations: how many moves it had.
pub const OUR_LINE: &str = "KOSUMILINE";
/// On a node with a story or an explanation: the [`fingerprint`] of each sentence, with spaces between.
pub const OUR_TEXT: &str = "KOSUMITEXT";
/// More than a node ever gets. A file that notes more must not take long to read.
const MOST_SENTENCES: usize = 64;

const STANDING: &str = "Black wins #%, @+#.";
const MISTAKE: &str = "A mistake that loses # points and #%.";
const VARIATION: &str = "Better than @.";
const REFUTATION: &str = "What goes wrong after @.";
/// Every sentence that can follow a [`SIGNATURE`]. `#` is a number, and `@` a word.
const SENTENCES: [&str; 12] = [
    STANDING,
    MISTAKE,
    VARIATION,
    REFUTATION,
    "Better: @.",
    "Loses # points: the engine's choice too.",
    "Loses # points.",
    "The engine's choice too.",
    "The engine's choice: @.",
    "Assumed komi #.",
    "Assumed @ rules.",
    "Judged by @.",
];

pub fn erase(file: &mut Collection, root: NodeId) {
    let mut pending = vec![root];
    while let Some(id) = pending.pop() {
        // A variation that has been made the main line is the person's choice.
        let main_line = file[id].children().first().copied();
        file.retain_children(id, |file, it| Some(it) == main_line || !is_our_variation(file, it));
        erase_in(&mut file[id]);
        pending.extend(file[id].children());
    }
}

/// Whether it is ours, and nobody has commented on it, marked it or played on from it.
fn is_our_variation(file: &Collection, first: NodeId) -> bool {
    let comment = Comment::of(&file[first]);
    let title = comment.fields_of(VARIATION).or(comment.fields_of(REFUTATION));
    if !comment.theirs.trim().is_empty() || title.is_none() {
        return false;
    }
    let length = file[first].text(OUR_LINE).and_then(|it| it.parse().ok()).unwrap_or(LINE_LENGTH);
    let line = std::iter::successors(Some(first), |&id| file[id].children().first().copied());
    line.enumerate().all(|(depth, id)| {
        let is_ours = |name| matches!((name, depth), ("B" | "W", _) | ("C" | OUR_LINE, 0));
        depth < length && file[id].children().len() <= 1 && file[id].names().all(is_ours)
    })
}

/// A sentence's length and a hash of it.
pub fn fingerprint(sentence: &str) -> String {
    format!("{}-{:06x}", sentence.len(), xxh3_64(sentence.as_bytes()) >> 40)
}

/// Takes out the sentences of [`OUR_TEXT`], and leaves any words that were added after one.
fn erase_sentences(node: &mut Node) {
    let Some((noted, comment)) = node.text(OUR_TEXT).zip(node.text("C")) else { return };
    let rest_of = |line: &'_ str| {
        noted.split(' ').take(MOST_SENTENCES).find_map(|noted| {
            let (sentence, rest) = line.split_at_checked(noted.split_once('-')?.0.parse().ok()?)?;
            (fingerprint(sentence) == noted).then(|| rest.trim_start().to_owned())
        })
    };
    let kept = |line: &str| match rest_of(line) {
        Some(rest) => Some(rest).filter(|rest| !rest.is_empty()),
        None => Some(line.to_owned()),
    };
    let kept = comment.split('\n').filter_map(kept).collect::<Vec<_>>().join("\n");
    node.set("C", Some(kept).filter(|text| !text.is_empty()));
}

fn erase_in(node: &mut Node) {
    erase_sentences(node);
    let comment = Comment::of(node);
    let listed = node.text(OUR_VALUES);
    for (place, name) in VALUES.into_iter().enumerate() {
        let Some(value) = node.text(name).and_then(|text| text.trim().parse().ok()) else {
            continue;
        };
        let is_ours = match &listed {
            Some(ours) => ours.split(' ').nth(place).and_then(|it| it.parse().ok()) == Some(value),
            None => comment.accounts_for(name, value),
        };
        if is_ours {
            remove(node, name);
        }
    }
    if !comment.ours.is_empty() {
        node.set("C", Some(&comment.theirs).filter(|text| !text.is_empty()));
    }
    remove(node, OUR_VALUES);
    remove(node, OUR_LINE);
    remove(node, OUR_TEXT);
}

fn remove(node: &mut Node, name: &str) {
    node.set(name, None::<&str>);
}

/// A comment, split by who wrote it.
#[derive(Default)]
struct Comment {
    /// Each of our sentences, as one of [`SENTENCES`] and what stood in its gaps.
    ours: Vec<(&'static str, Vec<String>)>,
    theirs: String,
}

impl Comment {
    fn of(node: &Node) -> Self {
        let mut comment = Self::default();
        for line in node.text("C").unwrap_or_default().split_inclusive('\n') {
            let Some(rest) = comment.take_ours(line) else {
                let is_leftover_gap = comment.theirs.is_empty() && line.trim().is_empty();
                if comment.ours.is_empty() || !is_leftover_gap {
                    comment.theirs += line;
                }
                continue;
            };
            if rest.trim().is_empty() {
                // We set our line off with two line breaks.
                let before = ["\r\n\r\n", "\n\n", "\r\n", "\n", ""];
                let kept = before.iter().find_map(|gap| comment.theirs.strip_suffix(gap));
                comment.theirs.truncate(kept.map_or(0, str::len));
            }
            if !comment.theirs.is_empty() || !rest.trim().is_empty() {
                comment.theirs += rest;
            }
        }
        comment
    }

    /// What is left of a line after our sentences, if it starts with any.
    fn take_ours<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let (mut rest, before) = (line.strip_prefix(SIGNATURE)?, self.ours.len());
        while let Some((form, (fields, after))) =
            SENTENCES.into_iter().find_map(|form| Some((form, read_sentence(form, rest)?)))
        {
            self.ours.push((form, fields));
            rest = after.trim_start_matches(' ');
        }
        (self.ours.len() > before).then_some(rest)
    }

    fn fields_of(&self, wanted: &str) -> Option<&[String]> {
        self.ours.iter().find(|(form, _)| *form == wanted).map(|(_, fields)| &fields[..])
    }

    /// For a stored review that has no [`OUR_VALUES`]: whether our sentences say the same.
    fn accounts_for(&self, name: &str, value: f64) -> bool {
        let Some([percent, leader, points]) = self.fields_of(STANDING) else { return false };
        let is_near = |text: &str, value: f64, rounding: f64| {
            text.parse().is_ok_and(|rounded: f64| (rounded - value).abs() <= rounding + 0.006)
        };
        match name {
            "SBKV" => is_near(percent, value, 0.5),
            "SBKS" => is_near(points, if leader == "W" { -value } else { value }, 0.05),
            _ => value == 1.0 && self.fields_of(MISTAKE).is_some(),
        }
    }
}

/// What stands in the gaps of `form`, and the rest, if `text` starts with such a sentence.
fn read_sentence<'a>(form: &str, mut text: &'a str) -> Option<(Vec<String>, &'a str)> {
    let mut fields = Vec::new();
    for wanted in form.chars() {
        let fits: fn(char) -> bool = match wanted {
            '#' => |c| c.is_ascii_digit() || c == '.' || c == '-',
            '@' => |c| c.is_ascii_alphanumeric() || c == '-',
            _ => {
                text = text.strip_prefix(wanted)?;
                continue;
            }
        };
        let field = text[..text.find(|c| !fits(c)).unwrap_or(text.len())].trim_end_matches('.');
        text = text.get(field.len()..).filter(|_| !field.is_empty())?;
        fields.push(field.to_owned());
    }
    Some((fields, text))
}
