use std::fmt;

use super::game::Game;
use super::rule_set::{Counting, HandicapBonus};
use crate::board::{Bitboard, ByColor, Color};

/// Which stones are dead and which live in seki. The default has every stone plainly alive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub dead: Bitboard,
    pub seki: Bitboard,
}

/// A count. It prints as `B+2.5`, `W+12` or, for a draw, `0`.
///
/// ```
/// assert_eq!(kosumi::Game::default().count().to_string(), "W+6.5");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// Each side's area, or territory and prisoners, before komi.
    pub points: ByColor<u32>,
    /// Komi and White's bonus for a handicap.
    pub compensation: f64,
}

impl Score {
    /// Black's lead, negative when White is ahead.
    ///
    /// ```
    /// assert_eq!(kosumi::Game::default().count().lead(), -6.5);
    /// ```
    pub fn lead(self) -> f64 {
        f64::from(self.points[Color::Black])
            - f64::from(self.points[Color::White])
            - self.compensation
    }

    /// `None` for a draw.
    ///
    /// ```
    /// # use kosumi::*;
    /// assert_eq!(Game::default().count().winner(), Some(Color::White));
    /// ```
    pub fn winner(self) -> Option<Color> {
        Color::BOTH.into_iter().find(|color| self.lead() * f64::from(color.sign()) > 0.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(winner) = self.winner() else { return f.write_str("0") };
        // As many decimals as the komi has, so that 9 - 6.1 does not print as 2.9000000000000004.
        let komi = self.compensation.to_string();
        let decimals = komi.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(9));
        write!(f, "{}+{:.decimals$}", winner.letter(), self.lead().abs())
    }
}

impl Game {
    /// The count of the board as it stands, with every stone alive.
    ///
    /// ```
    /// let game = kosumi::Game::from_sgf(b"(;SZ[9]KM[6.5];B[ee])")?;
    /// assert_eq!(game.count().to_string(), "B+74.5");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count(&self) -> Score {
        self.score(Status::default())
    }

    /// The count once the dead stones have been taken off.
    pub fn score(&self, status: Status) -> Score {
        let cleared = self.position().without(status.dead);
        let points = ByColor::from_fn(|color| match self.rules().counting {
            Counting::Area => cleared.area(color).count() as u32,
            Counting::Territory => {
                let in_seki = cleared.liberties(status.seki).flood(cleared.empty());
                let territory = cleared.territory(color) - in_seki;
                let prisoners = status.dead & self.position().stones(!color);
                (territory.count() + prisoners.count()) as u32 + self.captures(color)
            }
        });
        Score { points, compensation: self.compensation() }
    }

    /// How much more area than White Black needs at the end for a draw, if `to_move` plays next.
    ///
    /// Counting territory is counting area less the stones that each side has played. Who will
    /// play the last stone is not known yet, so there it is right to within half a point.
    pub fn komi_on_area(&self, to_move: Color) -> f32 {
        let for_stones = match self.rules().counting {
            Counting::Area => 0.0,
            Counting::Territory => self.stone_balance() as f32 + to_move.sign() / 2.0,
        };
        self.compensation().clamp(-1e9, 1e9) as f32 + for_stones
    }

    /// The stones that Black has put on the board, less White's.
    pub fn stone_balance(&self) -> i32 {
        let played =
            |color| self.position().stones(color).count() as i32 + self.captures(!color) as i32;
        played(Color::Black) - played(Color::White)
    }

    /// All that White adds to the count: komi, and the rule set's bonus for a handicap.
    pub fn compensation(&self) -> f64 {
        let bonus = match self.rules().handicap_bonus {
            HandicapBonus::Zero => 0,
            HandicapBonus::N => self.handicap(),
            HandicapBonus::NMinusOne => self.handicap().saturating_sub(1),
        };
        self.komi() + bonus as f64
    }
}
