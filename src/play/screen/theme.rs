//! Colours. Text keeps the terminal's own, and whatever has a background sets both of its
//! colours from the fixed part of the 256-colour palette, so light and dark themes need no telling
//! apart.

use ratatui::style::{Color as Ink, Style};
use ratatui::text::Span;

use kosumi::board::Color;

pub const WOOD: Ink = Ink::Indexed(179);
const GRID: Ink = Ink::Indexed(94);
const FAINT_GRID: Ink = Ink::Indexed(137);
pub const RING: Ink = Ink::Indexed(196);
pub const CURSOR: Ink = Ink::Indexed(26);
pub const HINT: Ink = Ink::Indexed(28);
const BLACK: Ink = Ink::Indexed(16);
const WHITE: Ink = Ink::Indexed(231);
const SLATE: Ink = Ink::Indexed(239);
const GREY: Ink = Ink::Indexed(244);
const ORANGE: Ink = Ink::Indexed(166);

pub fn stone_ink(color: Color) -> Ink {
    match color {
        Color::Black => BLACK,
        Color::White => WHITE,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Colored,
    /// Letters for stones, since a filled circle is light on one terminal and dark on the next.
    Plain,
}

impl Theme {
    pub fn from_environment() -> Self {
        match std::env::var_os("NO_COLOR") {
            Some(value) if !value.is_empty() => Self::Plain,
            _ => Self::Colored,
        }
    }

    pub fn pick<T>(self, colored: T, plain: T) -> T {
        match self {
            Self::Colored => colored,
            Self::Plain => plain,
        }
    }

    /// A bold mark on the board.
    pub fn mark(self, ink: Ink) -> Style {
        self.pick(Style::new().fg(ink), Style::new()).bold()
    }

    /// Small stones need fainter lines to stand out.
    pub fn board(self, has_small_stones: bool) -> Style {
        let lines = if has_small_stones { FAINT_GRID } else { GRID };
        self.pick(Style::new().fg(lines).bg(WOOD), Style::new().dim())
    }

    pub fn label(self) -> Style {
        self.pick(Style::new().fg(GRID).bold(), Style::new().not_dim())
    }

    pub fn stone_glyph(self, color: Color) -> &'static str {
        self.pick("●", if color == Color::Black { "X" } else { "O" })
    }

    /// A stone among text, on its own patch of board.
    pub fn chip(self, color: Color) -> Span<'static> {
        let style = self.pick(Style::new().fg(stone_ink(color)).bg(WOOD), Style::new().bold());
        Span::styled(format!(" {} ", self.stone_glyph(color)), style)
    }

    pub fn quiet(self) -> Style {
        self.pick(Style::new().fg(GREY), Style::new().dim())
    }

    pub fn warning(self) -> Style {
        self.pick(Style::new().fg(ORANGE), Style::new()).bold()
    }

    pub fn button(self) -> Style {
        self.pick(Style::new().fg(WHITE).bg(SLATE), Style::new())
    }

    pub fn chosen(self) -> Style {
        self.pick(Style::new().fg(BLACK).bg(WOOD), Style::new()).bold()
    }

    pub fn focused(self) -> Style {
        self.pick(Style::new().fg(WHITE).bg(CURSOR), Style::new().reversed()).bold()
    }
}
