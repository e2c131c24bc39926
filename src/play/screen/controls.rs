//! The buttons, and the questions that some of them ask first.

use std::path::PathBuf;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::theme::Theme;
use crate::play::command::Command;
use crate::play::session::{Session, ranks};
use kosumi::board::{Color, Move, Size};
use kosumi::engine::{Level, Rank};
use kosumi::sitting::{Opponent, RankChoice, Seats, level_name};

/// What a button does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Press {
    /// As if it had been typed, so it may ask first.
    Command(Command),
    /// The answer to a question.
    Confirmed(Command),
    Cancel,
    SaveAsTyped,
    Resume,
    Later,
    Discard,
}

#[derive(Clone, Debug)]
pub struct Button {
    pub label: String,
    pub press: Press,
    /// For one of several choices, whether it is the chosen one.
    chosen: Option<bool>,
    /// Whether typing its first letter does the same.
    has_letter: bool,
}

impl Button {
    pub fn new(label: impl Into<String>, press: Press) -> Self {
        Self { label: label.into(), press, chosen: None, has_letter: false }
    }

    fn choice(label: &str, command: Command, chosen: bool) -> Self {
        Self { chosen: Some(chosen), ..Self::new(label, Press::Command(command)) }
    }

    pub fn width(&self) -> u16 {
        self.label.chars().count() as u16 + 2
    }

    pub fn draw(&self, area: Rect, is_focused: bool, theme: Theme, buffer: &mut Buffer) {
        let style = match self.chosen {
            _ if is_focused => theme.focused(),
            Some(true) => theme.chosen(),
            _ => theme.button(),
        };
        let is_boxed = theme == Theme::Plain && self.chosen != Some(false);
        let (open, close) = if is_boxed { ("[", "]") } else { (" ", " ") };
        let (letter, rest) = self.label.split_at(usize::from(self.has_letter));
        let letter = Span::styled(letter, Style::new().underlined());
        let line = Line::from(vec![open.into(), letter, rest.into(), close.into()]);
        buffer.set_line(area.x, area.y, &line.style(style).centered(), area.width);
    }
}

/// The choices at the top of the screen, each group with its caption.
pub fn choices(seats: Seats) -> Vec<(&'static str, Vec<Button>)> {
    let opponents = [("Computer", Opponent::Computer), ("Friend", Opponent::Friend)]
        .map(|(label, it)| Button::choice(label, Command::Opponent(it), it == seats.opponent));
    let is_chosen = |level| seats.rank.is_none() && level == seats.level;
    let levels =
        Level::ALL.map(|it| Button::choice(level_name(it), Command::Level(it), is_chosen(it)));
    let rank = seats.rank.map_or("Rank".into(), |rank| format!("{:4}", rank.to_string()));
    let rank = Button::choice(&rank, Command::Rank(None), seats.rank.is_some());
    let colors =
        Color::BOTH.map(|it| Button::choice(it.name(), Command::Color(it), it == seats.person));
    let mut groups = vec![("", opponents.to_vec())];
    if seats.opponent == Opponent::Computer {
        groups.extend([
            ("Level", levels.into_iter().chain([rank]).collect()),
            ("You", colors.to_vec()),
        ]);
    }
    groups
}

/// The buttons beside the board.
pub fn actions(session: &Session) -> Vec<Button> {
    let first = if session.is_reviewing() {
        vec![("Back", Command::Back), ("Next", Command::Review), ("Done", Command::Done)]
    } else if session.sitting.is_over() {
        let play_on = session.sitting.can_play_on().then_some(("Play on", Command::PlayOn));
        [("Review", Command::Review), ("Undo", Command::Undo)].into_iter().chain(play_on).collect()
    } else {
        vec![
            ("Pass", Command::Play(Move::Pass)),
            ("Hint", Command::Hint),
            ("Undo", Command::Undo),
            ("Resign", Command::Resign),
        ]
    };
    let rest = [
        ("New game", Command::New(None)),
        ("Save", Command::Save(None)),
        ("Help", Command::Help),
        ("Quit", Command::Quit),
    ];
    let button = |(label, command): (&str, Command)| Button {
        has_letter: label[..1].parse().as_ref() == Ok(&command),
        ..Button::new(label, Press::Command(command))
    };
    first.into_iter().chain(rest).map(button).collect()
}

/// A question beside the board. Nothing else can be done until it is answered.
pub enum Dialog {
    /// The game on show was kept from last time. This one is played if it is declined.
    Resume(Box<Session>),
    Resign,
    Rank,
    New(Size),
    SaveAs,
    Overwrite(PathBuf),
}

impl Dialog {
    /// The question, and what there is to know about it.
    pub fn words(&self, session: &Session) -> (String, String) {
        let (question, detail) = match self {
            Self::Resume(_) => (
                "Go on with this game?",
                format!(
                    "It was left at move {}. {} Later starts afresh and keeps it for next time.",
                    session.game().turns().len(),
                    session.sitting.pairing()
                ),
            ),
            Self::Resign => {
                ("Resign?", format!("{} wins the game.", (!session.sitting.resigner()).name()))
            }
            Self::Rank => ("Play against which rank?", ranks()),
            Self::New(_) if session.sitting.is_in_progress() => {
                ("Start a new game?", "This one is lost unless you have saved it.".into())
            }
            Self::New(_) => ("Start a new game?", "Choose the board.".into()),
            Self::SaveAs => ("Save the game as SGF", "Type a file name, or keep this one.".into()),
            Self::Overwrite(file) => {
                ("Replace that file?", format!("{} already exists.", file.display()))
            }
        };
        (question.into(), detail)
    }

    /// The answers. Enter picks the first, until the focus is moved.
    pub fn buttons(&self) -> Vec<Button> {
        let cancel = Button::new("Cancel", Press::Cancel);
        let confirm = |label: &str, command| Button::new(label, Press::Confirmed(command));
        match self {
            Self::Resume(_) => vec![
                Button::new("Resume", Press::Resume),
                Button::new("Later", Press::Later),
                Button::new("Discard", Press::Discard),
            ],
            Self::Resign => vec![confirm("Resign", Command::Resign), cancel],
            Self::Rank => {
                let choose = |label: &str, choice| confirm(label, Command::Rank(Some(choice)));
                let some = Rank::playable()
                    .step_by(5)
                    .map(|it| choose(&it.to_string(), RankChoice::Fixed(it)));
                [choose("Auto", RankChoice::Auto)].into_iter().chain(some).chain([cancel]).collect()
            }
            Self::New(first) => {
                let usual = [9, 13, 19].into_iter().filter_map(Size::new);
                let sizes = [*first].into_iter().chain(usual.filter(|size| size != first));
                let start = |size: Size| confirm(&size.dimensions(), Command::New(Some(size)));
                sizes.map(start).chain([cancel]).collect()
            }
            Self::SaveAs => vec![Button::new("Save", Press::SaveAsTyped), cancel],
            Self::Overwrite(file) => vec![
                Button::new("Another name", Press::Command(Command::Save(None))),
                confirm("Replace", Command::Overwrite(file.clone())),
            ],
        }
    }
}
