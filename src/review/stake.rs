//! What a mistake was about, from the difference between its two lines.

use super::line::{Line, are_within};
use crate::board::{Bitboard, Color, Move, Point};
use crate::life::Ownership;
use crate::rules::Position;
use crate::tactics;

/// Stones are at stake if their ownership differs by this much, from -1 to 1.
const SHIFT: f32 = 0.6;
/// They live, or die, if it is this far from 0.
const DECIDED: f32 = 0.4;
/// Whatever is named must account for this share of the loss.
const SHARE_OF_THE_LOSS: f32 = 0.4;
/// Two moves that are further apart than this are in different places.
const ELSEWHERE: usize = 3;
/// A move bears on the points that are at most this far from it.
const NEAR: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stake {
    /// The mover's stones, which the suggestion keeps alive.
    Dies(Bitboard),
    /// The same, where their fate is not yet sure.
    Endangers(Bitboard),
    /// The opponent's stones, which the suggestion kills.
    MissesAKill(Bitboard),
    /// The same, where their fate is not yet sure.
    MissesAnAttack(Bitboard),
    /// The mover's stones, which run in a ladder that does not work.
    RunsInALadder(Bitboard),
    /// The opponent's stones, which get out of the mover's ladder.
    ChasesInALadder(Bitboard),
    /// What the move played and the suggestion gain over a pass, in points.
    Smaller { played: f32, better: f32 },
    /// The points that change hands in one place.
    Ground { around: Point, points: f32 },
}

/// One of a mistake's lines, and who owns what at its end.
pub struct Variation<'a> {
    pub line: &'a Line,
    pub ownership: Ownership,
}

pub struct Contrast<'a> {
    pub before: &'a Position,
    pub played: Variation<'a>,
    pub better: Variation<'a>,
    /// The points between the two, and between the better one and a pass.
    pub lost: f32,
    pub lost_by_a_pass: Option<f32>,
}

impl Stake {
    /// Those that it is about, in the position before the move.
    pub fn stones(&self) -> Bitboard {
        match *self {
            Self::Dies(stones)
            | Self::Endangers(stones)
            | Self::MissesAKill(stones)
            | Self::MissesAnAttack(stones)
            | Self::RunsInALadder(stones)
            | Self::ChasesInALadder(stones) => stones,
            Self::Smaller { .. } | Self::Ground { .. } => Bitboard::none(),
        }
    }

    /// What is left of it if reading does not bear it out.
    pub(super) fn in_doubt(self) -> Self {
        match self {
            Self::Dies(stones) => Self::Endangers(stones),
            Self::MissesAKill(stones) => Self::MissesAnAttack(stones),
            other => other,
        }
    }
}

impl Contrast<'_> {
    pub fn stake(&self) -> Option<Stake> {
        self.ladder().or_else(|| self.group()).or_else(|| self.size()).or_else(|| self.ground())
    }

    fn color(&self) -> Color {
        self.played.line.turns[0].color
    }

    /// How much more surely the mover gets these points after the better line.
    fn shift(&self, points: Bitboard) -> f32 {
        let [played, better] =
            [&self.played, &self.better].map(|it| it.ownership.of(self.color(), points));
        better - played
    }

    /// The connected places near these moves that shift by at least `least`, each with the points
    /// that it comes to. Elsewhere, the lines differ only because their later moves happen to.
    fn places(&self, least: f32, moves: &[Move]) -> impl Iterator<Item = (Bitboard, f32)> {
        let is_shifted = |point: &Point| self.shift(Bitboard::single(*point)) >= least;
        let shifted: Bitboard = self.before.size().points().filter(is_shifted).collect();
        let is_near = move |place: &Bitboard| {
            place.points().any(|at| moves.iter().any(|&mv| are_within(NEAR, at.into(), mv)))
        };
        let places =
            shifted.components().filter(is_near).map(|it| (it, self.shift(it) * it.count() as f32));
        places.filter(|(_, points)| *points >= SHARE_OF_THE_LOSS * self.lost)
    }

    fn ladder(&self) -> Option<Stake> {
        let (color, turns) = (self.color(), &self.played.line.turns);
        let (point, after) = (turns[0].mv.point()?, &turns[0].after);
        let beside = Bitboard::single(point).neighbours();
        let in_atari = |position: &Position, color| {
            let mut chains = position.stones(color).components_at(beside);
            chains.find(|&chain| position.liberties(chain).count() == 1)
        };
        let liberties = |position: &Position, color, stones: Bitboard| {
            position.liberties(stones.flood(position.stones(color))).count()
        };
        if let Some(runner) = in_atari(self.before, color)
            && liberties(after, color, runner) == 2
            && tactics::lost_ladder_moves(self.before, color).contains(point)
            && self.played.ownership.of(color, runner) < 0.0
        {
            return Some(Stake::RunsInALadder(runner));
        }
        // It is a ladder if the stones run, and can be put in atari again.
        let (chased, reply) = (in_atari(after, !color)?, turns.get(1)?);
        let is_ladder = reply.mv.point().is_some_and(|at| after.liberties(chased).contains(at))
            && liberties(&reply.after, !color, chased) == 2
            && reply.after.stones(color) == after.stones(color)
            && chased.points().all(|stone| self.before.size().line(stone) > 2);
        let gets_out = !tactics::is_doomed_in_atari(after, !color, chased.first()?)
            && self.played.ownership.of(!color, chased) > DECIDED;
        (is_ladder && gets_out && self.shift(chased) >= SHIFT / 2.0)
            .then_some(Stake::ChasesInALadder(chased))
    }

    fn group(&self) -> Option<Stake> {
        let stones_in = |(place, _): (Bitboard, f32)| {
            Color::BOTH.map(|owner| {
                let chains = self.before.stones(owner).components_at(place);
                let chains = chains.filter(|&chain| self.shift(chain) >= SHIFT);
                (owner, chains.fold(Bitboard::none(), |all, chain| all | chain))
            })
        };
        let better = [self.better.line.turns[0].mv];
        let groups =
            self.places(SHIFT, &better).flat_map(stones_in).filter(|(_, stones)| stones.any());
        let weight = |stones: Bitboard| self.shift(stones) * stones.count() as f32;
        let (owner, stones) = groups.max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)))?;
        let is_decided = self.played.ownership.of(self.color(), stones) <= -DECIDED
            && self.better.ownership.of(self.color(), stones) >= DECIDED;
        let stake =
            if owner == self.color() { Stake::Dies(stones) } else { Stake::MissesAKill(stones) };
        match stones.count() {
            _ if is_decided => Some(stake),
            // A stone or two that are only less safe explain nothing.
            ..=2 => None,
            _ => Some(stake.in_doubt()),
        }
    }

    fn size(&self) -> Option<Stake> {
        let [played, better] = [&self.played, &self.better].map(|it| it.line.turns[0].mv);
        let worth = self.lost_by_a_pass.filter(|_| better != Move::Pass)?;
        // A move that is worse than a pass does harm, which is another matter than being small.
        (!are_within(ELSEWHERE, played, better) && worth - self.lost > -1.5)
            .then(|| Stake::Smaller { played: (worth - self.lost).max(0.0), better: worth })
    }

    fn ground(&self) -> Option<Stake> {
        let moves = [&self.played, &self.better].map(|it| it.line.turns[0].mv);
        let (place, points) =
            self.places(SHIFT / 3.0, &moves).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Stake::Ground { around: centre(place)?, points })
    }
}

/// The point of a set that is nearest to all the others.
pub fn centre(points: Bitboard) -> Option<Point> {
    let apart = |a: Point, b: Point| a.column().abs_diff(b.column()) + a.row().abs_diff(b.row());
    points.points().min_by_key(|&a| points.points().map(|b| apart(a, b)).sum::<usize>())
}
