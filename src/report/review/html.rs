//! The review as one page that needs nothing else.

use serde_json::{Value, json};

use super::svg::escape;
use kosumi::board::{Color, Move};
use kosumi::review::{Mistake, ReviewedGame, Standing, Verdict};
use kosumi::rules::Position;

pub fn page(game: &ReviewedGame) -> String {
    // In a script, only this character could end the data and start markup.
    let data = data(game).to_string().replace('<', r"\u003c");
    format!(
        include_str!("page/page.html"),
        title = escape(&game.title()),
        terms = escape(&game.terms()),
        judged_by = escape(&game.judged_by()),
        style = include_str!("page/style.css"),
        data = data,
        script = include_str!("page/script.js"),
    )
}

fn data(game: &ReviewedGame) -> Value {
    let (review, size) = (&game.review, game.review.size);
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
            |it: &Mistake| json!({"move": it.place + 1, "note": it.explanation().join(" ")});
        json!({
            "name": game.player(color),
            "means": game.summary(color).join(" "),
            "costliest": review.mistakes_of(color).map(costly).collect::<Value>(),
        })
    };
    json!({
        "width": size.width(),
        "height": size.height(),
        "movesBefore": game.number_at(0),
        "leadRange": game.lead_range(),
        "standings": review.standings().map(standing).collect::<Value>(),
        "turns": review.verdicts.iter().map(turn).collect::<Value>(),
        "end": stones(&review.end),
        "players": Color::BOTH.map(player),
    })
}
