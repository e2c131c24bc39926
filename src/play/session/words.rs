//! What a session says to the players.

use super::notice::{Notice, counted};
use super::state::{End, Session};
use crate::play::seats::{Opponent, Seats};
use crate::play::thinker::Question;
use kosumi::board::{Color, Move};
use kosumi::engine::{Level, Rank};
use kosumi::rules::Counting;

pub fn ranks() -> String {
    format!(
        "Type a rank from {} to {}, or auto to have it follow your results.",
        Rank::WEAKEST,
        Rank::STRONGEST
    )
}

/// Such as "Hard" or "12k".
pub fn strength(seats: Seats) -> String {
    let auto = if seats.follows_results { " (auto)" } else { "" };
    seats.rank.map_or(level_name(seats.level).into(), |rank| format!("{rank}{auto}"))
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Easy => "Easy",
        Level::Medium => "Medium",
        Level::Hard => "Hard",
        Level::Max => "Max",
    }
}

impl Session {
    /// What has happened since the person last acted, and any trouble that lasts.
    pub fn notices(&self) -> Vec<Notice> {
        let trouble = self.autosave_failure.as_ref().map(|error| {
            Notice::warning(format!("Autosave failed: {error}. Save to keep this game."))
        });
        self.notices.iter().cloned().chain(trouble).collect()
    }

    /// Such as "9×9, simple rules".
    pub fn terms(&self) -> String {
        let rules = self.game.rules().name().unwrap_or("custom");
        format!("{}, {rules} rules", self.game.size().dimensions())
    }

    pub fn pairing(&self) -> String {
        match self.seats.opponent {
            Opponent::Friend => "Two friends take turns.".into(),
            Opponent::Computer => {
                format!("You play {} against {}.", self.seats.person.name(), strength(self.seats))
            }
        }
    }

    /// Whose turn it is, or what is being waited for.
    pub fn turn(&self) -> String {
        match self.pending() {
            Some(Question::Turn) => "Thinking".into(),
            Some(Question::Review) => {
                let done = self.inquiry.as_ref().map_or(0, |inquiry| inquiry.steps());
                format!("Review {}%", 100 * done / self.game.turns().len().max(1))
            }
            _ if self.is_reviewing() => "Review".into(),
            Some(Question::Hint) => "Finding a hint".into(),
            Some(Question::BeforePass | Question::Count) => "Counting".into(),
            _ if self.is_over() => "Game over".into(),
            _ if self.seats.opponent == Opponent::Computer && self.awaits_person() => {
                "Your turn".into()
            }
            _ => format!("{} to play", self.game.to_move().name()),
        }
    }

    /// Such as "B 12, W 9 + 6.5 komi: W+3.5".
    pub fn count(&self) -> String {
        let score = self.score();
        let [black, white] = score.points.0;
        let lead = if score.winner().is_some() { score.to_string() } else { "even".into() };
        format!("B {black}, W {white} {}: {lead}", self.komi())
    }

    pub fn captures(&self) -> String {
        let [black, white] = Color::BOTH.map(|color| self.game.captures(color));
        format!("B {black}, W {white}")
    }

    /// The result of a finished game, and then how it came about.
    pub fn result(&self) -> Option<(String, Vec<String>)> {
        let wins = |winner: Color| match self.seats.opponent {
            Opponent::Computer if winner == self.seats.person => "You win".to_owned(),
            _ => format!("{} wins", winner.name()),
        };
        if let End::Resigned(loser) = self.end.filter(|_| !self.is_reviewing())? {
            return Some((
                format!("{}.", wins(!loser)),
                std::iter::once(format!("{} resigned.", loser.name()))
                    .chain(self.rank_news())
                    .collect(),
            ));
        }
        let score = self.score();
        let headline = match score.winner() {
            Some(winner) => {
                let margin = score.to_string()[2..].parse().unwrap_or(score.lead().abs());
                format!("{} by {}.", wins(winner), counted(margin, "point"))
            }
            None => "The game is a draw.".into(),
        };
        let measure = match self.game.rules().counting {
            Counting::Area => "area",
            Counting::Territory => "score",
        };
        let [black, white] = score.points.0;
        let mut details = vec![
            format!("Black's {measure}: {black}"),
            format!("White's {measure}: {white} {}", self.komi()),
        ];
        if self.turned_by.any() {
            let stones = counted(self.turned_by.count() as f64, "dead stone");
            details.push(format!(
                "{stones} left on the board turned the result. Type play on to capture."
            ));
        }
        details.extend(self.rank_news());
        if self.game.rules().removes_dead {
            details.push("Pick a stone to mark its group dead or alive.".into());
        }
        Some((headline, details))
    }

    /// What to say on the way out.
    pub fn farewell(&self) -> Option<String> {
        match &self.autosave_failure {
            Some(error) => Some(format!("The unfinished game could not be kept: {error}.")),
            None if self.is_in_progress() => {
                Some("The game is kept. Run `kosumi play` to go on with it.".into())
            }
            None => None,
        }
    }

    /// Komi with any bonus for a handicap and the button, as a term of White's sum.
    fn komi(&self) -> String {
        let komi = self.score().compensation;
        format!("{} {} komi", if komi < 0.0 { '-' } else { '+' }, komi.abs())
    }

    pub(super) fn describe_move(&self, color: Color, mv: Move, captured: u32) -> Notice {
        let is_you = self.seats.opponent == Opponent::Computer && color == self.seats.person;
        let who = if is_you { "You" } else { color.name() };
        Notice::plain(match (mv, captured) {
            (Move::Pass, _) if self.game.ending_passes() == 0 => {
                format!("{who} passed and took the button, for half a point.")
            }
            (Move::Pass, _) if self.awaits_person() => {
                format!("{who} passed. One more pass ends the game.")
            }
            (Move::Pass, _) => format!("{who} passed."),
            (_, 0) => format!("{who} played {mv}."),
            _ => format!("{who} played {mv} and captured {}.", counted(captured.into(), "stone")),
        })
    }
}
