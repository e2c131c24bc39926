//! A mistake as a page to print: its two lines on two boards, in black and white.

use crate::report::svg::{Board, LINE_HEIGHT, page, paragraph, text};
use kosumi::board::Move;
use kosumi::review::{Line, Mistake, ReviewedGame};

const WIDTH: f32 = 900.0;
const MARGIN: f32 = 30.0;
const BOARD: f32 = (WIDTH - 3.0 * MARGIN) / 2.0;
const BOARD_TOP: f32 = 110.0;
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
        let board = Board { size, cell, left, top: BOARD_TOP };
        parts.push(text((left, BOARD_TOP - 10.0), r#"font-size="15" font-weight="bold""#, heading));
        parts.extend(board.grid());
        let notes = draw_line(&board, mistake, line, &mut parts);
        let notes = super::text::wrap(&notes.join(", "), COLUMNS);
        bottom = bottom.max(paragraph(&notes, (left, below), &mut parts));
    }
    for sentence in mistake.explanation() {
        bottom =
            paragraph(&super::text::wrap(&sentence, 2 * COLUMNS), (MARGIN, bottom), &mut parts);
    }
    page(&mistake.headline(), (WIDTH, bottom + LINE_HEIGHT), &parts)
}

/// As in a book, captured stones stay. It returns a note on each move that cannot be drawn.
fn draw_line(
    board: &Board,
    mistake: &Mistake,
    line: &Line,
    parts: &mut Vec<String>,
) -> Vec<String> {
    let at_stake = mistake.stake.map(|stake| stake.stones());
    for point in mistake.before.occupied().points() {
        let mark = if at_stake.is_some_and(|it| it.contains(point)) { "△" } else { "" };
        parts.extend(mistake.before.color_at(point).map(|it| board.stone(point, it, mark)));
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
                parts.push(board.stone(point, turn.color, &number.to_string()));
            }
        }
    }
    notes
}
