//! What a sitting says to the players.

use super::notice::{Notice, counted};
use super::question::Question;
use super::seats::Opponent;
use super::state::{End, NextRank, Sitting};
use crate::board::{Color, Move};
use crate::rules::Counting;

impl Sitting {
    /// Such as "9×9, simple rules".
    pub fn terms(&self) -> String {
        let rules = self.game.rules().name().unwrap_or("custom");
        format!("{}, {rules} rules", self.game.size().dimensions())
    }

    pub fn pairing(&self) -> String {
        match self.seats.opponent {
            Opponent::Friend => "Two friends take turns.".into(),
            Opponent::Computer => {
                format!("You play {} against {}.", self.seats.person.name(), self.seats.strength())
            }
        }
    }

    /// Whose turn it is, or what is being waited for.
    pub fn turn(&self, pending: Option<Question>) -> String {
        match pending {
            Some(Question::Turn) => "Thinking".into(),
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
        if let End::Resigned(loser) = self.end? {
            return Some((format!("{}.", wins(!loser)), self.remarks_on_result()));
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
        let sums = [
            format!("Black's {measure}: {black}"),
            format!("White's {measure}: {white} {}", self.komi()),
        ];
        Some((headline, sums.into_iter().chain(self.remarks_on_result()).collect()))
    }

    /// What there is to say of it beyond the winner and the sums.
    pub fn remarks_on_result(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(End::Resigned(loser)) = self.end {
            remarks.push(format!("{} resigned.", loser.name()));
        }
        if self.turned_by.any() {
            let stones = counted(self.turned_by.count() as f64, "dead stone");
            remarks
                .push(format!("{stones} left on the board turned the result. Play on to capture."));
        }
        remarks.extend(self.rank_news());
        if self.can_play_on() && self.game.rules().removes_dead {
            remarks.push("Pick a stone to mark its group dead or alive.".into());
        }
        remarks
    }

    /// As SGF's `RE` spells it.
    pub fn recorded_result(&self) -> Option<String> {
        self.end.filter(|_| self.is_touched).map(|end| match end {
            End::Resigned(loser) => format!("{}+R", (!loser).letter()),
            End::Counted(_) => self.score().to_string(),
        })
    }

    /// What the last result has changed.
    fn rank_news(&self) -> Option<String> {
        Some(match (self.next_rank.as_ref()?, self.seats.rank?) {
            (NextRank::Moved(next), rank) if *next > rank => format!("Next game: up to {next}."),
            (NextRank::Moved(next), rank) if *next < rank => format!("Next game: down to {next}."),
            (NextRank::Moved(next), _) => format!("Next game: {next} again, the end of the scale."),
            (NextRank::NotEven, rank) => format!("Next game: {rank} again. Only even games count."),
            (NextRank::NotKept(why), _) => {
                Notice::plain(format!("The result is not kept: {why}.")).text
            }
        })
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
