//! A count as a picture: the board with its dead stones and territory, and the sum below it.

use kosumi::board::{Color, Point};
use kosumi::rules::star_points;

use super::counted::CountedGame;
use crate::report::review::svg::escape;
use crate::report::review::text::wrap;

const STEP: usize = 30;
const MARGIN: usize = 45;
const LINE_HEIGHT: usize = 22;
const NARROWEST: usize = 630;
/// What fits on a line of that width.
const LINE_LENGTH: usize = 76;

const INK: &str = "#1f2328";
const WOOD: &str = "#e3bc73";
const ALERT: &str = "#cf222e";

pub fn svg(counted: &CountedGame) -> String {
    let (position, size) = (counted.game.position(), counted.game.size());
    let [right, bottom] = [size.width(), size.height()].map(|lines| MARGIN + STEP * (lines - 1));
    let place = |at: Point| (MARGIN + STEP * at.column(), bottom - STEP * at.row());
    let sentences = std::iter::once(counted.terms()).chain(counted.sentences());
    let lines: Vec<String> = sentences.flat_map(|it| wrap(&it, LINE_LENGTH)).collect();
    let (width, height) =
        (NARROWEST.max(right + MARGIN), bottom + MARGIN + LINE_HEIGHT * (lines.len() + 1));

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14" fill="{INK}">"#
        ),
        format!("<title>{}</title>", counted.count.score),
        format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
        format!(r#"<rect width="{}" height="{}" fill="{WOOD}"/>"#, right + MARGIN, bottom + MARGIN),
    ];
    let label =
        |x, y, text: String| format!(r#"<text x="{x}" y="{y}" text-anchor="middle">{text}</text>"#);
    for column in 0..size.width() {
        let (x, _) = place(Point::new(column, 0));
        parts.push(format!(r#"<path d="M{x} {MARGIN}V{bottom}" stroke="{INK}"/>"#));
        parts.push(label(x, 22, Point::column_letter(column).to_string()));
    }
    for row in 0..size.height() {
        let (_, y) = place(Point::new(0, row));
        parts.push(format!(r#"<path d="M{MARGIN} {y}H{right}" stroke="{INK}"/>"#));
        parts.push(label(16, y + 5, (row + 1).to_string()));
    }
    let circle = |at: Point, radius: usize, style: String| {
        let (x, y) = place(at);
        format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {style}/>"#)
    };
    parts.extend(star_points(size).into_iter().map(|at| circle(at, 3, String::new())));
    for color in Color::BOTH {
        for at in position.stones(color).points() {
            let opacity = if counted.count.status.dead.contains(at) { 0.4 } else { 1.0 };
            parts.push(circle(
                at,
                14,
                format!(r#"fill="{color}" stroke="{INK}" opacity="{opacity}""#),
            ));
        }
    }
    for color in Color::BOTH {
        for (x, y) in counted.territory()[color].points().map(place) {
            let (x, y) = (x - 5, y - 5);
            parts.push(format!(r#"<rect x="{x}" y="{y}" width="10" height="10" fill="{color}"/>"#));
        }
    }
    let in_doubt = counted.doubts().flat_map(|doubt| doubt.points.points());
    parts.extend(
        in_doubt
            .map(|at| circle(at, 9, format!(r#"fill="none" stroke="{ALERT}" stroke-width="2""#))),
    );
    for (number, line) in (1..).zip(&lines) {
        let y = bottom + MARGIN + LINE_HEIGHT * number;
        parts.push(format!(r#"<text x="16" y="{y}">{}</text>"#, escape(line)));
    }
    parts.join("\n") + "\n</svg>\n"
}
