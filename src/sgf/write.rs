//! A game as SGF text.

use super::terms::signature;
use super::tree::Collection;
use super::values::point_text;
use crate::board::Color;
use crate::rules::Game;

/// What a record says beyond the game itself. All of it is plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    pub black: Option<String>,
    pub white: Option<String>,
    /// As `RE` spells it: `B+2.5`, `W+R`, `B+T`, `W+F` or `0`.
    pub result: Option<String>,
    pub comment: Option<String>,
}

/// The game as FF\[4\] text that ends in a newline. Only `details` can bring in an empty line.
pub fn write(game: &Game, details: &Details) -> String {
    let size = game.size();
    let mut record = Collection::empty();
    let mut last = record.add(None);
    let root = &mut record[last];
    root.set("GM", ["1"]);
    root.set("FF", ["4"]);
    root.set("CA", ["UTF-8"]);
    root.set("AP", [signature()]);
    root.set("SZ", [size.to_string()]);
    root.set("KM", [game.komi().to_string()]);
    root.set_rules(game.rules());
    root.set("HA", (game.handicap() > 0).then(|| game.handicap().to_string()));
    root.set("PB", &details.black);
    root.set("PW", &details.white);
    root.set("RE", &details.result);
    for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
        root.set(name, game.start().stones(color).points().map(|point| point_text(point, size)));
    }
    let first_player = game.situations().next().map_or(Color::Black, |(_, player)| player);
    let white_starts = game.turns().first().is_some_and(|turn| turn.color == Color::White);
    if game.start().occupied().any() || first_player == Color::White || white_starts {
        root.set("PL", [first_player.letter().to_string()]);
    }
    root.set("C", &details.comment);
    for turn in game.turns() {
        last = record.add(Some(last));
        record[last].set_move(turn.color, turn.mv, size);
    }
    record.to_string()
}
