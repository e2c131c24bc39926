//! A reviewed game, with all that the outputs show of it.

use kosumi::board::{ByColor, Color};
use kosumi::review::{Costly, Review};
use kosumi::rules::Game;

/// A longer name is cut, so that it fits the chart.
const NAME_CHARS: usize = 30;

pub struct Summary {
    pub review: Review,
    pub start: Game,
    pub players: ByColor<Option<String>>,
    pub result: Option<String>,
    /// How many of each side's moves are listed.
    pub listed: usize,
}

impl Summary {
    pub fn costliest(&self, color: Color) -> Vec<Costly<'_>> {
        self.review.costliest(color, self.listed)
    }

    /// The largest lead of the game, rounded up to a figure that suits an axis.
    pub fn lead_range(&self) -> f32 {
        let most = self.review.standings().fold(4.0, |most: f32, it| most.max(it.lead.abs()));
        round_up(most.min(1e6).ceil() as usize) as f32
    }

    /// `Black`, or `Black (name)`.
    pub fn player(&self, color: Color) -> String {
        let side = if color == Color::Black { "Black" } else { "White" };
        let name = self.players[color].as_deref().map(printable);
        name.map_or(side.to_owned(), |name| format!("{side} ({name})"))
    }

    pub fn title(&self) -> String {
        format!("{} against {}", self.player(Color::Black), self.player(Color::White))
    }

    pub fn terms(&self) -> String {
        let (size, komi, moves) =
            (self.start.size(), self.start.komi(), self.review.verdicts.len());
        let mut terms = vec![format!("{size}×{size}"), format!("komi {komi}")];
        terms.extend(
            (self.start.handicap() > 0).then(|| format!("handicap {}", self.start.handicap())),
        );
        terms.push(format!("{} rules", self.start.rules().name().unwrap_or("custom")));
        terms.push(format!("{moves} move{}", if moves == 1 { "" } else { "s" }));
        terms.extend(self.result.as_deref().map(|result| format!("result {}", printable(result))));
        terms.join(", ")
    }
}

/// Text from a file, without what would command a terminal or break XML.
fn printable(text: &str) -> String {
    let is_shown = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().filter(is_shown).take(NAME_CHARS).collect()
}

/// The least of 1, 2, 5, 10, 20 and so on that is not below `number`.
pub fn round_up(number: usize) -> usize {
    let round = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    round.into_iter().find(|round| *round >= number).unwrap_or(number)
}
