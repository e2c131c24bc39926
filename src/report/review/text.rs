//! The review for a terminal of 80 columns.

use super::game::ReviewedGame;
use crate::report::diagram::Excerpt;
use kosumi::board::Color;
use kosumi::review::{Costly, Lost, Standing};

/// The moves of a better line that are shown.
const SHOWN: usize = 5;

const COLUMNS: usize = 72;
const ROWS: usize = 8;
/// A cell filled from the bottom, in eighths.
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn report(game: &ReviewedGame) -> String {
    let mut lines = vec![game.title(), game.terms(), game.judged_by(), String::new()];
    lines.push("Black's chance to win (B and W mark the moves listed below)".to_owned());
    lines.extend(chart(game, |it| it.win_rate, ["0%", "50%", "100%"].map(String::from)));
    let range = game.lead_range();
    lines.extend([String::new(), "Black's lead in points".to_owned()]);
    let labels = [format!("-{range}"), "0".into(), format!("+{range}")];
    lines.extend(chart(game, |it| 0.5 + it.lead / range / 2.0, labels));
    for color in Color::BOTH {
        lines.push(String::new());
        lines.extend(costliest(game, color));
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// `height` goes from 0 to 1, and `labels` are for the bottom, the middle and the top.
fn chart(
    game: &ReviewedGame,
    height: impl Fn(Standing) -> f32,
    labels: [String; 3],
) -> Vec<String> {
    let rates: Vec<f32> = game.review.standings().map(height).collect();
    let width = if rates.len() < COLUMNS { COLUMNS - COLUMNS % rates.len() } else { COLUMNS };
    let column_of = |place: usize| place * width / rates.len();
    // Where moves share a column, it shows the standing after the last of them.
    let rate_in = |column: usize| rates[((column + 1) * rates.len() - 1) / width];

    let mut lines = Vec::new();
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
            0 => &labels[0],
            _ if is_middle => &labels[1],
            _ if row == ROWS - 1 => &labels[2],
            _ => "",
        };
        lines.push(format!("{label:>4} │{}", (0..width).map(cell).collect::<String>()));
    }

    let mut axis = vec!['─'; width];
    for color in Color::BOTH {
        for costly in game.costliest(color) {
            let mark = &mut axis[column_of(game.place_of(costly.verdict.played.number))];
            *mark = if *mark == '─' || *mark == color.letter() { color.letter() } else { '*' };
        }
    }
    lines.push(format!("     └{}", String::from_iter(axis)));
    let label = |line: String, (place, number)| format!("{line:0$}{number}", column_of(place));
    let numbers = game.ticks(8).fold(String::new(), label);
    lines.push(format!("move  {numbers}"));
    lines
}

fn costliest(game: &ReviewedGame, color: Color) -> Vec<String> {
    let mistakes = match game.review.worst_mistakes(color, usize::MAX).len() {
        0 => "no clear mistakes".to_owned(),
        1 => "1 clear mistake".to_owned(),
        count => format!("{count} clear mistakes"),
    };
    let mut lines = vec![format!("{}: {mistakes}", game.player(color))];
    lines.push(mean_losses(game.review.lost_by_phase(color)));
    for costly in game.costliest(color) {
        let (verdict, played) = (costly.verdict, costly.verdict.played);
        let (points, percent) = (verdict.loss.points, 100.0 * verdict.loss.win_rate);
        let better: Vec<_> =
            (1..=SHOWN).zip(&verdict.best_line).map(|(n, mv)| format!("{n} {mv}")).collect();
        lines.push(String::new());
        lines.push(format!(
            "  Move {}, {} (#), lost {points:.1} points and {percent:.0}%.",
            played.number, played.mv
        ));
        lines.push(format!("  Better: {}.", better.join(", ")));
        lines.extend(repetition(&costly).map(|note| format!("  {note}")));
        let (line, played) = (&verdict.best_line, verdict.played.mv.point());
        let (line, focus) =
            (&line[..line.len().min(SHOWN)], line[0].point().into_iter().chain(played).collect());
        lines.extend(Excerpt { position: &verdict.before, focus, margin: 3, line, played }.lines());
    }
    lines
}

pub fn mean_losses(by_phase: [Lost; 3]) -> String {
    let phases = ["opening", "middle game", "endgame"].into_iter().zip(by_phase);
    let means: Vec<_> =
        phases.filter_map(|(name, lost)| Some(format!("{name} {:.1}", lost.mean()?))).collect();
    if means.is_empty() {
        "  No moves".into()
    } else {
        format!("  Points lost a move: {}", means.join(", "))
    }
}

pub fn repetition(&Costly { first, last, .. }: &Costly) -> Option<String> {
    (first < last).then(|| format!("That point was left from move {first} to move {last}."))
}
