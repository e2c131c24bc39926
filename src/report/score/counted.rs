//! A count beside its record, and the sentences that every format has.

use kosumi::board::{Bitboard, ByColor, Color};
use kosumi::life::{Count, Doubt, DoubtKind};
use kosumi::rules::Game;
use kosumi::sgf::{Assumed, Record};

use crate::report::printable;

pub struct CountedGame {
    pub game: Game,
    pub count: Count,
    pub assumed: Assumed,
    pub players: ByColor<Option<String>>,
    /// As `RE` spells it.
    pub recorded: Option<String>,
}

impl CountedGame {
    pub fn new(record: &Record, game: Game, count: Count, assumed: Assumed) -> Self {
        let players = ByColor(["PB", "PW"].map(|name| record.game_info(name)));
        Self { game, count, assumed, players, recorded: record.game_info("RE") }
    }

    pub fn territory(&self) -> ByColor<Bitboard> {
        ByColor::from_fn(|color| self.game.territory(color, self.count.status))
    }

    /// In an unfinished game every border is open, which is no news.
    pub fn doubts(&self) -> impl Iterator<Item = &Doubt> {
        let is_news =
            |it: &&Doubt| self.count.is_finished || matches!(it.kind, DoubtKind::Unsettled { .. });
        self.count.doubts.iter().filter(is_news)
    }

    /// The points of all the open borders.
    pub fn gaps(&self) -> Bitboard {
        let open = self.doubts().filter(|it| matches!(it.kind, DoubtKind::OpenBorder { .. }));
        open.fold(Bitboard::none(), |all, it| all | it.points)
    }

    /// Black's lead, if the record's result is a count.
    fn recorded_lead(&self) -> Option<f64> {
        let text = self.recorded.as_ref()?.to_ascii_lowercase();
        if ["0", "draw", "jigo"].contains(&text.as_str()) {
            return Some(0.0);
        }
        let (winner, margin) = text.split_once('+')?;
        let margin = margin.trim().trim_end_matches(|c: char| c.is_alphabetic() || c == ' ');
        let margin: f64 = margin.replace(',', ".").parse().ok()?;
        let sign = winner.trim().parse::<Color>().ok()?.sign();
        Some(f64::from(sign) * margin).filter(|lead| lead.is_finite())
    }

    /// There is nothing to agree with unless the record's result is a count.
    pub fn agrees(&self) -> Option<bool> {
        self.recorded_lead().map(|lead| (lead - self.count.score.lead()).abs() < 1e-6)
    }

    pub fn terms(&self) -> String {
        let (size, rules) =
            (self.game.size().dimensions(), self.game.rules().name().unwrap_or("mixed"));
        let komi = self.game.komi();
        format!("{size}, {rules} rules, komi {komi}")
    }

    /// Each side's sum, the result, the record's, and the doubts. All are one line of plain text.
    pub fn sentences(&self) -> Vec<String> {
        let sum = |color: Color| {
            let player =
                self.players[color].as_ref().map_or(String::new(), |it| format!(" ({it})"));
            format!("{}{player}: {}", color.name(), self.count.sum_in_words(&self.game, color))
        };
        let mut sentences = Vec::from(Color::BOTH.map(sum));
        sentences.push(self.result());
        sentences.extend(self.comparison());
        sentences.extend(self.doubts().map(Doubt::to_string));
        if !self.game.rules().removes_dead {
            sentences.push("Under these rules every stone on the board counts as alive.".into());
        }
        sentences.extend(self.assumed.notice());
        sentences.into_iter().map(printable::line).collect()
    }

    fn result(&self) -> String {
        let score = self.count.score;
        let margin = score.to_string().split_off(score.winner().map_or(0, |_| 2));
        match (score.winner().map(Color::name), self.count.is_finished) {
            (Some(winner), true) => format!("Result: {score}. {winner} wins by {margin}."),
            (None, true) => "Result: 0. The game is a draw.".into(),
            (_, false) => format!("The game is unfinished, so this is an estimate: {score}."),
        }
    }

    fn comparison(&self) -> Option<String> {
        let (recorded, lead) = (self.recorded.as_ref()?, self.count.score.lead());
        Some(match self.recorded_lead() {
            None => format!("The record has {recorded}, which is no count."),
            Some(_) if self.agrees() == Some(true) => {
                format!("This agrees with the record's {recorded}.")
            }
            Some(theirs) => {
                let winner = if theirs * lead > 0.0 { "the same" } else { "another" };
                let gap = ((theirs - lead).abs() * 1e6).round() / 1e6;
                format!(
                    "This differs by {gap} from the record's {recorded}, which has {winner} winner."
                )
            }
        })
    }
}
