//! A count for a person to read.

use kosumi::board::{Bitboard, Color, Point};

use super::counted::CountedGame;
use crate::report::diagram::Excerpt;
use crate::report::printable;

pub fn text(name: &str, counted: &CountedGame) -> String {
    let (position, status) = (counted.game.position(), counted.count.status);
    let (territory, gaps) = (counted.territory(), counted.gaps());
    let mark = |point: Point| match (position.color_at(point), status.dead.contains(point)) {
        (Some(Color::Black), false) => 'X',
        (Some(Color::White), false) => 'O',
        (Some(Color::Black), true) => 'x',
        (Some(Color::White), true) => 'o',
        _ if gaps.contains(point) => '?',
        _ if territory[Color::Black].contains(point) => 'b',
        _ if territory[Color::White].contains(point) => 'w',
        _ => '.',
    };
    let board = Excerpt { position, focus: Bitboard::none(), margin: 0, line: &[], played: None };
    let mut lines = vec![printable::line(format_args!("{name}: {}", counted.terms()))];
    lines.extend(board.lines_with(mark));
    let legend = [
        (true, "b, w: territory"),
        (status.dead.any(), "x, o: dead stones"),
        (gaps.any(), "?: a gap in a border"),
    ];
    let legend: Vec<_> =
        legend.into_iter().filter_map(|(is_used, it)| is_used.then_some(it)).collect();
    lines.push(format!("    {}", legend.join("; ")));
    for (heading, stones) in [("Dead", status.dead), ("In seki", status.seki - status.dead)] {
        let listed = position.size().points().filter(|&point| stones.contains(point));
        let listed: Vec<_> = listed.map(|point| point.to_string()).collect();
        lines.extend(stones.any().then(|| format!("{heading}: {}", listed.join(" "))));
    }
    lines.extend(counted.sentences());
    lines.join("\n") + "\n\n"
}
