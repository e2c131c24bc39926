//! Draws the board: wood, lines, stones and marks.

use ratatui::buffer::Buffer;
use ratatui::layout::Position;
use ratatui::style::{Color as Ink, Style};

use super::grid::{Grid, Scale};
use super::theme::{CURSOR, HINT, RING, Theme, WOOD, stone_ink};
use crate::play::session::Session;
use kosumi::board::{Color, Move, Point};
use kosumi::rules::star_points;

/// A stone in block characters, centred on its point. The lowest row is drawn inverted, since
/// only the lower blocks come in eighths in every font.
const MEDIUM_STONE: [&str; 3] = [" ▃▄▃ ", "▐███▌", " ▅▄▅ "];
const LARGE_STONE: [&str; 3] = [" ▃▆▇▆▃ ", "▐█████▌", " ▅▂▁▂▅ "];

/// The wood that shows between two medium stones of one colour, one above the other.
const SEAM: [char; 3] = ['►', '━', '◄'];

pub struct BoardView<'a> {
    pub session: &'a Session,
    pub grid: Grid,
    pub theme: Theme,
    pub cursor: Option<Point>,
}

impl BoardView<'_> {
    pub fn draw(&self, buffer: &mut Buffer) {
        buffer.set_style(self.grid.area, self.theme.board(!self.has_block_stones()));
        self.draw_lines(buffer);
        self.draw_labels(buffer);
        let game = self.session.game();
        for point in game.size().points() {
            match game.color_at(point) {
                Some(color) if self.has_block_stones() => {
                    self.draw_block_stone(buffer, point, color)
                }
                Some(color) => {
                    self.mark(buffer, point, 0, self.theme.stone_glyph(color), stone_ink(color));
                }
                None => {}
            }
        }
        self.draw_marks(buffer);
    }

    fn has_block_stones(&self) -> bool {
        self.theme == Theme::Colored && self.grid.scale != Scale::Small
    }

    fn draw_lines(&self, buffer: &mut Buffer) {
        let (right, top) = (self.grid.size.width() - 1, self.grid.size.height() - 1);
        let (first, end) =
            (self.grid.cell(Point::new(0, top)), self.grid.cell(Point::new(right, 0)));
        let (across, down) = self.grid.scale.pitch();
        let third = |at, first, end| usize::from(at > first) + usize::from(at == end);
        for y in first.y..=end.y {
            for x in first.x..=end.x {
                let crossings = [["┌", "┬", "┐"], ["├", "┼", "┤"], ["└", "┴", "┘"]];
                buffer[(x, y)].set_symbol(match ((x - first.x) % across, (y - first.y) % down) {
                    (0, 0) => crossings[third(y, first.y, end.y)][third(x, first.x, end.x)],
                    (0, _) => "│",
                    (_, 0) => "─",
                    _ => " ",
                });
            }
        }
        for point in star_points(self.grid.size) {
            buffer[self.grid.cell(point)].set_symbol("╋");
        }
    }

    fn draw_labels(&self, buffer: &mut Buffer) {
        let area = self.grid.area;
        let lit = self.theme.mark(CURSOR).not_dim();
        let style = |is_lit| if is_lit { lit } else { self.theme.label() };
        for index in 0..self.grid.size.width() {
            let x = self.grid.cell(Point::new(index, 0)).x;
            let letter = Point::column_letter(index).to_string();
            let column_style = style(self.cursor.is_some_and(|point| point.column() == index));
            buffer.set_string(x, area.y, &letter, column_style);
            if self.grid.has_footer {
                buffer.set_string(x, area.bottom() - 1, &letter, column_style);
            }
        }
        for index in 0..self.grid.size.height() {
            let y = self.grid.cell(Point::new(0, index)).y;
            let row_style = style(self.cursor.is_some_and(|point| point.row() == index));
            buffer.set_string(area.x + 1, y, format!("{:>2}", index + 1), row_style);
            buffer.set_string(area.right() - 3, y, (index + 1).to_string(), row_style);
        }
    }

    /// Stones go down in reading order. Where one shares cells with the stone before or above it,
    /// each takes half, or a seam of wood parts two of one colour.
    fn draw_block_stone(&self, buffer: &mut Buffer, point: Point, color: Color) {
        let game = self.session.game();
        let is_medium = self.grid.scale == Scale::Medium;
        let left = point.column().checked_sub(1).map(|column| Point::new(column, point.row()));
        let left = left.and_then(|left| game.color_at(left));
        let has_above = is_medium && point.row() + 1 < game.size().height();
        let above = has_above.then(|| game.color_at(Point::new(point.column(), point.row() + 1)));
        let ink = stone_ink(color);
        let centre = self.grid.cell(point);
        let reach = self.grid.scale.pitch().0 / 2;
        for (row, glyphs) in (0..).zip(if is_medium { MEDIUM_STONE } else { LARGE_STONE }) {
            for (column, glyph) in (0..).zip(glyphs.chars()).filter(|&(_, glyph)| glyph != ' ') {
                let (glyph, fg, bg) = match (row, column, above.flatten(), left) {
                    (0, _, Some(other), _) if other == color => {
                        (SEAM[usize::from(column) - 1], WOOD, ink)
                    }
                    (0, _, Some(other), _) => ('▄', ink, stone_ink(other)),
                    (1, 0, _, Some(other)) if other == color => ('┃', WOOD, ink),
                    (1, 0, _, Some(other)) => (glyph, ink, stone_ink(other)),
                    (1, ..) if glyph == '█' => (' ', ink, ink),
                    (2, ..) => (glyph, WOOD, ink),
                    _ => (glyph, ink, WOOD),
                };
                let cell = &mut buffer[(centre.x + column - reach, centre.y + row - 1)];
                cell.set_char(glyph).set_fg(fg).set_bg(bg);
            }
        }
    }

    fn draw_marks(&self, buffer: &mut Buffer) {
        let (session, theme) = (self.session, self.theme);
        let game = session.game();
        let territory = session.territory();
        for color in Color::BOTH {
            let glyph = theme.pick("■", if color == Color::Black { "b" } else { "w" });
            let glyph =
                if self.grid.scale == Scale::Small { theme.pick("▪", glyph) } else { glyph };
            for point in (territory[color] & game.position().empty()).points() {
                self.mark(buffer, point, 0, glyph, stone_ink(color));
            }
        }
        if let Some(Move::Place(point)) = game.last_move() {
            if self.has_block_stones() {
                self.mark(buffer, point, 0, "○", RING);
            } else {
                self.flank(buffer, point, ["(", ")"], RING);
            }
        }
        for point in session.dead().points() {
            let Some(color) = game.color_at(point) else { continue };
            let glyph = theme.pick("×", if color == Color::Black { "x" } else { "o" });
            let ink = stone_ink(if self.has_block_stones() { !color } else { color });
            self.mark(buffer, point, 0, glyph, ink);
        }
        if let Some(point) = self.cursor {
            self.flank(buffer, point, ["[", "]"], CURSOR);
            if self.has_block_stones()
                && session.sitting.awaits_person()
                && game.color_at(point).is_none()
            {
                self.mark(buffer, point, 0, "●", stone_ink(game.to_move()));
            }
        }
        if let Some(point) = session.hinted() {
            let style = theme
                .pick(Style::new().fg(stone_ink(Color::White)).bg(HINT), Style::new().reversed());
            let Position { x, y } = self.grid.cell(point);
            match self.grid.scale {
                Scale::Small => buffer.set_string(x, y, "?", style.bold().not_dim()),
                _ => buffer.set_string(x - 1, y, " ? ", style.bold().not_dim()),
            }
        }
    }

    fn flank(&self, buffer: &mut Buffer, point: Point, [left, right]: [&str; 2], ink: Ink) {
        self.mark(buffer, point, -1, left, ink);
        self.mark(buffer, point, 1, right, ink);
    }

    /// Writes on a point, or `shift` columns beside it, and keeps the background.
    fn mark(&self, buffer: &mut Buffer, point: Point, shift: i16, glyph: &str, ink: Ink) {
        let Position { x, y } = self.grid.cell(point);
        let cell = &mut buffer[(x.saturating_add_signed(shift), y)];
        cell.set_symbol(glyph).set_style(self.theme.mark(ink).not_dim());
    }
}
