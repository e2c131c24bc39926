//! The review as one page that needs nothing else.

use serde_json::{Value, json};

use super::summary::Summary;
use super::svg::escape;
use super::text;
use kosumi::board::{Color, Move};
use kosumi::review::{Costly, Standing, Verdict};
use kosumi::rules::Position;

pub fn page(summary: &Summary) -> String {
    // In a script, only this character could end the data and start markup.
    let data = data(summary).to_string().replace('<', r"\u003c");
    format!(
        include_str!("page/page.html"),
        title = escape(&summary.title()),
        terms = escape(&summary.terms()),
        style = include_str!("page/style.css"),
        data = data,
        script = include_str!("page/script.js"),
    )
}

fn data(summary: &Summary) -> Value {
    let (review, size) = (&summary.review, summary.review.size);
    let index = |mv: Move| mv.point().map(|point| size.index(point));
    let stones = |position: &Position| -> String {
        size.points().map(|point| position.color_at(point).map_or('.', Color::letter)).collect()
    };
    let standing = |it: Standing| {
        json!([(it.win_rate * 1000.0).round() as i32, (it.lead * 10.0).round() as i32])
    };
    let turn = |it: &Verdict| {
        json!({
            "color": it.played.color.letter(),
            "point": index(it.played.mv),
            "before": stones(&it.before),
            // From 0 for White to 8 for Black.
            "owners": it.ownership.iter().map(|owner| char::from(b'0' + (4.0 * owner + 4.5) as u8)).collect::<String>(),
            "line": it.best_line.iter().copied().map(index).collect::<Value>(),
            "lost": (it.loss.points * 10.0).round() as i32,
        })
    };
    let player = |color: Color| {
        let costly =
            |it: &Costly| json!({"number": it.verdict.played.number, "note": text::repetition(it)});
        json!({
            "name": summary.player(color),
            "means": text::mean_losses(review.lost_by_phase(color)).trim(),
            "costliest": summary.costliest(color).iter().map(costly).collect::<Value>(),
        })
    };
    json!({
        "side": size.side(),
        "leadRange": summary.lead_range(),
        "standings": review.standings().map(standing).collect::<Value>(),
        "turns": review.verdicts.iter().map(turn).collect::<Value>(),
        "end": stones(&review.end),
        "players": Color::BOTH.map(player),
    })
}
