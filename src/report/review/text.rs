//! The review for a terminal of 80 columns.

use crate::report::diagram::Excerpt;
use kosumi::board::{Bitboard, Color};
use kosumi::review::{Line, Mistake, ReviewedGame, Standing};

const WIDTH: usize = 80;
const COLUMNS: usize = 72;
const ROWS: usize = 8;
/// A cell filled from the bottom, in eighths.
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn report(game: &ReviewedGame) -> String {
    let heading = [game.title(), game.terms(), game.judged_by()];
    let mut lines: Vec<_> = heading.iter().flat_map(|line| wrap(line, WIDTH)).collect();
    lines.push(String::new());
    lines.extend(wrap(&game.story().join(" "), WIDTH));
    lines.push(String::new());
    lines.push("Black's chance to win (B and W mark the moves listed below)".to_owned());
    lines.extend(chart(game, |it| it.win_rate, ["0%", "50%", "100%"].map(String::from)));
    let range = game.lead_range();
    lines.extend([String::new(), "Black's lead in points".to_owned()]);
    let labels = [format!("-{range}"), "0".into(), format!("+{range}")];
    lines.extend(chart(game, |it| 0.5 + it.lead / range / 2.0, labels));
    for color in Color::BOTH {
        lines.push(String::new());
        lines.extend(player(game, color));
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
    for mistake in &game.review.mistakes {
        let (mark, letter) =
            (&mut axis[column_of(mistake.place + 1)], mistake.played.color.letter());
        *mark = if *mark == '─' || *mark == letter { letter } else { '*' };
    }
    lines.push(format!("     └{}", String::from_iter(axis)));
    let label = |line: String, (place, number)| format!("{line:0$}{number}", column_of(place));
    let numbers = game.ticks(8).fold(String::new(), label);
    lines.push(format!("move  {numbers}"));
    lines
}

fn player(game: &ReviewedGame, color: Color) -> Vec<String> {
    let mut lines = vec![game.player(color)];
    lines.extend(game.summary(color).iter().flat_map(|it| indented(it)));
    for mistake in game.review.mistakes_of(color) {
        lines.push(String::new());
        let sentences = std::iter::once(mistake.headline()).chain(mistake.explanation());
        lines.extend(sentences.flat_map(|it| indented(&it)));
        lines.push(String::new());
        lines.extend(diagrams(mistake));
    }
    lines
}

/// The two lines: side by side if they fit.
fn diagrams(mistake: &Mistake) -> Vec<String> {
    let diagram = |heading: &str, line: &Line| {
        let moves = line.moves();
        let at_stake = mistake.stake.map_or(Bitboard::none(), |stake| stake.stones());
        let focus = at_stake | moves.iter().filter_map(|mv| mv.point()).collect();
        let excerpt =
            Excerpt { position: &mistake.before, focus, margin: 2, line: &moves, played: None };
        let heading = format!("       {heading} ({} 1)", mistake.played.color.name());
        Vec::from_iter(std::iter::once(heading).chain(excerpt.lines()))
    };
    let left = diagram("Played", &mistake.refutation);
    let right = diagram("Better", &mistake.suggestion().line);
    let [width, other] = [&left, &right].map(|it| it.iter().map(String::len).max().unwrap_or(0));
    if width + other > WIDTH {
        return [left, vec![String::new()], right].concat();
    }
    let row = |lines: &[String], row| lines.get(row).cloned().unwrap_or_default();
    let rows = 0..left.len().max(right.len());
    rows.map(|it| format!("{:width$}{}", row(&left, it), row(&right, it))).collect()
}

pub fn indented(sentence: &str) -> Vec<String> {
    let lines = wrap(sentence, WIDTH - 4).into_iter().enumerate();
    lines.map(|(place, line)| format!("{}{line}", if place == 0 { "  " } else { "    " })).collect()
}

/// Breaks at spaces, into lines of at most `width` characters if the words allow it.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut().filter(|it| it.chars().count() + word.chars().count() < width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
