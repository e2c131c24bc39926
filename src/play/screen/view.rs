//! Lays out the screen and draws all but the board itself.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect, Size as Extent};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::board::BoardView;
use super::controls::{self, Button, Dialog};
use super::grid::{Grid, centred};
use super::{Screen, help_page};
use crate::play::command::Command;
use kosumi::board::{Color, Move};
use kosumi::sitting::{Notice, Opponent};

const PANEL: Extent = Extent::new(32, 20);
const GUTTER: u16 = 2;
/// The choices above the board and the status line below it, each with a blank line.
const BAR_ROWS: u16 = 4;
const LEAST: Extent = Extent::new(64, 20);
/// What the choices and the status line take when nothing in them is shortened.
const FULL_WIDTH: u16 = 80;
const SPINNER: [&str; 4] = ["·  ", "·· ", "···", "   "];

impl Screen {
    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let (area, size) = (frame.area(), self.session.game().size());
        let buffer = frame.buffer_mut();
        self.buttons.clear();
        let room = Extent::new(
            area.width.saturating_sub(PANEL.width + GUTTER),
            area.height.saturating_sub(BAR_ROWS),
        );
        let has_room = area.width >= LEAST.width && area.height >= LEAST.height;
        self.grid = Grid::fit(size, room).filter(|_| has_room);
        let Some(mut grid) = self.grid else { return self.draw_too_small(area, buffer) };
        if let Some(scroll) = &mut self.help {
            return help_page::draw(self.session.game(), self.theme, scroll, area, buffer);
        }

        let body_width = grid.area.width + GUTTER + PANEL.width;
        let body_height = grid.area.height.max(PANEL.height).min(room.height);
        let page = centred(area, body_width.max(FULL_WIDTH), body_height + BAR_ROWS);
        let [top, _, body, _, bottom] =
            Layout::vertical([1, 1, body_height, 1, 1].map(Constraint::Length)).areas(page);
        let [wood, _, panel] =
            Layout::horizontal([grid.area.width, GUTTER, PANEL.width].map(Constraint::Length))
                .areas(centred(body, body_width, body_height));
        grid.area = centred(wood, grid.area.width, grid.area.height);
        self.grid = Some(grid);

        let cursor = (self.shows_cursor && self.focus.is_none()).then_some(self.cursor);
        BoardView { session: &self.session, grid, theme: self.theme, cursor }.draw(buffer);
        self.draw_panel(centred(panel, PANEL.width, PANEL.height), buffer);
        self.draw_choices(top, buffer);
        self.status_line(bottom.width).centered().render(bottom, buffer);
    }

    fn draw_too_small(&self, area: Rect, buffer: &mut Buffer) {
        let board = Grid::least(self.session.game().size());
        let width = LEAST.width.max(board.width + GUTTER + PANEL.width);
        let height = LEAST.height.max(board.height + BAR_ROWS);
        let text = format!(
            "This board needs a terminal of {width}×{height}, and this one is {}×{}. Enlarge it, \
             or press q to quit.",
            area.width, area.height
        );
        Paragraph::new(text).wrap(Wrap { trim: true }).render(area, buffer);
    }

    fn draw_choices(&mut self, row: Rect, buffer: &mut Buffer) {
        let has_captions = row.width >= FULL_WIDTH;
        let mut x = row.x;
        for (caption, buttons) in controls::choices(self.session.sitting.seats()) {
            let caption = if has_captions && !caption.is_empty() {
                format!(" {caption} ")
            } else {
                String::new()
            };
            buffer.set_string(x, row.y, &caption, self.theme.quiet());
            x += caption.len() as u16;
            for button in buttons {
                self.draw_button(&button, x, row.y, self.dialog.is_none(), buffer);
                x += button.width();
            }
            x += u16::from(has_captions);
        }
    }

    fn draw_panel(&mut self, area: Rect, buffer: &mut Buffer) {
        let gap = Constraint::Length(u16::from(area.height >= PANEL.height));
        let [one, three] = [1, 3].map(Constraint::Length);
        let [title, _, players, rule, news, prompt, _, buttons] =
            Layout::vertical([one, gap, three, one, Constraint::Fill(1), one, one, three])
                .areas(area);
        let terms = Span::styled(format!("  {}", self.session.sitting.terms()), self.theme.quiet());
        let brand = if terms.width() + 6 <= title.width.into() { "kosumi" } else { "" };
        Line::from(vec![brand.bold(), terms]).render(title, buffer);
        let [black, white] = Color::BOTH.map(|color| self.player(color));
        Paragraph::new(vec![black, Line::default(), white]).render(players, buffer);
        Line::styled("─".repeat(rule.width.into()), self.theme.quiet()).render(rule, buffer);
        Paragraph::new(self.news()).wrap(Wrap { trim: false }).render(news, buffer);
        if self.takes_text() {
            self.prompt(prompt.width).render(prompt, buffer);
        }

        let answers = self.dialog.as_ref().map(|dialog| dialog.buttons());
        let (mut x, mut y) = (buttons.x, buttons.y);
        for button in answers.unwrap_or_else(|| controls::actions(&self.session)) {
            if x + button.width() > buttons.right() {
                (x, y) = (buttons.x, y + 2);
            }
            self.draw_button(&button, x, y, true, buffer);
            x += button.width() + 1;
        }
    }

    fn draw_button(&mut self, button: &Button, x: u16, y: u16, is_live: bool, buffer: &mut Buffer) {
        let area = Rect::new(x, y, button.width(), 1);
        button.draw(area, is_live && self.focus == Some(self.buttons.len()), self.theme, buffer);
        if is_live {
            self.buttons.push((area, button.press.clone()));
        }
    }

    fn player(&self, color: Color) -> Line<'static> {
        let seats = self.session.sitting.seats();
        let who = match seats.opponent {
            Opponent::Friend => String::new(),
            Opponent::Computer if color == seats.person => "You".into(),
            Opponent::Computer => format!("Computer, {}", seats.strength()),
        };
        let has_turn = !self.session.sitting.is_over() && self.session.game().to_move() == color;
        let style = if has_turn { Style::new().bold() } else { Style::new() };
        Line::from(vec![
            self.theme.chip(color),
            Span::styled(format!(" {}  {who}", color.name()).trim_end().to_owned(), style),
            Span::styled(if has_turn { "  ◄" } else { "" }, self.theme.warning()),
        ])
    }

    /// The open question, or else the result and what has just happened.
    fn news(&self) -> Vec<Line<'static>> {
        if let Some(dialog) = &self.dialog {
            let (question, detail) = dialog.words(&self.session);
            return vec![
                question.bold().into(),
                Line::default(),
                Notice::plain(detail).text.into(),
            ];
        }
        let notices = self.session.notices();
        let mut lines = Vec::new();
        if let Some((headline, details)) = self.session.result() {
            lines.push(Line::styled(format!(" {headline} "), self.theme.chosen()));
            if notices.is_empty() {
                lines.extend((details.len() < 3).then(Line::default));
                lines.extend(details.into_iter().map(Line::from));
            }
        }
        for Notice { text, is_warning } in notices {
            lines.push(Line::styled(
                text,
                if is_warning { self.theme.warning() } else { Style::new() },
            ));
        }
        if lines.is_empty()
            && self.session.sitting.awaits_person()
            && self.session.pending().is_none()
        {
            lines.extend([
                "Click a point to play there, or move with the arrow keys and press Enter.".into(),
                Line::default(),
                "New to Go? Press ? for help.".into(),
            ]);
        }
        lines
    }

    /// What has been typed, and what Enter would make of it.
    fn prompt(&self, width: u16) -> Line<'static> {
        let aside = match (&self.dialog, self.typed.parse()) {
            (Some(Dialog::SaveAs), _) if self.typed.is_empty() => {
                Notice::plain(self.session.suggested_file().display().to_string()).text
            }
            (None, _) if self.typed.is_empty() && !self.session.sitting.is_over() => {
                "type a point, such as B2".into()
            }
            (None, Ok(command)) => {
                meaning(&command).map(|it| format!(" Enter: {it}")).unwrap_or_default()
            }
            _ => String::new(),
        };
        let room = usize::from(width) - 3;
        Line::from(vec![
            "> ".bold(),
            tail(&self.typed, room).bold(),
            Span::styled(" ", Style::new().reversed()),
            Span::styled(tail(&aside, room), self.theme.quiet()),
        ])
    }

    fn status_line(&self, width: u16) -> Line<'static> {
        let session = &self.session;
        let spinner =
            if session.pending().is_some() { SPINNER[self.beat % SPINNER.len()] } else { "" };
        let line = |turn_width: usize, count: &'static str, captures: &'static str| {
            Line::from(vec![
                format!("{:turn_width$}", session.turn() + spinner).bold(),
                Span::styled(count, self.theme.quiet()),
                session.sitting.count().into(),
                Span::styled(captures, self.theme.quiet()),
                session.sitting.captures().into(),
            ])
        };
        let forms =
            [line(13, "  │  Count ", "  │  Captures "), line(0, " │ Count ", " │ Captures ")];
        let fitting = forms.into_iter().find(|line| line.width() <= width.into());
        fitting.unwrap_or_else(|| line(0, " │ ", " │ Took "))
    }
}

fn meaning(command: &Command) -> Option<&'static str> {
    Some(match command {
        Command::Play(Move::Place(_)) => "play there",
        Command::Play(Move::Pass) => "pass",
        Command::Hint => "hint",
        Command::Undo => "undo",
        Command::Resign => "resign",
        Command::New(_) => "new game",
        Command::Save(_) => "save",
        Command::Quit => "quit",
        _ => return None,
    })
}

/// As much of the end of `text` as fits in `width` columns.
fn tail(text: &str, width: usize) -> String {
    let starts = text.char_indices().rev().map(|(start, _)| start);
    let start = starts.take_while(|&start| Span::raw(&text[start..]).width() <= width).last();
    text[start.unwrap_or(text.len())..].to_owned()
}
