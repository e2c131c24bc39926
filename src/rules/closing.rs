//! The stones that players would still add before they count.

use super::position::Position;
use crate::board::{Bitboard, ByColor, Color};

/// `cleared` with a stone on each claimed point that faces the enemy or the open board. Only
/// neutral points can be claimed.
pub fn with_borders_closed(cleared: &Position, claimed: ByColor<Bitboard>) -> Position {
    if claimed == ByColor::default() {
        return *cleared;
    }
    let neutral = cleared.neutral_points();
    let [black, white] = Color::BOTH.map(|color| {
        let own = claimed[color] & neutral;
        cleared.stones(color) | (own & (cleared.stones(!color) | (neutral - own)).neighbours())
    });
    Position::with_stones(cleared.size(), black, white)
}

/// The points of its `territory` that `color` must fill to save a chain, once the neutral points
/// are gone. Each may leave the longer chain in atari again. Those that `are_in_seki` fill nothing.
pub fn false_eyes(
    position: &Position,
    color: Color,
    territory: Bitboard,
    are_in_seki: Bitboard,
) -> Bitboard {
    // Where a neutral point would connect the chain, it is taken to.
    let (own, mut filled) = (position.stones(color), Bitboard::none());
    let joined = own | position.neutral_points();
    let is_an_eye = territory - territory.neighbours();
    loop {
        let chains = (joined | filled).components_at(own).filter(|&it| !(it & are_in_seki).any());
        let mut liberties = chains.map(|chain| chain.neighbours() & (territory - filled));
        let connects = |last: &Bitboard| {
            let beyond = last.flood(joined | filled).neighbours() & (territory - filled);
            last.count() == 1 && (*last & is_an_eye).any() && (beyond - *last).any()
        };
        match liberties.find(connects) {
            Some(last) => filled |= last,
            None => return filled,
        }
    }
}
