//! All that is known of each position, and what follows from it in hindsight.
//!
//! The move played is judged by the position that it led to, and that one by the next. So what a
//! search overlooked, and the players did not, works its way back through the game.

use super::analyst::SURPRISE;
use super::finding::{Finding, Prospect};
use super::standing::Loss;
use crate::board::{Color, Move};
use crate::rules::Position;

/// The share that counts of the least gain over the search's choice. Most of it is noise.
const TRUST_IN_A_GAIN: f32 = 0.3;

/// The same for a move that nobody played, where the network may be seeing things.
const TRUST_IN_A_TRY: f32 = 0.5;

/// What is known of one site.
#[derive(Clone)]
pub struct Entry {
    pub position: Position,
    pub color: Color,
    /// The move played and its mirror images, if there is one.
    pub played: Vec<Move>,
    /// The longest search.
    pub finding: Finding,
    /// Moves that had a search of their own. Each replaces what was known of that move.
    pub tried: Vec<Prospect>,
    /// The probes so far that were about it.
    pub probes: usize,
}

/// What follows for one site.
#[derive(Clone, Debug)]
pub struct Conclusion {
    pub best: Prospect,
    /// Of the move played. It is negative if that beat all the others.
    pub loss: Loss,
    /// The site whose search is behind `best`.
    pub source: usize,
}

impl Entry {
    pub fn new(position: Position, color: Color, played: Vec<Move>, finding: Finding) -> Self {
        Self { position, color, played, finding, tried: Vec::new(), probes: 0 }
    }

    pub fn note(&mut self, mut tried: Prospect) {
        self.tried.retain(|it| it.mv() != tried.mv());
        let expected = self.finding.best().standing;
        if tried.standing.merit(self.color) > expected.merit(self.color) {
            tried.standing = expected.towards(tried.standing, TRUST_IN_A_TRY);
        }
        self.tried.push(tried);
    }

    /// The moves other than the one played, the best first.
    pub fn alternatives(&self) -> Vec<&Prospect> {
        let is_untried = |it: &&Prospect| self.tried.iter().all(|tried| tried.mv() != it.mv());
        let all = self.finding.prospects.iter().filter(is_untried).chain(&self.tried);
        let mut all: Vec<_> = all.filter(|it| !self.played.contains(&it.mv())).collect();
        all.sort_by(|a, b| b.standing.merit(self.color).total_cmp(&a.standing.merit(self.color)));
        all
    }

    /// How much better for the mover this is than the search expected.
    pub fn surprise(&self, prospect: &Prospect) -> f32 {
        self.color.sign() * (prospect.standing.lead - self.finding.best().standing.lead)
    }

    fn conclude(&self, site: usize, next: Option<&Conclusion>) -> Conclusion {
        let alternative = self.alternatives().first().copied();
        let Some((&mv, next)) = self.played.first().zip(next) else {
            let best = alternative.unwrap_or(self.finding.best()).clone();
            return Conclusion { best, loss: Loss::default(), source: site };
        };
        let mut played = next.best.after(mv, next.best.hidden + 1);
        if self.surprise(&played).abs() < SURPRISE {
            played.hidden = 0;
        }
        let Some(alternative) = alternative else {
            return Conclusion { best: played, loss: Loss::default(), source: next.source };
        };
        let loss = Loss::between(alternative.standing, played.standing, self.color);
        let gain = played.standing.merit(self.color) - alternative.standing.merit(self.color);
        let was_expected = self.played.contains(&self.finding.best().mv());
        if was_expected && gain > -SURPRISE {
            Conclusion { best: played, loss: Loss::default(), source: next.source }
        } else if gain > 0.0 {
            let share = (gain / (2.0 * SURPRISE) + TRUST_IN_A_GAIN).min(1.0);
            played.standing = alternative.standing.towards(played.standing, share);
            Conclusion { best: played, loss, source: next.source }
        } else {
            Conclusion { best: alternative.clone(), loss, source: site }
        }
    }
}

/// One for each entry.
pub fn conclude(entries: &[Entry]) -> Vec<Conclusion> {
    let mut conclusions: Vec<Conclusion> = Vec::with_capacity(entries.len());
    for (site, entry) in entries.iter().enumerate().rev() {
        conclusions.push(entry.conclude(site, conclusions.last()));
    }
    conclusions.reverse();
    conclusions
}
