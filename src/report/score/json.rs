//! A count as one line of JSON.

use std::path::Path;

use kosumi::board::{Bitboard, Color};
use kosumi::life::{DoubtKind, Sum};
use serde_json::{Value, json};

use super::counted::CountedGame;

pub fn json(path: &Path, number: usize, counted: &CountedGame) -> String {
    let CountedGame { game, count, assumed, players, recorded } = counted;
    let listed = |points: Bitboard| -> Value {
        let in_order = game.size().points().filter(|&point| points.contains(point));
        in_order.map(|point| point.to_string()).collect()
    };
    let side = |color: Color| {
        let Sum { territory, stones, captures, dead, tax } = count.sums[color];
        json!({
            "player": players[color],
            "territory": territory,
            "stones": stones,
            "prisoners": captures + dead,
            "tax": tax,
            "points": count.score.points[color],
            "territory_points": listed(game.territory(color, count.status)),
        })
    };
    let (mut open_borders, mut unsettled) = (Vec::new(), Vec::new());
    for doubt in counted.doubts() {
        let mut fields = json!({
            "color": doubt.color.to_string(),
            "points": listed(doubt.points),
            "decides_the_winner": doubt.decides_the_winner,
        });
        match doubt.kind {
            DoubtKind::OpenBorder { territory } => {
                fields["territory"] = json!(territory);
                open_borders.push(fields);
            }
            DoubtKind::Unsettled { is_counted_dead } => {
                fields["counted_as"] = json!(if is_counted_dead { "dead" } else { "alive" });
                unsettled.push(fields);
            }
        }
    }
    let fields = json!({
        "file": path.to_string_lossy(),
        "game": number,
        "rules": game.rules().name(),
        "komi": game.komi(),
        "compensation": count.score.compensation,
        "assumed": assumed.notice(),
        "black": side(Color::Black),
        "white": side(Color::White),
        "result": count.score.to_string(),
        "winner": count.score.winner().map(|color| color.to_string()),
        "lead": count.score.lead(),
        "estimate": !count.is_finished,
        "recorded_result": recorded,
        "agrees": counted.agrees(),
        "dead": listed(count.status.dead),
        "seki": listed(count.status.seki - count.status.dead),
        "open_borders": open_borders,
        "unsettled": unsettled,
    });
    format!("{fields}\n")
}
