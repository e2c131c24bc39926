//! The board as text.

use crate::gtp::args::Args;
use crate::gtp::output::{Reply, joined};
use crate::gtp::session::Session;
use kosumi::board::{Color, Move, Point};
use kosumi::rules::{Game, star_points};

pub fn showboard(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    let game = &session.engine.game;
    let size = game.size();
    let letters = format!("   {}", joined((0..size.width()).map(Point::column_letter), " "));
    let rows = joined((0..size.height()).rev().map(|row| draw_row(game, row)), "\n");
    let assumed = session.original.as_ref().and_then(|it| it.assumed(game).notice());
    let (summary, assumed) = (summary(game, session.to_move()), assumed.unwrap_or_default());
    Ok(format!("\n{letters}\n{rows}\n{letters}\n{summary}\n{assumed}"))
}

/// Brackets stand around the last stone, in place of the spaces.
fn draw_row(game: &Game, row: usize) -> String {
    let width = game.size().width();
    let last = game.last_move().and_then(Move::point).filter(|last| last.row() == row);
    let gap_before = |column: usize| match last {
        Some(last) if last.column() == column => '(',
        Some(last) if last.column() + 1 == column => ')',
        _ => ' ',
    };
    let stars = star_points(game.size());
    let mark = |point: Point| match game.color_at(point) {
        Some(Color::Black) => 'X',
        Some(Color::White) => 'O',
        None if stars.contains(&point) => '+',
        None => '.',
    };
    let marks: String =
        (0..width).flat_map(|column| [gap_before(column), mark(Point::new(column, row))]).collect();
    format!("{number:2}{marks}{}{number}", gap_before(width), number = row + 1)
}

fn summary(game: &Game, to_move: Color) -> String {
    let last =
        game.turns().last().map_or("none".into(), |turn| format!("{} {}", turn.color, turn.mv));
    let [black, white] = Color::BOTH.map(|color| game.captures(color));
    format!(
        "Last move: {last}\nTo move: {to_move}\nCaptures: black (X) {black}, white (O) {white}\n\
         Rules: {}, komi {}\nCount: {}",
        game.rules().name().unwrap_or("custom"),
        game.komi(),
        game.count(),
    )
}
