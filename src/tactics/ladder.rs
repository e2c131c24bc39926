//! Ladder reading.

use crate::board::{Bitboard, ByColor, Color, Point};
use crate::rules::Position;

/// How a ladder is read. Each network must be shown ladders as they were read in its training.
#[derive(Clone, Copy)]
pub struct LadderStyle {
    /// Ataris tried for one question. A ladder across the largest board takes about 130.
    budget: u32,
    defender_wins_kos: bool,
}

impl LadderStyle {
    pub const QUICK: Self = Self { budget: 200, defender_wins_kos: false };
    pub const KATAGO: Self = Self { budget: 600, defender_wins_kos: true };
}

/// The stones that a ladder takes, and where each side can start one.
#[derive(Default)]
pub struct Ladders<const N: usize> {
    pub stones: Bitboard<N>,
    pub starts: ByColor<Bitboard<N>>,
}

impl<const N: usize> Ladders<N> {
    pub fn of(position: &Position<N>, style: LadderStyle) -> Self {
        let mut ladders = Self::default();
        position.chains().for_each(|(color, chain)| ladders.read(position, color, chain, style));
        ladders
    }

    /// Adds what is true of one chain.
    #[inline]
    pub fn read(
        &mut self,
        position: &Position<N>,
        color: Color,
        chain: Bitboard<N>,
        how: LadderStyle,
    ) {
        let is_doomed = |position: &Position<N>| {
            let position = if how.defender_wins_kos { &position.without_ko() } else { position };
            !Ladder { color, stone: chain, style: how }.escape(position)
        };
        let liberties = position.liberties(chain);
        let is_lost = match liberties.count() {
            1 => is_doomed(position),
            2 => {
                let works = |atari: &Point| {
                    position.after(!color, (*atari).into(), false).is_ok_and(|it| is_doomed(&it))
                };
                let starts: Bitboard<N> = liberties.points().filter(works).collect();
                self.starts[!color] |= starts;
                starts.any()
            }
            _ => false,
        };
        if is_lost {
            self.stones |= chain;
        }
    }
}

/// Whether the chain at `stone`, which has two liberties, is lost with the attacker to move.
pub fn is_caught<const N: usize>(position: &Position<N>, color: Color, stone: Point) -> bool {
    Ladder { color, stone: Bitboard::single(stone), style: LadderStyle::QUICK }.attack(position)
}

/// Whether the chain at `stone`, which is in atari, is lost even with its owner to move.
pub fn is_doomed_in_atari<const N: usize>(
    position: &Position<N>,
    color: Color,
    stone: Point,
) -> bool {
    !Ladder { color, stone: Bitboard::single(stone), style: LadderStyle::QUICK }.escape(position)
}

/// The moves by which `color` would run on in a long ladder that does not work. A short one may be
/// a sacrifice, and in a ko any of them may be a threat.
pub fn lost_ladder_moves(position: &Position, color: Color) -> Bitboard {
    const SHORT: LadderStyle = LadderStyle { budget: 10, defender_wins_kos: true };
    let mut moves = Bitboard::none();
    for chain in position.stones(color).components().filter(|_| !position.ko(color).any()) {
        let escapes = |style| Ladder { color, stone: chain, style }.escape(position);
        if position.liberties(chain).count() == 1 && !escapes(LadderStyle::KATAGO) && escapes(SHORT)
        {
            moves |= position.liberties(chain);
        }
    }
    moves
}

struct Ladder<const N: usize> {
    color: Color,
    stone: Bitboard<N>,
    /// Its budget is what is left.
    style: LadderStyle,
}

impl<const N: usize> Ladder<N> {
    fn attack(&mut self, position: &Position<N>) -> bool {
        self.stone = self.stone.flood(position.stones(self.color));
        let (chain, liberties) = (self.stone, position.liberties(self.stone));
        match liberties.count() {
            ..=1 => true,
            2 => liberties.points().any(|atari| {
                self.stone = chain;
                self.style.budget = self.style.budget.saturating_sub(1);
                let next = position.after(!self.color, atari.into(), false);
                self.style.budget > 0 && next.is_ok_and(|next| !self.escape(&next))
            }),
            _ => false,
        }
    }

    fn escape(&mut self, position: &Position<N>) -> bool {
        if self.style.defender_wins_kos && position.ko(self.color).any() {
            return true;
        }
        let chain = self.stone.flood(position.stones(self.color));
        let attackers = position.stones(!self.color);
        let has_room = position.empty().neighbours_by_count()[1];
        let mut ways_out = position.liberties(chain);
        for attacker in attackers.components_at(chain.neighbours() - has_room) {
            let liberties = position.liberties(attacker);
            if liberties.count() == 1 {
                ways_out |= liberties;
            }
        }
        ways_out.points().any(|point| {
            self.stone = chain;
            position.after(self.color, point.into(), false).is_ok_and(|next| !self.attack(&next))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::diagram::{at, diagram};

    #[test]
    fn a_ladder_works_unless_a_stone_stands_in_its_path() {
        let game = diagram(
            "7 . . . . . . .
             6 . . . . . O .
             5 . . . . . . .
             4 . . X . . . .
             3 . X O . . . .
             2 . . X X . . .
             1 . . . . . . .",
        );
        assert!(!is_doomed_in_atari(game.position(), Color::White, at("C3")));
        let unbroken = game.position().without(Bitboard::single(at("F6")));
        assert!(is_doomed_in_atari(&unbroken, Color::White, at("C3")));
    }

    #[test]
    fn capturing_an_attacker_is_a_way_out() {
        let game = diagram(
            "5 . . . . .
             4 . O . . .
             3 O X . . .
             2 X O X . .
             1 . . . . .",
        );
        assert!(!is_doomed_in_atari(game.position(), Color::White, at("B2")));
    }
}
