//! The review as one page that needs nothing else. Its script and style are built from `web/src`.

use crate::report::svg::escape;
use kosumi::review::{ReviewedGame, page};

pub fn page(game: &ReviewedGame) -> String {
    let data = page::data(game, game.review.verdicts.len());
    format!(
        include_str!("page/page.html"),
        title = escape(&game.title()),
        style = include_str!("page/style.css"),
        // In a script, only this character could end the data and start markup.
        data = data.to_string().replace('<', r"\u003c"),
        script = include_str!("page/script.js"),
    )
}
