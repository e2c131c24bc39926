//! The count of a game, with its sum and all that is in doubt about it.

use std::fmt;

use super::dead_stones::Judgement;
use super::frame::surroundings;
use super::scout::Scout;
use crate::board::{Bitboard, ByColor, Color, Point};
use crate::rules::{Counting, Game, Position, Score, Status};
use crate::tactics::seki;

/// The points that a sentence names.
const MOST_NAMED: usize = 6;

/// What a person has ruled. A stone stands for its chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dispute {
    pub dead: Bitboard,
    pub alive: Bitboard,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    pub status: Status,
    pub score: Score,
    pub sums: ByColor<Sum>,
    pub doubts: Vec<Doubt>,
    /// If not, the score is an estimate.
    pub is_finished: bool,
}

/// One side's points. What the rules do not count is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    pub territory: u32,
    pub stones: u32,
    /// The enemy stones that it took in play, and those that are dead on the board.
    pub captures: u32,
    pub dead: u32,
    /// What it pays for its groups' eyes.
    pub tax: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoubtKind {
    /// The points are those of the gap.
    OpenBorder { territory: usize },
    /// The points are the group's stones.
    Unsettled { is_counted_dead: bool },
}

/// It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub kind: DoubtKind,
    pub color: Color,
    pub points: Bitboard,
    /// Whether the other way to count it gives another winner.
    pub decides_the_winner: bool,
}

impl Scout<'_> {
    /// The status of every point, with the dispute's word above the judgement's.
    pub fn status(&self, position: &Position, judged: &Judgement, dispute: Dispute) -> Status {
        let Dispute { dead, alive } = dispute.of_chains(position);
        let dead = (judged.dead - alive) | dead;
        let claimed = self.claims(&position.without(dead), alive & judged.dead);
        with_seki(position, Status { dead, claimed, seki: Bitboard::none() })
    }
}

fn with_seki(position: &Position, status: Status) -> Status {
    Status { seki: seki(&status.closed(position)) & position.occupied(), ..status }
}

impl Dispute {
    pub fn of_chains(self, position: &Position) -> Self {
        let chains = |stones: Bitboard| {
            let [black, white] = Color::BOTH.map(|color| position.stones(color));
            (stones & black).flood(black) | (stones & white).flood(white)
        };
        Self { dead: chains(self.dead), alive: chains(self.alive) }
    }
}

impl Count {
    pub fn new(game: &Game, status: Status, judged: &Judgement, dispute: Dispute) -> Self {
        let (position, score) = (game.position(), game.score(status));
        let decides = |other: Status| game.score(other).winner() != score.winner();
        let (cleared, closed) = (position.without(status.dead), status.closed(position));
        let mut doubts = Vec::new();
        for color in Color::BOTH {
            for part in status.claimed[color].components() {
                let (stones, mut left_open) = (part & closed.occupied(), status);
                left_open.claimed[color] -= part;
                let points = stones | (stones.neighbours() & closed.neutral_points());
                let kind = DoubtKind::OpenBorder { territory: (part - stones).count() };
                doubts.push(Doubt { kind, color, points, decides_the_winner: decides(left_open) });
            }
        }
        let Dispute { dead, alive } = dispute.of_chains(position);
        for &(color, points) in judged.unsettled.iter().filter(|it| !(it.1 & (dead | alive)).any())
        {
            let mut other = Status { dead: status.dead ^ points, ..status };
            // Its capture would also give up what it seems to surround, and stones dead in that.
            let around =
                points.flood(position.whole() - cleared.stones(!color) - cleared.stones(color));
            if !(status.dead & points).any() {
                other.dead -= around & position.stones(!color);
            }
            let kind = DoubtKind::Unsettled { is_counted_dead: (status.dead & points).any() };
            let decides_the_winner = decides(with_seki(position, other));
            doubts.push(Doubt { kind, color, points, decides_the_winner });
        }
        let sums = ByColor::from_fn(|color| Sum::of(game, status, score, color));
        Self {
            status,
            score,
            sums,
            doubts,
            is_finished: game.is_over() || is_closed(&cleared, &closed),
        }
    }

    /// Such as "31 territory + 4 prisoners + 6.5 komi = 41.5".
    pub fn sum_in_words(&self, game: &Game, color: Color) -> String {
        let Sum { territory, stones, captures, dead, tax } = self.sums[color];
        let plural =
            |count: u32, word| format!("{count} {word}{}", if count == 1 { "" } else { "s" });
        let mut words = format!("{territory} territory + ");
        words += &match game.rules().counting {
            Counting::Area => plural(stones, "stone"),
            Counting::Territory if dead == 0 => plural(captures, "prisoner"),
            Counting::Territory => {
                format!(
                    "{} ({captures} captured, {dead} dead)",
                    plural(captures + dead, "prisoner")
                )
            }
        };
        let for_white = f64::from(color == Color::White);
        let button = f64::from(color.sign()) * (game.compensation() - self.score.compensation);
        let extras = [
            (-f64::from(tax), "group tax"),
            (for_white * game.komi(), "komi"),
            (for_white * (game.compensation() - game.komi()).round(), "for the handicap"),
            (if button > 0.25 { 0.5 } else { 0.0 }, "button"),
        ];
        let mut total = f64::from(territory + stones + captures + dead);
        for (points, name) in extras.into_iter().filter(|(points, _)| *points != 0.0) {
            words += &format!(" {} {} {name}", if points < 0.0 { '-' } else { '+' }, points.abs());
            total += points;
        }
        format!("{words} = {}", (total * 1e9).round() / 1e9)
    }
}

/// Whether nothing is left but neutral points and a few gaps.
fn is_closed(cleared: &Position, closed: &Position) -> bool {
    let (whole, size) = (cleared.whole(), cleared.size());
    let [black, white] = Color::BOTH.map(|color| surroundings(closed.stones(color), whole));
    let to_be_played =
        (closed.neutral_points() - (black & white)) | (closed.occupied() - cleared.occupied());
    cleared.occupied().count() * 6 >= size.area() && to_be_played.count() * 3 <= size.side() * 2
}

impl Sum {
    fn of(game: &Game, status: Status, score: Score, color: Color) -> Self {
        let territory = game.territory(color, status).count() as u32;
        let mut sum = Self { territory, ..Self::default() };
        match game.rules().counting {
            Counting::Area => {
                sum.stones = status.closed(game.position()).stones(color).count() as u32
            }
            Counting::Territory => {
                let dead = status.dead & game.position().stones(!color);
                (sum.captures, sum.dead) = (game.captures(color), dead.count() as u32);
            }
        }
        Self { tax: territory + sum.stones + sum.captures + sum.dead - score.points[color], ..sum }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, count) = (self.color.name(), self.points.count());
        let named: Vec<_> =
            self.points.points().take(MOST_NAMED).map(|it: Point| it.to_string()).collect();
        let more = if count > MOST_NAMED {
            format!(" and {} more", count - MOST_NAMED)
        } else {
            String::new()
        };
        let place = named.join(", ") + &more;
        match self.kind {
            DoubtKind::OpenBorder { territory } => write!(
                f,
                "{name}'s border is open at {place}. It is counted as closed, with {territory} points behind it."
            ),
            DoubtKind::Unsettled { is_counted_dead } => write!(
                f,
                "{name}'s group at {place} is unsettled: its life depends on who moves first. It is counted as {}.",
                if is_counted_dead { "dead" } else { "alive" }
            ),
        }?;
        f.write_str(if self.decides_the_winner { " The winner hangs on this." } else { "" })
    }
}
