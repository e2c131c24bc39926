//! Ladder reading.

use crate::board::{Bitboard, Color, Point};
use crate::rules::Position;

/// Moves read for one question. A ladder across the largest board takes about 130.
const BUDGET: u32 = 200;

/// Whether the chain at `stone`, which has two liberties, is lost with the attacker to move.
pub fn is_caught<const N: usize>(position: &Position<N>, color: Color, stone: Point) -> bool {
    Ladder { color, stone: Bitboard::single(stone), budget: BUDGET }.attack(position)
}

/// Those of the two liberties of `chain` on which its attacker starts a working ladder.
pub fn catching_moves<const N: usize>(
    position: &Position<N>,
    color: Color,
    chain: Bitboard<N>,
) -> Bitboard<N> {
    let works = |atari: &Point| {
        let next = position.after(!color, (*atari).into(), false);
        next.is_ok_and(|next| !Ladder { color, stone: chain, budget: BUDGET }.escape(&next))
    };
    position.liberties(chain).points().filter(works).collect()
}

/// Whether the chain at `stone`, which is in atari, is lost even with its owner to move.
pub fn is_doomed_in_atari<const N: usize>(
    position: &Position<N>,
    color: Color,
    stone: Point,
) -> bool {
    !Ladder { color, stone: Bitboard::single(stone), budget: BUDGET }.escape(position)
}

struct Ladder<const N: usize> {
    color: Color,
    stone: Bitboard<N>,
    budget: u32,
}

impl<const N: usize> Ladder<N> {
    fn attack(&mut self, position: &Position<N>) -> bool {
        self.stone = self.stone.flood(position.stones(self.color));
        let (chain, liberties) = (self.stone, position.liberties(self.stone));
        match liberties.count() {
            ..=1 => true,
            2 => liberties.points().any(|atari| {
                self.stone = chain;
                self.budget = self.budget.saturating_sub(1);
                let next = position.after(!self.color, atari.into(), false);
                self.budget > 0 && next.is_ok_and(|next| !self.escape(&next))
            }),
            _ => false,
        }
    }

    fn escape(&mut self, position: &Position<N>) -> bool {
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
