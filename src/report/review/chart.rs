//! The review as a picture: the win rate and the lead, with the mistakes marked and listed.

use crate::report::svg;
use kosumi::board::Color;
use kosumi::review::{ReviewedGame, Standing};

const WIDTH: f32 = 800.0;
const LEFT: f32 = 64.0;
const RIGHT: f32 = WIDTH - 32.0;
/// Where each of the two plots begins.
const TOPS: [f32; 2] = [100.0, 320.0];
const PLOT_HEIGHT: f32 = 150.0;
const LIST_TOP: f32 = TOPS[1] + PLOT_HEIGHT + 62.0;
const LINE_HEIGHT: f32 = 22.0;

const INK: &str = "#1f2328";
const FAINT_INK: &str = "#59636e";
const RULE: &str = "#d8dee4";
const PAPER: &str = "#ffffff";

pub fn svg(game: &ReviewedGame) -> String {
    let listed = Color::BOTH.map(|color| game.review.mistakes_of(color).count());
    let height = LIST_TOP + LINE_HEIGHT * (1 + listed[0].max(listed[1]).max(1)) as f32 + 12.0;

    let mut parts = vec![
        text((LEFT, 32.0), Style::Title, &game.title()),
        text((LEFT, 54.0), Style::Note("start"), &game.terms()),
        text((RIGHT, height - 10.0), Style::Note("end"), &game.judged_by()),
    ];
    let (range, percents) = (game.lead_range(), ["0%", "50%", "100%"].map(String::from));
    let points = [format!("−{range}"), "0".into(), format!("+{range}")];
    parts.extend(plot(game, TOPS[0], "Black's chance to win", percents, |it| it.win_rate));
    parts.extend(plot(game, TOPS[1], "Black's lead in points", points, |it| {
        0.5 + it.lead / range / 2.0
    }));
    parts.extend(list(game, Color::Black, LEFT));
    parts.extend(list(game, Color::White, LEFT.midpoint(RIGHT)));
    svg::page(&game.title(), (WIDTH, height), &parts)
}

/// `height` goes from 0 to 1, and `labels` are for the bottom, the middle and the top.
fn plot(
    game: &ReviewedGame,
    top: f32,
    heading: &str,
    labels: [String; 3],
    height: impl Fn(Standing) -> f32,
) -> Vec<String> {
    let moves = game.review.verdicts.len();
    let x = |place: usize| LEFT + (RIGHT - LEFT) * place as f32 / moves as f32;
    let y = |share: f32| top + PLOT_HEIGHT * (1.0 - share.clamp(0.0, 1.0));
    let standings = game.review.standings().enumerate();
    let curve: String =
        standings.map(|(at, it)| format!("{:.1},{:.1} ", x(at), y(height(it)))).collect();
    let even = y(0.5);
    let mut parts = vec![
        text((LEFT, top - 14.0), Style::Heading, heading),
        format!(r##"<polygon points="{curve}{RIGHT},{even} {LEFT},{even}" fill="#dcebfa"/>"##),
    ];
    for ((share, ink), label) in
        [(0.0, RULE), (0.5, FAINT_INK), (1.0, RULE)].into_iter().zip(labels)
    {
        parts.push(format!(r#"<path d="M{LEFT} {}H{RIGHT}" stroke="{ink}"/>"#, y(share)));
        parts.push(text((LEFT - 12.0, y(share) + 4.0), Style::Note("end"), &label));
    }
    for (tick, (place, number)) in game.ticks(13).enumerate() {
        let label = if tick == 0 { format!("move {number}") } else { number.to_string() };
        parts.push(text((x(place), y(0.0) + 26.0), Style::Note("middle"), &label));
    }
    parts.push(format!(
        r##"<polyline points="{curve}" fill="none" stroke="#0969da" stroke-width="2" stroke-linejoin="round"/>"##
    ));
    for mistake in &game.review.mistakes {
        let (played, after) = (mistake.played, game.review.verdicts[mistake.place].after);
        parts.push(stone(
            (x(game.place_of(played.number)), y(height(after))),
            played.color,
            played.number,
        ));
    }
    parts
}

fn list(game: &ReviewedGame, color: Color, left: f32) -> Vec<String> {
    let mut parts = vec![text((left, LIST_TOP), Style::Heading, &game.player(color))];
    let mistakes = Vec::from_iter(game.review.mistakes_of(color));
    if mistakes.is_empty() {
        parts.push(text((left, LIST_TOP + LINE_HEIGHT), Style::Note("start"), "No clear mistakes"));
    }
    for (row, mistake) in mistakes.iter().enumerate() {
        let baseline = LIST_TOP + LINE_HEIGHT * (row + 1) as f32;
        let (played, better, loss) = (mistake.played, mistake.suggestion().mv(), mistake.loss);
        let (points, percent) = (loss.points, 100.0 * loss.win_rate);
        let words =
            format!("{} lost {points:.1} points and {percent:.0}%; better {better}", played.mv);
        parts.push(stone((left + 10.0, baseline - 4.0), color, played.number));
        parts.push(text((left + 28.0, baseline), Style::Note("start"), &words));
    }
    parts
}

/// A stone with its move number on it.
fn stone((x, y): (f32, f32), color: Color, number: usize) -> String {
    let (fill, ink) = if color == Color::Black { (INK, PAPER) } else { (PAPER, INK) };
    let size = if number < 100 { 10 } else { 8 };
    format!(
        r#"<circle cx="{x:.1}" cy="{y:.1}" r="9.5" fill="{fill}" stroke="{INK}"/><text x="{x:.1}" y="{:.1}" font-size="{size}" text-anchor="middle" fill="{ink}">{number}</text>"#,
        y + 3.5
    )
}

#[derive(Clone, Copy)]
enum Style {
    Title,
    Heading,
    /// Small text, with its `text-anchor`.
    Note(&'static str),
}

fn text(place: (f32, f32), style: Style, words: &str) -> String {
    let style = match style {
        Style::Title => format!(r#"font-size="16" font-weight="bold" fill="{INK}""#),
        Style::Heading => format!(r#"font-size="13" font-weight="bold" fill="{INK}""#),
        Style::Note(anchor) => {
            format!(r#"font-size="12" text-anchor="{anchor}" fill="{FAINT_INK}""#)
        }
    };
    svg::text(place, &style, words)
}
