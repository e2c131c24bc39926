//! The review for a terminal of 80 columns.

use super::{Summary, tick_step};
use crate::board::Color;

const COLUMNS: usize = 72;
const ROWS: usize = 10;
/// A cell filled from the bottom, in eighths.
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn report(summary: &Summary) -> String {
    let mut lines = vec![summary.title(), summary.terms(), String::new()];
    lines.extend(chart(summary));
    for color in Color::BOTH {
        lines.push(String::new());
        lines.extend(mistakes(summary, color));
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn chart(summary: &Summary) -> Vec<String> {
    let rates: Vec<f32> = summary.review.standings().map(|standing| standing.win_rate).collect();
    let width = if rates.len() < COLUMNS { COLUMNS - COLUMNS % rates.len() } else { COLUMNS };
    let column_of = |number: usize| number * width / rates.len();
    // Where moves share a column, it shows the standing after the last of them.
    let rate_in = |column: usize| rates[((column + 1) * rates.len() - 1) / width];

    let mut lines = vec!["Black's chance to win (B and W mark the mistakes below)".to_owned()];
    for row in (0..ROWS).rev() {
        let is_middle = row == ROWS / 2;
        let cell = |column| {
            let eighths = (rate_in(column) * (8 * ROWS) as f32).round() as usize;
            match eighths.saturating_sub(8 * row).min(8) {
                0 if is_middle => '_',
                filled => BARS[filled],
            }
        };
        let label = match row {
            0 => "0%",
            _ if is_middle => "50%",
            _ if row == ROWS - 1 => "100%",
            _ => "",
        };
        lines.push(format!("{label:>4} │{}", (0..width).map(cell).collect::<String>()));
    }

    let mut axis = vec!['─'; width];
    for color in Color::BOTH {
        for mistake in summary.worst_mistakes(color) {
            let mark = &mut axis[column_of(mistake.played.number)];
            *mark = if *mark == '─' || *mark == color.letter() { color.letter() } else { '*' };
        }
    }
    lines.push(format!("     └{}", String::from_iter(axis)));
    let ticks = (0..rates.len()).step_by(tick_step(rates.len(), 8));
    let numbers =
        ticks.fold(String::new(), |line, number| format!("{line:0$}{number}", column_of(number)));
    lines.push(format!("move  {numbers}"));
    lines
}

fn mistakes(summary: &Summary, color: Color) -> Vec<String> {
    let (worst, player) = (summary.worst_mistakes(color), summary.player(color));
    let heading = match summary.review.worst_mistakes(color, usize::MAX).len() {
        0 => return vec![format!("{player}: no clear mistakes")],
        1 => format!("{player}: 1 mistake"),
        all if all == worst.len() => format!("{player}: {all} mistakes"),
        all => format!("{player}: the worst {} of {all} mistakes", worst.len()),
    };
    let rows = worst.iter().map(|verdict| {
        let (played, better, loss) = (verdict.played, verdict.best_line[0], verdict.loss);
        let (points, percent) = (loss.points, 100.0 * loss.win_rate);
        format!("{:6}  {:6}  {better:6}  {points:11.1}  {percent:12.0}%", played.number, played.mv)
    });
    let columns = "  Move  Played  Better  Points lost  Win rate lost".to_owned();
    [heading, columns].into_iter().chain(rows).collect()
}
