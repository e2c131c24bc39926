//! A mistake as a page to print: its two lines on two boards, in black and white.

use super::svg::escape;
use kosumi::board::{Color, Move, Point, Size};
use kosumi::review::{Line, Mistake, ReviewedGame};
use kosumi::rules::star_points;

const WIDTH: f32 = 900.0;
const MARGIN: f32 = 30.0;
const BOARD: f32 = (WIDTH - 3.0 * MARGIN) / 2.0;
const BOARD_TOP: f32 = 110.0;
const LINE_HEIGHT: f32 = 20.0;
/// The characters that fit a line of text under one board.
const COLUMNS: usize = 54;

pub fn diagram(game: &ReviewedGame, mistake: &Mistake) -> String {
    let size = game.review.size;
    let cell = BOARD / (size.width().max(size.height()) + 1) as f32;
    let below = BOARD_TOP + cell * (size.height() + 1) as f32 + LINE_HEIGHT;
    let mut parts = vec![
        text((MARGIN, 36.0), r#"font-size="18" font-weight="bold""#, &mistake.headline()),
        text((MARGIN, 60.0), r#"font-size="13""#, &game.title()),
    ];
    let mut bottom = below;
    let boards = [("What goes wrong", &mistake.refutation), ("Better", &mistake.suggestion().line)];
    for (left, (heading, line)) in [MARGIN, 2.0 * MARGIN + BOARD].into_iter().zip(boards) {
        let board = Board { size, cell, left };
        parts.push(text((left, BOARD_TOP - 10.0), r#"font-size="15" font-weight="bold""#, heading));
        parts.extend(board.grid());
        let notes = board.stones(mistake, line, &mut parts);
        let notes = super::text::wrap(&notes.join(", "), COLUMNS);
        bottom = bottom.max(paragraph(&notes, (left, below), &mut parts));
    }
    for sentence in mistake.explanation() {
        bottom =
            paragraph(&super::text::wrap(&sentence, 2 * COLUMNS), (MARGIN, bottom), &mut parts);
    }
    let height = bottom + LINE_HEIGHT;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height:.0}" viewBox="0 0 {WIDTH} {height:.0}" font-family="sans-serif">
<title>{}</title>
<rect width="{WIDTH}" height="{height:.0}" fill="white"/>
{}
</svg>
"#,
        escape(&mistake.headline()),
        parts.join("\n")
    )
}

/// Returns where the next one begins.
fn paragraph(lines: &[String], (x, mut y): (f32, f32), parts: &mut Vec<String>) -> f32 {
    for line in lines {
        parts.push(text((x, y), r#"font-size="14""#, line));
        y += LINE_HEIGHT;
    }
    y
}

fn text((x, y): (f32, f32), style: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{}</text>"#, escape(words))
}

struct Board {
    size: Size,
    cell: f32,
    left: f32,
}

impl Board {
    /// The labels take the first column and the last row.
    fn place(&self, column: usize, row: usize) -> (f32, f32) {
        let down = (self.size.height() - 1 - row) as f32;
        (self.left + self.cell * (column as f32 + 1.5), BOARD_TOP + self.cell * (down + 0.5))
    }

    fn label(&self, (x, y): (f32, f32), share: f32, ink: &str, words: &str) -> String {
        let size = (share * self.cell).min(24.0 * share + 4.0);
        let style = format!(r#"font-size="{size:.1}" text-anchor="middle" fill="{ink}""#);
        text((x, y + 0.36 * size), &style, words)
    }

    fn grid(&self) -> Vec<String> {
        let (width, height) = (self.size.width(), self.size.height());
        let ((left, bottom), (right, top)) = (self.place(0, 0), self.place(width - 1, height - 1));
        let (mut path, mut parts) = (String::new(), Vec::new());
        for column in 0..width {
            let (x, letter) = (self.place(column, 0).0, Point::column_letter(column).to_string());
            path += &format!("M{x:.1} {top:.1}V{bottom:.1}");
            parts.push(self.label((x, bottom + self.cell), 0.5, "black", &letter));
        }
        for row in 0..height {
            let y = self.place(0, row).1;
            path += &format!("M{left:.1} {y:.1}H{right:.1}");
            parts.push(self.label((left - self.cell, y), 0.5, "black", &(row + 1).to_string()));
        }
        parts.push(format!(r#"<path d="{path}" stroke="black" stroke-width="0.7"/>"#));
        for star in star_points(self.size) {
            let (x, y) = self.place(star.column(), star.row());
            parts.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.2"/>"#));
        }
        parts
    }

    /// As in a book, captured stones stay. It returns a note on each move that cannot be drawn.
    fn stones(&self, mistake: &Mistake, line: &Line, parts: &mut Vec<String>) -> Vec<String> {
        let at_stake = mistake.stake.map(|stake| stake.stones());
        for point in mistake.before.occupied().points() {
            let mark = if at_stake.is_some_and(|it| it.contains(point)) { "△" } else { "" };
            parts.extend(mistake.before.color_at(point).map(|it| self.stone(point, it, mark)));
        }
        let (mut drawn, mut notes) = (mistake.before.occupied(), Vec::new());
        for (number, turn) in (1..).zip(&line.turns) {
            match turn.mv {
                Move::Pass => notes.push(format!("{number} passes")),
                Move::Place(point) if drawn.contains(point) => {
                    notes.push(format!("{number} at {point}"))
                }
                Move::Place(point) => {
                    drawn |= [point].into_iter().collect();
                    parts.push(self.stone(point, turn.color, &number.to_string()));
                }
            }
        }
        notes
    }

    fn stone(&self, point: Point, color: Color, mark: &str) -> String {
        let (fill, ink) =
            if color == Color::Black { ("black", "white") } else { ("white", "black") };
        let ((x, y), radius) = (self.place(point.column(), point.row()), 0.47 * self.cell);
        let stone = format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="black"/>"#
        );
        if mark.is_empty() { stone } else { stone + &self.label((x, y), 0.62, ink, mark) }
    }
}
