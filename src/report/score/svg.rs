//! A count as a picture: the board with its dead stones and territory, and the sum below it.

use kosumi::board::{Color, Point};

use super::counted::CountedGame;
use crate::report::review::text::wrap;
use crate::report::svg::{Board, LINE_HEIGHT, page, paragraph};

const CELL: f32 = 30.0;
const MARGIN: f32 = 16.0;
const NARROWEST: f32 = 632.0;
/// What fits on a line of that width.
const LINE_LENGTH: usize = 76;

const WOOD: &str = "#e3bc73";
const ALERT: &str = "#cf222e";

pub fn svg(counted: &CountedGame) -> String {
    let (position, size) = (counted.game.position(), counted.game.size());
    let board = Board { size, cell: CELL, left: MARGIN, top: MARGIN };
    let [width, height] =
        [size.width(), size.height()].map(|lines| CELL * (lines + 1) as f32 + 2.0 * MARGIN);
    let place = |at: Point| board.place(at.column(), at.row());

    let mut parts = vec![format!(r#"<rect width="{width}" height="{height}" fill="{WOOD}"/>"#)];
    parts.extend(board.grid());
    for color in Color::BOTH {
        for at in position.stones(color).points() {
            let stone = board.stone(at, color, "");
            let is_dead = counted.count.status.dead.contains(at);
            parts.push(if is_dead { format!(r#"<g opacity="0.4">{stone}</g>"#) } else { stone });
        }
    }
    for color in Color::BOTH {
        for (x, y) in counted.territory()[color].points().map(place) {
            let (x, y) = (x - 5.0, y - 5.0);
            parts.push(format!(r#"<rect x="{x}" y="{y}" width="10" height="10" fill="{color}"/>"#));
        }
    }
    for (x, y) in counted.doubts().flat_map(|doubt| doubt.points.points()).map(place) {
        parts.push(format!(
            r#"<circle cx="{x}" cy="{y}" r="9" fill="none" stroke="{ALERT}" stroke-width="2"/>"#
        ));
    }
    let sentences = std::iter::once(counted.terms()).chain(counted.sentences());
    let lines: Vec<String> = sentences.flat_map(|it| wrap(&it, LINE_LENGTH)).collect();
    let bottom = paragraph(&lines, (MARGIN, height + LINE_HEIGHT), &mut parts);
    page(&counted.count.score.to_string(), (width.max(NARROWEST), bottom), &parts)
}
