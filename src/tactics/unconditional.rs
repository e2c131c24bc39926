//! Benson's unconditional life.

use crate::board::{Bitboard, ByColor, Color};
use crate::rules::Position;

/// Stones that could not be captured even if their owner always passed.
struct PassAlive<const N: usize> {
    stones: Bitboard<N>,
    /// The regions that they alone enclose.
    regions: Vec<Bitboard<N>>,
}

impl<const N: usize> PassAlive<N> {
    /// With `suicide`, the opponent can empty a region again by filling it.
    fn of(position: &Position<N>, color: Color, suicide: bool) -> Self {
        let own = position.stones(color);
        let to_reach = if suicide { position.whole() - own } else { position.empty() };
        let is_vital = |region: Bitboard<N>, beside: Bitboard<N>| {
            (region & position.empty()).any() && !((region & to_reach) - beside).any()
        };
        let mut regions: Vec<_> = (position.whole() - own).components().collect();
        let mut vital = regions.clone();
        vital.retain(|&region| is_vital(region, own.neighbours()));
        let beside_vital = vital.iter().fold(Bitboard::none(), |all, it| all | it.neighbours());
        let mut chains: Vec<_> = own.components_at(beside_vital).collect();
        loop {
            let before = chains.len();
            let stones = chains.iter().fold(Bitboard::none(), |all, &chain| all | chain);
            let is_enclosed = |region: &Bitboard<N>| !(region.neighbours() & (own - stones)).any();
            vital.retain(is_enclosed);
            chains.retain(|chain| {
                let beside = chain.neighbours();
                vital.iter().filter(|&&region| is_vital(region, beside)).count() > 1
            });
            if chains.len() == before {
                regions.retain(|region| stones.any() && is_enclosed(region));
                return Self { stones, regions };
            }
        }
    }

    fn with_regions(self, is_safe: impl Fn(Bitboard<N>) -> bool) -> Bitboard<N> {
        let safe = self.regions.into_iter().filter(|&region| is_safe(region));
        safe.fold(self.stones, |area, region| area | region)
    }
}

/// The stones of `color` that could not be captured even if it always passed, with the regions
/// they enclose that are too tight for the opponent to make an eye in.
pub fn unconditional_area(position: &Position, color: Color) -> Bitboard {
    let alive = PassAlive::of(position, color, false);
    let far = position.empty() - alive.stones.neighbours();
    alive.with_regions(|region| (region & position.empty()).any() && !(region & far).any())
}

/// Each side's area, with stones that have no room for two eyes within such walls counted as taken.
pub fn proven_areas<const N: usize>(position: &Position<N>, suicide: bool) -> ByColor<Bitboard<N>> {
    let secure: ByColor<Bitboard<N>> = ByColor::from_fn(|color| {
        let alive = PassAlive::of(position, color, suicide);
        let beside = alive.stones.neighbours();
        alive.with_regions(|region| (region - beside).count() <= 1)
    });
    ByColor::from_fn(|color| (position.area(color) - secure[!color]) | secure[color])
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
