use std::fmt;

use super::closing::{false_eyes, with_borders_closed};
use super::game::Game;
use super::position::Position;
use super::rule_set::{Counting, HandicapBonus, Tax};
use crate::board::{Bitboard, ByColor, Color};

/// Which stones are dead and which live in seki. The default has every stone plainly alive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub dead: Bitboard,
    pub seki: Bitboard,
    /// The points that would be each side's once its open borders were closed.
    pub claimed: ByColor<Bitboard>,
}

impl Status {
    /// The position with the dead stones off, and the borders closed.
    pub fn closed(&self, position: &Position) -> Position {
        with_borders_closed(&position.without(self.dead), self.claimed)
    }
}

/// A count. It prints as `B+2.5`, `W+12` or, for a draw, `0`.
///
/// ```
/// assert_eq!(kosumi::Game::default().count().to_string(), "W+6.5");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// Each side's area, or territory and prisoners, after any tax and before komi.
    pub points: ByColor<u32>,
    /// Komi, White's bonus for a handicap, and the button.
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
        self.add_up(Status::default(), |color| self.surrounded(color, Status::default()))
    }

    /// The count once the dead stones have been taken off, and the borders closed.
    pub fn score(&self, status: Status) -> Score {
        self.add_up(status, |color| self.territory(color, status))
    }

    fn add_up(&self, status: Status, territory: impl Fn(Color) -> Bitboard) -> Score {
        let cleared = status.closed(self.position());
        let points = ByColor::from_fn(|color| {
            let territory = territory(color);
            let stones = match self.rules().counting {
                Counting::Area => cleared.stones(color).count() as u32,
                Counting::Territory => {
                    let prisoners = status.dead & self.position().stones(!color);
                    prisoners.count() as u32 + self.captures(color)
                }
            };
            stones + after_tax(territory, cleared.stones(color), self.rules().tax) as u32
        });
        // A button that nobody has taken is the next player's.
        let button = self.button().after_a_pass_by(self.to_move()).lead();
        Score { points, compensation: self.compensation() - f64::from(button) }
    }

    /// The empty points and dead stones' places that count for `color`. By territory, a false eye
    /// that must still be filled does not.
    pub fn territory(&self, color: Color, status: Status) -> Bitboard {
        let (surrounded, rules) = (self.surrounded(color, status), self.rules());
        if rules.counting == Counting::Area || !rules.removes_dead {
            return surrounded;
        }
        surrounded - false_eyes(&status.closed(self.position()), color, surrounded, status.seki)
    }

    /// The points that `color` surrounds, less those of a taxed seki.
    fn surrounded(&self, color: Color, status: Status) -> Bitboard {
        let (cleared, rules) = (status.closed(self.position()), self.rules());
        let seki = if rules.removes_dead { status.seki } else { unsettled(&cleared, color) };
        territory_outside(&cleared, color, seki, rules.tax)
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

/// The area that `color` is paid for where every stone counts as alive.
pub fn area_as_it_stands<const N: usize>(position: &Position<N>, color: Color, tax: Tax) -> usize {
    let seki = if tax == Tax::None { Bitboard::none() } else { unsettled(position, color) };
    let stones = position.stones(color);
    stones.count() + after_tax(territory_outside(position, color, seki, tax), stones, tax)
}

/// Where nobody judges life, a group is in seki if it has a neutral liberty or a chain in atari.
fn unsettled<const N: usize>(position: &Position<N>, color: Color) -> Bitboard<N> {
    let stones = position.stones(color);
    let in_atari = stones.components().filter(|&chain| position.liberties(chain).count() == 1);
    let weak = in_atari.fold(position.neutral_points().neighbours(), |all, chain| all | chain);
    (weak & stones).flood(position.area(color)) & stones
}

fn territory_outside<const N: usize>(
    position: &Position<N>,
    color: Color,
    seki: Bitboard<N>,
    tax: Tax,
) -> Bitboard<N> {
    match tax {
        Tax::None => position.territory(color),
        Tax::Seki | Tax::All => {
            position.territory(color) - position.liberties(seki).flood(position.empty())
        }
    }
}

/// A group is all that its stones and its territory join together.
fn after_tax<const N: usize>(territory: Bitboard<N>, stones: Bitboard<N>, tax: Tax) -> usize {
    let beyond_two_eyes = |group: Bitboard<N>| (group & territory).count().saturating_sub(2);
    match tax {
        Tax::None | Tax::Seki => territory.count(),
        Tax::All => (territory | stones).components().map(beyond_two_eyes).sum(),
    }
}
