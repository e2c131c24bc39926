//! A mistake in sentences. They name no player, so they are plain text in any output.

use super::mistake::{Choice, Mistake};
use super::stake::{Stake, centre};
use crate::board::{Bitboard, Move};

/// Of the other moves that missed the same point.
const MOST_NAMED: usize = 6;

impl Mistake {
    pub fn headline(&self) -> String {
        let (played, color) = (self.played, self.played.color.name());
        format!("Move {}, {color} {}, loses {}.", played.number, played.mv, self.lost())
    }

    /// Such as `14.2 points and 31% of the chance to win`.
    pub(super) fn lost(&self) -> String {
        let (points, percent) = (self.loss.points, 100.0 * self.loss.win_rate);
        match percent {
            ..1.0 => format!("{points:.1} points"),
            _ => format!("{points:.1} points and {percent:.0}% of the chance to win"),
        }
    }

    /// What was at stake, both lines, the other choices, and who would have found one.
    pub fn explanation(&self) -> Vec<String> {
        let sentences = [
            self.what_was_at_stake(),
            Some(format!("What goes wrong: {}.", self.refutation)),
            Some(format!("Better: {}.", self.suggestion().line)),
            self.costs(),
            self.other_misses(),
            self.who_avoids_it(),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// It gives nothing away.
    pub fn question(&self) -> String {
        format!("{} to play. Find a better move than the game's.", self.played.color.name())
    }

    pub fn what_was_at_stake(&self) -> Option<String> {
        let (color, played, better) = (self.played.color, self.played.mv, self.suggestion().mv());
        let (mover, opponent) = (color.name(), (!color).name());
        let verb = |stones: Bitboard, one: &'static str, many| {
            if stones.count() == 1 { one } else { many }
        };
        Some(match self.stake? {
            Stake::Dies(it) => {
                let (dies, them) = (verb(it, "dies", "die"), verb(it, "it", "them"));
                format!("{mover}'s {} {dies}, and {better} would have saved {them}.", stones(it)?)
            }
            Stake::Endangers(it) => {
                let is = verb(it, "is", "are");
                format!("{mover}'s {} {is} in more danger than after {better}.", stones(it)?)
            }
            Stake::MissesAKill(it) => {
                format!("{mover} could have killed {opponent}'s {} with {better}.", stones(it)?)
            }
            Stake::MissesAnAttack(it) => {
                format!("{better} would have put {opponent}'s {} in danger.", stones(it)?)
            }
            Stake::RunsInALadder(it) => {
                format!("The ladder catches {mover}'s {}, so running loses more.", stones(it)?)
            }
            Stake::ChasesInALadder(it) => {
                let gets = verb(it, "gets", "get");
                format!("The ladder fails: {opponent}'s {} {gets} out.", stones(it)?)
            }
            Stake::Smaller { better: worth, .. } if played == Move::Pass => {
                format!("{better} was still worth about {}.", points(worth))
            }
            Stake::Smaller { played: ..0.5, better: worth } => {
                format!("{played} gains nothing, and {better} is worth about {}.", points(worth))
            }
            Stake::Smaller { played: small, better: large } => {
                format!("{played} is worth about {}, and {better} about {large:.0}.", points(small))
            }
            Stake::Ground { around, points: lost } => {
                let is_more = lost > 1.5 * self.loss.points;
                let rest = if is_more { ", and gets only part of that back" } else { "" };
                format!("{mover} gives up about {} around {around}{rest}.", points(lost))
            }
        })
    }

    fn costs(&self) -> Option<String> {
        let cost = |it: &Choice| format!("{} {:.1}", it.mv(), it.cost);
        let costs: Vec<_> = self.choices.iter().map(cost).collect();
        (costs.len() > 1)
            .then(|| format!("Candidates, with the points each costs: {}.", costs.join(", ")))
    }

    fn other_misses(&self) -> Option<String> {
        let mut numbers: Vec<_> = self.repeats.iter().map(usize::to_string).collect();
        if numbers.len() > MOST_NAMED {
            let more = numbers.drain(MOST_NAMED - 1..).count();
            numbers.push(format!("{more} more"));
        }
        let moves = match numbers.split_last()? {
            (only, []) => format!("move {only}"),
            (last, rest) => format!("moves {} and {last}", rest.join(", ")),
        };
        let (mover, better) = (self.played.color.name(), self.suggestion().mv());
        Some(format!("{better} was also {mover}'s best at {moves}."))
    }

    fn who_avoids_it(&self) -> Option<String> {
        let rank = self.higher_rank.filter(|_| self.is_avoidable)?;
        Some(format!("Players of {rank} find a good move here more often than they play this one."))
    }
}

/// Such as `14 stones at C12`.
fn stones(stones: Bitboard) -> Option<String> {
    let at = centre(stones)?;
    Some(match stones.count() {
        1 => format!("stone at {at}"),
        count => format!("{count} stones at {at}"),
    })
}

/// In whole ones.
pub fn points(points: f32) -> String {
    let whole = format!("{points:.0}");
    format!("{whole} point{}", if whole == "1" { "" } else { "s" })
}
