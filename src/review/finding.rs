//! What a review keeps of a search.

use super::line::LINE_LENGTH;
use super::standing::Standing;
use crate::board::{Move, Size};
use crate::engine::{Candidate, Report};
use crate::life::Ownership;

/// A move with less than this share of the visits has no figures to rely on.
const LEAST_SHARE: f32 = 0.12;
const MOST_MOVES: usize = 5;

/// A line of play, and the standing that it comes to.
#[derive(Clone, Debug, PartialEq)]
pub struct Prospect {
    /// Never empty.
    pub line: Vec<Move>,
    pub standing: Standing,
    /// How many of its moves a search has to be shown before it sees that standing by itself.
    pub hidden: usize,
}

impl Prospect {
    pub fn mv(&self) -> Move {
        self.line[0]
    }

    /// The moves that a search has to be shown.
    pub fn guide(&self) -> &[Move] {
        &self.line[..self.hidden.min(self.line.len())]
    }

    /// The same from one move earlier.
    pub fn after(&self, mv: Move, hidden: usize) -> Self {
        let line = std::iter::once(mv).chain(self.line.iter().copied()).take(LINE_LENGTH);
        Self { line: line.collect(), standing: self.standing, hidden }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The best first. Never empty.
    pub prospects: Vec<Prospect>,
    /// The moves that it only touched.
    pub others: Vec<Move>,
    /// From -1 for White to 1 for Black, in reading order.
    pub ownership: Vec<f32>,
    pub visits: u64,
}

impl Finding {
    pub fn new(report: &Report, visits: u64) -> Self {
        let color = report.color;
        let standing = |it: &Candidate| Standing::new(color, it.win_rate, it.score_lead);
        let best = standing(&report.candidates[0]);
        let prospect = |it: &Candidate| {
            let rest = it.variation.iter().skip(1).map(|(mv, _)| *mv);
            // The search had its reasons for preferring the first.
            let is_higher = standing(it).merit(color) > best.merit(color);
            Prospect {
                line: std::iter::once(it.mv).chain(rest).take(LINE_LENGTH).collect(),
                standing: if is_higher { best } else { standing(it) },
                hidden: 0,
            }
        };
        let least = (LEAST_SHARE * report.visits as f32).max(2.0);
        let rest = report.candidates.iter().take(MOST_MOVES).skip(1);
        let (reliable, others): (Vec<_>, Vec<_>) = rest.partition(|it| it.visits as f32 >= least);
        Self {
            prospects: report.candidates[..1].iter().chain(reliable).map(prospect).collect(),
            others: others.iter().map(|it| it.mv).collect(),
            ownership: report.ownership.iter().map(|owner| color.sign() * owner).collect(),
            visits,
        }
    }

    pub fn owners(&self, size: Size) -> Ownership {
        Ownership::from_fn(size, |point| self.ownership[size.index(point)])
    }

    pub fn best(&self) -> &Prospect {
        &self.prospects[0]
    }
}
