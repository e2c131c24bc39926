//! A player's rank, from how likely the imitator finds their moves at each.

use std::fmt;
use std::ops::AddAssign;

use super::analyst::Analyst;
use crate::board::{Color, Move};
use crate::engine::Rank;
use crate::network::service::GameState;
use crate::rules::Game;

/// The people whose moves are compared with the player's, in stones above 1 dan.
const IMITATED: [f32; 2] = [-17.0, -1.0];
/// No slip of the hand tells more than this, as a logarithm.
const LEAST_LIKELY: f32 = -9.0;
const FEWEST_MOVES: usize = 25;

/// A move's signs of strength, times these weights and plus the offset, are on average its
/// player's rank. They are a regression on games of the Go Teaching Ladder.
const WEIGHTS: [f32; 2] = [36.3, 1.6];
const OFFSET: f32 = -5.9;
/// The variance of that for one move, and the part that no number of moves removes: a player's
/// style, and the differences between servers.
const VARIANCE_OF_A_MOVE: f32 = 1900.0;
const VARIANCE_OF_A_PLAYER: f32 = 14.0;
/// The mean and the variance of the ranks of people who play.
const PRIOR: (f32, f32) = (-8.0, 64.0);

/// It adds up over moves and games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RankEvidence {
    moves: usize,
    /// How much likelier the moves are for the stronger people than for the weaker, and for the
    /// network than for people.
    signs: [f32; 2],
}

/// It prints as `8k (12k to 4k)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RankEstimate {
    pub rank: Rank,
    /// One standard deviation to each side.
    pub lowest: Rank,
    pub highest: Rank,
}

impl RankEvidence {
    pub(super) fn of_move(analyst: &Analyst, game: &Game, color: Color, mv: Move) -> Option<Self> {
        mv.point()?;
        let state = GameState::of(game, color);
        let likelihood = |moves: Vec<(Move, f32)>| {
            moves.iter().find(|it| it.0 == mv).map(|it| it.1.max(LEAST_LIKELY))
        };
        let [weaker, own] = analyst.imitate(&state, IMITATED[0])?.map(likelihood);
        let [stronger, _] = analyst.imitate(&state, IMITATED[1])?.map(likelihood);
        let (weaker, stronger) = (weaker?, stronger?);
        Some(Self { moves: 1, signs: [stronger - weaker, own? - weaker.midpoint(stronger)] })
    }

    /// There is none from a few moves.
    pub fn estimate(&self) -> Option<RankEstimate> {
        let moves = Some(self.moves).filter(|&moves| moves >= FEWEST_MOVES)? as f32;
        let sum: f32 = self.signs.iter().zip(WEIGHTS).map(|(sign, weight)| sign * weight).sum();
        let noise = VARIANCE_OF_A_PLAYER + VARIANCE_OF_A_MOVE / moves;
        let trust = PRIOR.1 / (PRIOR.1 + noise);
        let stones = PRIOR.0 + trust * (OFFSET + sum / moves - PRIOR.0);
        let reach = (trust * noise).sqrt();
        let [rank, lowest, highest] = [stones, stones - reach, stones + reach].map(nearest_rank);
        Some(RankEstimate { rank, lowest, highest })
    }
}

pub fn nearest_rank(stones: f32) -> Rank {
    Rank::dan(stones.round().clamp(-30.0, 8.0) as i8 + 1)
}

impl AddAssign for RankEvidence {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.signs.iter_mut().zip(other.signs).for_each(|(sum, sign)| *sum += sign);
    }
}

impl fmt::Display for RankEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} to {})", self.rank, self.lowest, self.highest)
    }
}
