//! Whose move a problem's own words say it is.

use crate::board::Color;
use crate::sgf::Node;

/// By `PL` in any of these nodes, or else by the first whose comment or name says.
pub fn stated_in(nodes: &[&Node]) -> Option<Color> {
    let by_words = |node: &&Node| {
        ["C", "N", "GN", "GC"].iter().find_map(|name| named_player(&node.text(name)?))
    };
    nodes.iter().find_map(|node| node.player()).or_else(|| nodes.iter().find_map(by_words))
}

/// From words such as "White to live" or "Black first".
fn named_player(comment: &str) -> Option<Color> {
    let comment = comment.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let phrases = |color: Color, in_cjk: &'static [&str]| {
        let phrases = ["to ", "first", "plays", "'s turn", "moves"];
        let phrases =
            phrases.map(|it| format!("{color}{}{it}", if it.starts_with('\'') { "" } else { " " }));
        let all = phrases.into_iter().chain(in_cjk.iter().map(|&it| it.to_owned()));
        all.filter_map(|phrase| comment.find(&phrase)).min().map(|place| (place, color))
    };
    let found = [
        phrases(Color::Black, &["黑先", "黒先", "黒番", "흑선"]),
        phrases(Color::White, &["白先", "白番", "백선"]),
    ];
    found.into_iter().flatten().min_by_key(|&(place, _)| place).map(|(_, color)| color)
}
