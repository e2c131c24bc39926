//! The review as a picture: the win rate, with the worst mistakes marked and listed.

use super::{Summary, tick_step};
use crate::board::Color;

const WIDTH: f32 = 800.0;
const LEFT: f32 = 64.0;
const RIGHT: f32 = WIDTH - 32.0;
const TOP: f32 = 100.0;
const BOTTOM: f32 = 340.0;
const LIST_TOP: f32 = BOTTOM + 62.0;
const LINE_HEIGHT: f32 = 22.0;

const INK: &str = "#1f2328";
const FAINT_INK: &str = "#59636e";
const RULE: &str = "#d8dee4";
const PAPER: &str = "#ffffff";

pub fn chart(summary: &Summary) -> String {
    let moves = summary.review.verdicts.len();
    let x = |number: usize| LEFT + (RIGHT - LEFT) * number as f32 / moves as f32;
    let y = |win_rate: f32| BOTTOM - (BOTTOM - TOP) * win_rate;
    let listed = Color::BOTH.map(|color| summary.worst_mistakes(color).len());
    let height = LIST_TOP + LINE_HEIGHT * (1 + listed[0].max(listed[1]).max(1)) as f32;

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif">"#
        ),
        format!("<title>{}</title>", escape(&summary.title())),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="{PAPER}"/>"#),
        text((LEFT, 32.0), Style::Title, &summary.title()),
        text((LEFT, 54.0), Style::Note("start"), &summary.terms()),
        text((LEFT, TOP - 14.0), Style::Heading, "Black's chance to win"),
    ];
    let standings = summary.review.standings().enumerate();
    let curve: String =
        standings.map(|(at, it)| format!("{:.1},{:.1} ", x(at), y(it.win_rate))).collect();
    let even = y(0.5);
    parts.push(format!(
        r##"<polygon points="{curve}{RIGHT},{even} {LEFT},{even}" fill="#dcebfa"/>"##
    ));
    for percent in [0_u8, 25, 50, 75, 100] {
        let (level, ink) =
            (y(f32::from(percent) / 100.0), if percent == 50 { FAINT_INK } else { RULE });
        parts.push(format!(r#"<path d="M{LEFT} {level}H{RIGHT}" stroke="{ink}"/>"#));
        parts.push(text((LEFT - 12.0, level + 4.0), Style::Note("end"), &format!("{percent}%")));
    }
    for number in (0..=moves).step_by(tick_step(moves, 12)) {
        let label = if number == 0 { "move 0".to_owned() } else { number.to_string() };
        parts.push(text((x(number), BOTTOM + 26.0), Style::Note("middle"), &label));
    }
    parts.push(format!(
        r##"<polyline points="{curve}" fill="none" stroke="#0969da" stroke-width="2" stroke-linejoin="round"/>"##
    ));
    for (color, left) in [(Color::Black, LEFT), (Color::White, LEFT.midpoint(RIGHT))] {
        for mistake in summary.worst_mistakes(color) {
            let number = mistake.played.number;
            parts.push(stone((x(number), y(mistake.after.win_rate)), color, number));
        }
        parts.extend(list(summary, color, left));
    }
    parts.join("\n") + "\n</svg>\n"
}

fn list(summary: &Summary, color: Color, left: f32) -> Vec<String> {
    let mut parts = vec![text((left, LIST_TOP), Style::Heading, &summary.player(color))];
    let mistakes = summary.worst_mistakes(color);
    if mistakes.is_empty() {
        parts.push(text((left, LIST_TOP + LINE_HEIGHT), Style::Note("start"), "No clear mistakes"));
    }
    for (row, verdict) in mistakes.into_iter().enumerate() {
        let baseline = LIST_TOP + LINE_HEIGHT * (row + 1) as f32;
        let (played, better, loss) = (verdict.played, verdict.best_line[0], verdict.loss);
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

fn text((x, y): (f32, f32), style: Style, words: &str) -> String {
    let style = match style {
        Style::Title => format!(r#"font-size="16" font-weight="bold" fill="{INK}""#),
        Style::Heading => format!(r#"font-size="13" font-weight="bold" fill="{INK}""#),
        Style::Note(anchor) => {
            format!(r#"font-size="12" text-anchor="{anchor}" fill="{FAINT_INK}""#)
        }
    };
    format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{}</text>"#, escape(words))
}

fn escape(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
