//! A reviewed game, with all that the outputs show of it.

use super::phases::mean_losses;
use super::story::{result_in_words, story};
use super::verdict::Review;
use crate::board::{ByColor, Color};
use crate::rules::Game;
use crate::sgf::{Assumed, MainLine, Record};

/// A longer name is cut, so that it fits the chart.
const NAME_CHARS: usize = 30;

pub struct ReviewedGame {
    pub review: Review,
    pub start: Game,
    pub assumed: Assumed,
    pub players: ByColor<Option<String>>,
    /// These three are as the record has them.
    pub ranks: ByColor<Option<String>>,
    pub date: Option<String>,
    pub result: Option<String>,
}

impl ReviewedGame {
    pub fn new(record: &Record, line: &MainLine, review: Review) -> Self {
        let both = |names: [&str; 2]| ByColor(names.map(|name| record.game_info(name)));
        Self {
            review,
            start: line.start.clone(),
            assumed: line.assumed.clone(),
            players: both(["PB", "PW"]),
            ranks: both(["BR", "WR"]),
            date: record.game_info("DT"),
            result: record.game_info("RE"),
        }
    }

    /// Who led, where the game turned, and how it ended.
    pub fn story(&self) -> Vec<String> {
        story(&self.review, self.result.as_deref())
    }

    pub fn result_in_words(&self) -> Option<String> {
        self.result.as_deref().and_then(result_in_words)
    }

    /// How one side played, in sentences.
    pub fn summary(&self, color: Color) -> Vec<String> {
        let rank = self.review.ranks[color].estimate().map(|it| format!("Played like {it}."));
        let none = self.review.mistakes_of(color).next().is_none();
        let none = none.then(|| "No clear mistakes.".to_owned());
        [mean_losses(self.review.lost_by_phase(color)), rank, none].into_iter().flatten().collect()
    }

    /// The number of the move that led to the standing at this place in [`Review::standings`].
    /// Handicap stones that were written as moves have numbers too.
    pub fn number_at(&self, place: usize) -> usize {
        place + self.review.verdicts.first().map_or(0, |first| first.played.number - 1)
    }

    /// The reverse of [`Self::number_at`].
    pub fn place_of(&self, number: usize) -> usize {
        number - self.number_at(0)
    }

    /// The places to label on an axis, with their move numbers: about `most` round ones.
    pub fn ticks(&self, most: usize) -> impl Iterator<Item = (usize, usize)> {
        let moves = self.review.verdicts.len();
        let step = round_up((moves + 1).div_ceil(most));
        let numbered = (0..=moves).map(|place| (place, self.number_at(place)));
        numbered.filter(move |(_, number)| number % step == 0)
    }

    /// The largest lead of the game, rounded up to a figure that suits an axis.
    pub fn lead_range(&self) -> f32 {
        let most = self.review.standings().fold(4.0, |most: f32, it| most.max(it.lead.abs()));
        round_up(most.min(1e6).ceil() as usize) as f32
    }

    /// `Black`, or `Black (Ann 5k)`.
    pub fn player(&self, color: Color) -> String {
        let known = [&self.players[color], &self.ranks[color]].into_iter().flatten();
        match known.map(|it| printable(it.trim())).collect::<Vec<_>>().join(" ") {
            known if known.is_empty() => color.name().to_owned(),
            known => format!("{} ({known})", color.name()),
        }
    }

    pub fn title(&self) -> String {
        format!("{} against {}", self.player(Color::Black), self.player(Color::White))
    }

    pub fn terms(&self) -> String {
        let (size, moves) = (self.start.size(), self.review.verdicts.len());
        let note = |is_assumed: bool| if is_assumed { " (assumed)" } else { "" };
        let mut terms = vec![
            format!("{}×{}", size.width(), size.height()),
            format!("komi {}{}", self.start.komi(), note(self.assumed.komi.is_some())),
        ];
        terms.extend(
            (self.start.handicap() > 0).then(|| format!("handicap {}", self.start.handicap())),
        );
        let rules = self.start.rules().name().unwrap_or("custom");
        terms.push(format!("{rules} rules{}", note(self.assumed.rules.is_some())));
        terms.push(format!("{moves} move{}", if moves == 1 { "" } else { "s" }));
        terms.extend(self.date.as_deref().map(printable));
        // The story has any result that can be put into words.
        let odd_result = self.result.as_deref().filter(|it| result_in_words(it).is_none());
        terms.extend(odd_result.map(|result| format!("result {}", printable(result))));
        terms.join(", ")
    }

    pub fn judged_by(&self) -> String {
        format!("Judged by {}", self.review.network.as_deref().unwrap_or("playouts"))
    }
}

/// Text from a file, without what would command a terminal or break XML.
fn printable(text: &str) -> String {
    let is_shown = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().filter(is_shown).take(NAME_CHARS).collect()
}

/// The least of 1, 2, 5, 10, 20 and so on that is not below `number`.
fn round_up(number: usize) -> usize {
    let round = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    round.into_iter().find(|round| *round >= number).unwrap_or(number)
}
