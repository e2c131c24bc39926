//! The full-screen game: its state, and what keys and clicks do to it.

mod board;
mod controls;
mod grid;
mod help_page;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod view;

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
pub use terminal::run;

use self::controls::{Dialog, Press};
use self::grid::Grid;
use self::theme::Theme;
use super::command::{Command, file_name};
use super::session::Session;
use kosumi::board::{Move, Point};
use kosumi::sitting::Notice;

const MAX_TYPED_BYTES: usize = 4096;
const PAGE_LINES: i16 = 15;

struct Screen {
    session: Session,
    theme: Theme,
    cursor: Point,
    /// The cursor hides after a move, so as not to cover the new stone's ring.
    shows_cursor: bool,
    /// A point, a command or a file name on its way to Enter.
    typed: String,
    dialog: Option<Dialog>,
    /// The button that Enter would press, as an index into `buttons`.
    focus: Option<usize>,
    /// How far the help page is scrolled, while it is open.
    help: Option<u16>,
    /// The live buttons and the board, as they were last drawn.
    buttons: Vec<(Rect, Press)>,
    grid: Option<Grid>,
    /// Turns the spinner.
    beat: usize,
    has_quit: bool,
}

impl Screen {
    fn new(session: Session, theme: Theme) -> Self {
        let mut screen = Self {
            session,
            theme,
            cursor: Point::new(0, 0),
            shows_cursor: true,
            typed: String::new(),
            dialog: None,
            focus: None,
            help: None,
            buttons: Vec::new(),
            grid: None,
            beat: 0,
            has_quit: false,
        };
        screen.offer_kept_game();
        screen
    }

    /// Shows the newest unfinished game in place of the fresh one, or else begins.
    fn offer_kept_game(&mut self) {
        match self.session.newest_kept() {
            Some(kept) => {
                let fresh = std::mem::replace(&mut self.session, kept);
                self.ask(Dialog::Resume(Box::new(fresh)));
            }
            None => self.session.begin(),
        }
        self.centre_cursor();
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.key(key),
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::Paste(text) if self.takes_text() => self.type_text(&text),
            _ => {}
        }
    }

    fn key(&mut self, key: KeyEvent) {
        // AltGr arrives as both modifiers, with an ordinary character.
        if key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) == KeyModifiers::CONTROL {
            match key.code {
                KeyCode::Char('c' | 'd') => self.has_quit = true,
                KeyCode::Char('u') => self.typed.clear(),
                KeyCode::Char('h') => drop(self.typed.pop()),
                KeyCode::Char('j') => self.key(KeyCode::Enter.into()),
                _ => {}
            }
            return;
        }
        if self.help.is_some() {
            return match key.code {
                KeyCode::Up => self.scroll_help(-1),
                KeyCode::Down => self.scroll_help(1),
                KeyCode::PageUp => self.scroll_help(-PAGE_LINES),
                KeyCode::PageDown | KeyCode::Char(' ') => self.scroll_help(PAGE_LINES),
                _ => self.help = None,
            };
        }
        if self.grid.is_none() {
            // The terminal is too small to show what a key would do.
            self.has_quit = key.code == KeyCode::Char('q');
            return;
        }
        let on_buttons = self.focus.is_some();
        let is_reviewing = self.session.is_reviewing() && self.dialog.is_none();
        match key.code {
            KeyCode::Tab => self.move_focus(true),
            KeyCode::BackTab => self.move_focus(false),
            KeyCode::Right | KeyCode::Down if on_buttons => self.move_focus(true),
            KeyCode::Left | KeyCode::Up if on_buttons => self.move_focus(false),
            KeyCode::Left if is_reviewing => self.obey(Command::Back),
            KeyCode::Right if is_reviewing => self.obey(Command::Review),
            KeyCode::Esc if is_reviewing => self.obey(Command::Done),
            KeyCode::Left => self.move_cursor(-1, 0),
            KeyCode::Right => self.move_cursor(1, 0),
            KeyCode::Up => self.move_cursor(0, 1),
            KeyCode::Down => self.move_cursor(0, -1),
            KeyCode::Enter => self.enter(),
            KeyCode::Char(' ') if self.typed.is_empty() => self.enter(),
            KeyCode::Esc => self.press(Press::Cancel),
            KeyCode::Backspace => drop(self.typed.pop()),
            KeyCode::Char('?') | KeyCode::F(1) if self.typed.is_empty() => self.help = Some(0),
            KeyCode::Char(letter) if self.takes_text() => self.type_text(&letter.to_string()),
            _ => {}
        }
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        let cell = Position::new(mouse.column, mouse.row);
        let grid = self.grid.filter(|_| self.dialog.is_none() && self.help.is_none());
        let point = grid.and_then(|grid| grid.point_at(cell));
        match mouse.kind {
            MouseEventKind::ScrollUp => self.scroll_help(-3),
            MouseEventKind::ScrollDown => self.scroll_help(3),
            MouseEventKind::Moved => {
                // A mouse that rests on the stone just played leaves its ring in view.
                if point != Some(self.cursor) {
                    self.shows_cursor = point.is_some();
                }
                self.cursor = point.unwrap_or(self.cursor);
            }
            MouseEventKind::Down(MouseButton::Left) if self.help.is_some() => self.help = None,
            MouseEventKind::Down(MouseButton::Left) => {
                let button = self.buttons.iter().find(|(area, _)| area.contains(cell));
                let on_board = point.map(|point| Press::Command(Command::Play(point.into())));
                if let Some(press) = button.map(|(_, press)| press.clone()).or(on_board) {
                    self.press(press);
                }
            }
            _ => {}
        }
    }

    fn takes_text(&self) -> bool {
        self.help.is_none() && matches!(self.dialog, None | Some(Dialog::SaveAs | Dialog::Rank))
    }

    fn type_text(&mut self, text: &str) {
        for letter in text.chars().filter(|letter| !letter.is_control()) {
            if self.typed.len() < MAX_TYPED_BYTES {
                self.typed.push(letter);
            }
        }
        if matches!(self.dialog, None | Some(Dialog::Rank)) {
            self.focus = None;
            self.typed.parse().into_iter().for_each(|point| self.point_cursor(point));
        }
    }

    fn enter(&mut self) {
        if let Some((_, press)) = self.focus.and_then(|index| self.buttons.get(index)) {
            self.press(press.clone());
        } else if !self.typed.is_empty() {
            match std::mem::take(&mut self.typed).parse() {
                Ok(command) => self.press(Press::Command(command)),
                Err(reason) => self.session.sitting.tell(Notice::warning(reason)),
            }
        } else if self.session.is_reviewing() {
            self.obey(Command::Review);
        } else if self.shows_cursor {
            self.press(Press::Command(Command::Play(self.cursor.into())));
        } else {
            self.shows_cursor = true;
        }
    }

    fn press(&mut self, press: Press) {
        let typed = std::mem::take(&mut self.typed);
        self.focus = None;
        match (press, self.dialog.take()) {
            (Press::Command(command), _) => self.command(command),
            (Press::Confirmed(command), _) => self.obey(command),
            (Press::SaveAsTyped, _) if typed.trim().is_empty() => {
                self.command(Command::Save(Some(self.session.suggested_file())));
            }
            (Press::SaveAsTyped, _) => self.command(Command::Save(Some(file_name(&typed)))),
            (Press::Resume, _) => self.session.begin(),
            (press, Some(Dialog::Resume(fresh))) => {
                let declined = std::mem::replace(&mut self.session, *fresh);
                if press == Press::Discard {
                    declined.discard();
                }
                self.session.begin();
                self.centre_cursor();
            }
            (Press::Cancel | Press::Later | Press::Discard, _) => {}
        }
    }

    /// Obeys a command, after asking if it would lose something or needs a choice.
    fn command(&mut self, command: Command) {
        match command {
            Command::Help => self.help = Some(0),
            Command::Quit => self.has_quit = true,
            Command::Resign if !self.session.sitting.is_over() => self.ask(Dialog::Resign),
            Command::New(size) if size.is_none() || self.session.sitting.is_in_progress() => {
                self.ask(Dialog::New(size.unwrap_or(self.session.game().size())));
            }
            Command::Rank(None) => self.ask(Dialog::Rank),
            Command::Save(None) => self.ask(Dialog::SaveAs),
            Command::Save(Some(file)) if self.session.would_overwrite(&file) => {
                self.ask(Dialog::Overwrite(file));
            }
            command => self.obey(command),
        }
    }

    fn obey(&mut self, command: Command) {
        if let Command::Play(Move::Place(point)) = command {
            self.point_cursor(point);
        }
        self.shows_cursor &= !matches!(command, Command::Play(_));
        let changes_game = matches!(command, Command::New(_) | Command::Resume);
        self.session.obey(command);
        if changes_game {
            self.centre_cursor();
        }
    }

    fn ask(&mut self, dialog: Dialog) {
        (self.dialog, self.focus) = (Some(dialog), Some(0));
    }

    /// Goes round the buttons, and by way of the board unless a question is open.
    fn move_focus(&mut self, forward: bool) {
        let board = self.buttons.len();
        let stops = (board + usize::from(self.dialog.is_none())).max(1);
        let next = (self.focus.unwrap_or(board) + if forward { 1 } else { stops - 1 }) % stops;
        self.focus = (next != board).then_some(next);
    }

    fn move_cursor(&mut self, right: isize, up: isize) {
        let size = self.session.game().size();
        let step = |from: usize, by, lines: usize| from.saturating_add_signed(by).min(lines - 1);
        self.typed.clear();
        self.point_cursor(Point::new(
            step(self.cursor.column(), right, size.width()),
            step(self.cursor.row(), up, size.height()),
        ));
    }

    fn point_cursor(&mut self, point: Point) {
        if self.session.game().size().contains(point) {
            (self.cursor, self.shows_cursor) = (point, true);
        }
    }

    fn centre_cursor(&mut self) {
        let size = self.session.game().size();
        self.point_cursor(Point::new(size.width() / 2, size.height() / 2));
        self.shows_cursor = self.session.game().turns().is_empty();
    }

    fn scroll_help(&mut self, lines: i16) {
        self.help = self.help.map(|scroll| scroll.saturating_add_signed(lines));
    }
}
