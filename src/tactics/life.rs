//! Benson's unconditional life.

use crate::board::{Bitboard, Color};
use crate::rules::Position;

/// The stones of `color` that could not be captured even if it always passed, with the regions
/// they enclose that are too tight for the opponent to make an eye in.
pub fn unconditional_area(position: &Position, color: Color) -> Bitboard {
    let own = position.stones(color);
    let mut chains: Vec<Bitboard> = own.components().collect();
    let mut regions: Vec<Bitboard> = (position.whole() - own).components().collect();
    let is_vital = |region: Bitboard, stones: Bitboard| {
        let empty = region & position.empty();
        empty.any() && !(empty - stones.neighbours()).any()
    };
    loop {
        let before = chains.len();
        chains
            .retain(|&chain| regions.iter().filter(|&&region| is_vital(region, chain)).count() > 1);
        let alive = chains.iter().fold(Bitboard::none(), |alive, &chain| alive | chain);
        regions.retain(|region| !(region.neighbours() & (own - alive)).any());
        if chains.len() == before {
            let tight = regions.into_iter().filter(|&region| is_vital(region, alive));
            return tight.fold(alive, |area, region| area | region);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::diagram::{diagram, points};

    #[test]
    fn two_real_eyes_live_and_a_false_one_does_not_count() {
        let game = diagram(
            "6 . O . O . .
             5 O O O . . .
             4 . . . . . .
             3 . . . . . .
             2 X X X X X .
             1 . X O . X .",
        );
        let alive = points("A1 B1 C1 D1 E1 A2 B2 C2 D2 E2");
        assert_eq!(unconditional_area(game.position(), Color::Black), alive);
        assert_eq!(unconditional_area(game.position(), Color::White), Bitboard::none());
    }
}
