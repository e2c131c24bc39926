use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Cell;
use ratatui::style::Color as Ink;
use tempfile::TempDir;

use super::theme::{RING, stone_ink};
use super::*;
use crate::play::session::tests::{EASY, FRIENDS, ending, session};
use kosumi::board::{Color, Size};
use kosumi::rules::diagram::at;
use kosumi::rules::{Game, Rules};
use kosumi::sitting::Seats;

/// A screen on a pretend terminal, redrawn after every event as the real one is.
struct Player {
    screen: Screen,
    terminal: Terminal<TestBackend>,
    state: TempDir,
}

impl Player {
    fn new(game: Game, seats: Seats, theme: Theme) -> Self {
        Self::with_state(game, seats, theme, tempfile::tempdir().unwrap())
    }

    fn with_state(game: Game, seats: Seats, theme: Theme, state: TempDir) -> Self {
        let screen = Screen::new(session(game, seats, state.path()), theme);
        let terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        let mut player = Self { screen, terminal, state };
        player.draw();
        player
    }

    fn friends() -> Self {
        Self::new(Game::default(), FRIENDS, Theme::Colored)
    }

    fn restart(self) -> Self {
        drop(self.screen);
        Self::with_state(Game::default(), EASY, Theme::Colored, self.state)
    }

    fn draw(&mut self) {
        self.terminal.draw(|frame| self.screen.draw(frame)).unwrap();
    }

    fn resize(&mut self, width: u16, height: u16) {
        self.terminal.backend_mut().resize(width, height);
        self.draw();
    }

    fn send(&mut self, event: Event) {
        self.screen.handle(event);
        self.screen.session.settle().unwrap();
        self.draw();
    }

    fn keys(&mut self, codes: &[KeyCode]) {
        codes.iter().for_each(|&code| self.send(Event::Key(code.into())));
    }

    fn types(&mut self, text: &str) {
        let key = |letter| if letter == '\n' { KeyCode::Enter } else { KeyCode::Char(letter) };
        self.keys(&text.chars().map(key).collect::<Vec<_>>());
    }

    fn click_at(&mut self, Position { x, y }: Position) {
        let kind = MouseEventKind::Down(MouseButton::Left);
        self.send(Event::Mouse(MouseEvent {
            kind,
            column: x,
            row: y,
            modifiers: KeyModifiers::NONE,
        }));
    }

    /// Clicks the last place where `label` can be read.
    fn click(&mut self, label: &str) {
        let text = self.text();
        let before = &text[..text.rfind(label).unwrap_or_else(|| panic!("no {label} in\n{text}"))];
        let x = before.chars().rev().take_while(|&letter| letter != '\n').count();
        self.click_at(Position::new(x as u16, before.matches('\n').count() as u16));
    }

    fn text(&self) -> String {
        let buffer = self.terminal.backend().buffer();
        let rows = buffer.content.chunks(buffer.area.width.max(1).into());
        rows.map(|row| {
            row.iter().map(Cell::symbol).collect::<String>().trim_end().to_owned() + "\n"
        })
        .collect()
    }

    #[track_caller]
    fn sees(&self, words: &str) {
        assert!(self.text().contains(words), "no {words:?} in\n{}", self.text());
    }

    fn cell(&self, point: &str) -> &Cell {
        &self.terminal.backend().buffer()[self.screen.grid.unwrap().cell(at(point))]
    }

    fn moves(&self) -> Vec<String> {
        self.screen.session.game().turns().iter().map(|turn| turn.mv.to_string()).collect()
    }
}

#[test]
fn without_colour_the_whole_game_is_told_in_characters() {
    let mut player = Player::new(Game::default(), FRIENDS, Theme::Plain);
    player.types("a2\na1\nb1\ng7\n");
    player.keys(&[KeyCode::Left]);
    assert_eq!(player.text(), include_str!("plain_screen.txt"), "\n{}", player.text());
    let cells = &player.terminal.backend().buffer().content;
    assert!(cells.iter().all(|cell| (cell.fg, cell.bg) == (Ink::Reset, Ink::Reset)));
}

#[test]
fn every_size_fits_80_by_24_and_its_corners_can_be_clicked() {
    for size in (2..=19).filter_map(Size::new) {
        for (width, height) in [(80, 24), (81, 25), (120, 43), (250, 70)] {
            let mut player =
                Player::new(Game::new(size, 6.5, Rules::SIMPLE), FRIENDS, Theme::Colored);
            player.resize(width, height);
            let grid = player.screen.grid.unwrap();
            assert!(size.points().all(|point| grid.point_at(grid.cell(point)) == Some(point)));
            let last = size.side() - 1;
            let corners = [Point::new(0, last), Point::new(last, 0)];
            corners.iter().for_each(|&corner| player.click_at(grid.cell(corner)));
            assert_eq!(player.moves(), corners.map(|corner| corner.to_string()));
            for words in ["Friend", "Pass", "Hint", "Undo", "Resign", "New game", "Save", "komi"] {
                player.sees(words);
            }
            player.sees("Captures B 0, W 0");
        }
    }
}

#[test]
fn any_terminal_size_can_be_drawn_and_a_small_one_says_what_it_needs() {
    let mut player = Player::new(Game::new(Size::MAX, 6.5, Rules::SIMPLE), FRIENDS, Theme::Colored);
    for typed in ["a1\n", "?", "xnew 5\n", "\n", "s\n"] {
        player.resize(80, 24);
        player.types(typed);
        for width in [0, 1, 20, 63, 64, 78, 79, 80] {
            (0..26).for_each(|height| player.resize(width, height));
        }
    }
    player.resize(60, 10);
    player.sees("needs a terminal of 64×20");
}

#[test]
fn a_red_ring_marks_only_the_last_stone() {
    let mut player = Player::friends();
    player.types("E5\nC3\n");
    let (last, earlier) = (player.cell("C3"), player.cell("E5"));
    assert_eq!((last.symbol(), last.fg, last.bg), ("○", RING, stone_ink(Color::White)));
    assert_eq!((earlier.symbol(), earlier.bg), (" ", stone_ink(Color::Black)));
}

#[test]
fn arrows_stop_at_the_edge_and_enter_plays() {
    let mut player = Player::friends();
    player.keys(&[KeyCode::Left; 12]);
    player.keys(&[KeyCode::Up, KeyCode::Enter, KeyCode::Right, KeyCode::Char(' ')]);
    assert_eq!(player.moves(), ["A6", "B6"]);
}

#[test]
fn column_letters_are_never_taken_for_shortcuts() {
    let mut player = Player::new(Game::new(Size::MAX, 6.5, Rules::SIMPLE), FRIENDS, Theme::Colored);
    player.types("q16\nr4\np3\nh10\ns2\nn1\nu\n");
    assert_eq!(player.moves(), ["Q16", "R4", "P3", "H10", "S2"]);
}

#[test]
fn undo_takes_the_answer_with_it_against_the_computer_only() {
    let mut player = Player::new(Game::default(), EASY, Theme::Colored);
    player.types("e5\n");
    assert_eq!(player.moves().len(), 2);
    player.click("Undo");
    assert_eq!(player.moves().len(), 0);
    player.click("Friend");
    player.types("e5\nc3\n");
    player.click("Undo");
    assert_eq!(player.moves(), ["E5"]);
}

#[test]
fn the_screen_answers_while_the_computer_thinks() {
    let mut player = Player::new(Game::default(), EASY, Theme::Colored);
    player.screen.handle(Event::Key(KeyCode::Enter.into()));
    player.draw();
    player.sees("Thinking");
    player.screen.handle(Event::Key(KeyCode::Char('?').into()));
    player.draw();
    player.sees("How to play Go");
}

#[test]
fn the_choices_at_the_top_work_by_mouse_and_by_tab() {
    let mut player = Player::new(Game::default(), EASY, Theme::Colored);
    player.click("Medium");
    player.sees("White  Computer, Medium");
    player.keys(&[KeyCode::BackTab, KeyCode::Enter]);
    player.sees("White  You");
    assert_eq!(player.moves().len(), 1);
}

#[test]
fn an_illegal_move_says_why() {
    let mut player = Player::friends();
    player.types("a2\nb2\nb1\nc1\nb1\n");
    player.sees("B1 is occupied");
    player.types("e5\na1\nb1\n");
    player.sees("B1 retakes the");
    player.types("a9\nj2\nb9\nh1\nj1\n");
    player.sees("J1 is suicide");
}

#[test]
fn the_end_shows_the_warning_then_each_area_and_the_result() {
    let mut player = Player::new(ending(), FRIENDS, Theme::Colored);
    player.click("Pass");
    player.sees("The white stone at A4");
    assert_eq!(player.cell("A4").symbol(), "×");
    player.types("a5\np\na3\np\np\n");
    for words in ["Black wins by 0.5 points.", "Black's area: 28", "White's area: 21 + 6.5 komi"] {
        player.sees(words);
    }
    assert_eq!((player.cell("A4").symbol(), player.cell("A4").fg), ("■", stone_ink(Color::Black)));
    assert_eq!((player.cell("F7").symbol(), player.cell("F7").fg), ("■", stone_ink(Color::White)));
}

#[test]
fn resigning_and_starting_again_ask_first() {
    let mut player = Player::friends();
    player.types("e5\n");
    for button in ["Resign", "New game"] {
        player.click(button);
        player.click_at(player.screen.grid.unwrap().cell(at("A1")));
        player.click("Cancel");
        player.sees("White to play");
    }
    player.types("r\n\n");
    player.sees("White resigned.");
    player.click("New game");
    player.click("13×13");
    assert_eq!(
        *player.screen.session.game(),
        Game::new(Size::new(13).unwrap(), 6.5, Rules::CHINESE)
    );
}

#[test]
fn saving_over_another_file_takes_a_deliberate_yes() {
    let mut player = Player::friends();
    let file = player.state.path().join("notes.sgf");
    std::fs::write(&file, "precious").unwrap();
    player.types("e5\n");
    player.click("Save");
    player.send(Event::Paste(file.display().to_string()));
    player.types("\n");
    player.sees("Replace that file?");
    player.types("\n");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "precious");
    player.send(Event::Paste(file.display().to_string()));
    player.keys(&[KeyCode::Enter, KeyCode::Right, KeyCode::Enter]);
    assert!(std::fs::read_to_string(&file).unwrap().contains("B[ee]"));
}

#[test]
fn a_game_left_by_ctrl_c_is_offered_until_it_is_discarded() {
    let mut player = Player::friends();
    player.types("e5\nc3\n");
    player.send(Event::Key(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL)));
    assert!(player.screen.has_quit);

    let mut player = player.restart();
    player.click("Later");
    assert_eq!(player.moves().len(), 0);
    let mut player = player.restart();
    player.types("\ng7\n");
    assert_eq!(player.moves(), ["E5", "C3", "G7"]);
    let mut player = player.restart();
    player.click("Discard");
    assert!(player.restart().screen.dialog.is_none());
}

#[test]
fn the_help_page_scrolls_through_the_rules_and_six_tips() {
    let mut player = Player::friends();
    player.click("Help");
    let mut read = player.text();
    for _ in 0..3 {
        player.keys(&[KeyCode::PageDown]);
        read += &player.text();
    }
    for term in
        ["Suicide", "Ko", "Corners", "Connect", "Two eyes", "Atari", "Keep eyes", "Clean up"]
    {
        assert!(read.contains(&format!("│ {term} ")), "{term}");
    }
    player.keys(&[KeyCode::Esc]);
    player.sees("Black to play");
}
