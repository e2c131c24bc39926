//! The help page, which takes the whole screen and scrolls.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Widget};

use super::grid::centred;
use super::theme::Theme;
use crate::play::help::{self, Section};
use kosumi::rules::Game;

const MOST_WIDTH: u16 = 90;
const TERM_WIDTH: usize = 13;
/// The border and its padding.
const FRAME_WIDTH: u16 = 4;

/// Draws the page, and brings `scroll` back within it.
pub fn draw(game: &Game, theme: Theme, scroll: &mut u16, area: Rect, buffer: &mut Buffer) {
    let width = area.width.min(MOST_WIDTH);
    let mut lines = Vec::new();
    for section in [help::rules(game), help::tips(), controls(), help::words()] {
        lines.push(Span::styled(format!(" {} ", section.title), theme.chosen()).into());
        for (term, text) in &section.entries {
            let terms = std::iter::once(*term).chain(std::iter::repeat(""));
            for (term, text) in terms.zip(wrap(text, usize::from(width - FRAME_WIDTH) - TERM_WIDTH))
            {
                lines.push(Line::from(vec![format!("{term:TERM_WIDTH$}").bold(), text.into()]));
            }
        }
        lines.push(Line::default());
    }
    lines.pop();

    let page = centred(area, width, lines.len() as u16 + 2);
    let hidden = lines.len() as u16 + 2 - page.height;
    *scroll = hidden.min(*scroll);
    let footer = match hidden - *scroll {
        0 => " Esc or a click goes back to the game ",
        _ => " ↓ More below: arrows or wheel. Esc or a click goes back ",
    };
    let frame = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.quiet())
        .padding(Padding::horizontal(1))
        .title(Line::styled(" How to play Go ", Style::reset().bold()).centered())
        .title_bottom(Line::styled(footer, theme.warning()).centered());
    Paragraph::new(lines).block(frame).scroll((*scroll, 0)).render(page, buffer);
}

fn controls() -> Section {
    Section::new(
        "Controls",
        &[
            ("Mouse", "Click a point or a button."),
            ("Arrows", "Move the cursor. Enter or Space plays there."),
            ("Tab", "Go through the buttons. Enter presses one, and Esc returns to the board."),
            ("Ctrl-C", "Leave. An unfinished game is offered again next time."),
        ],
    )
}

/// Breaks at spaces, so that each entry can hang beside its term.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
