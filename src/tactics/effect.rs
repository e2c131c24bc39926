//! What a move plainly does.

use super::ladder::is_caught;
use super::unconditional::unconditional_area;
use crate::board::{Bitboard, Color, Point};
use crate::rules::Position;

/// The counts are of stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Captures(usize),
    MakesTwoEyes,
    Escapes(usize),
    Ataris(usize),
    Connects,
    MakesAnEye,
}

/// The first of these that holds, if the move is legal.
pub fn effect(before: &Position, color: Color, point: Point) -> Option<Effect> {
    let (after, stone) = (before.after(color, point.into(), false).ok()?, Bitboard::single(point));
    let captured = (before.stones(!color) - after.stones(!color)).count();
    let beside =
        |position: &Position, color| position.stones(color).components_at(stone.neighbours());
    let in_atari = |position: &Position, color| -> usize {
        let chains = beside(position, color).filter(|&it| position.liberties(it).count() == 1);
        chains.map(Bitboard::count).sum()
    };
    let is_safe = match after.liberties(stone.flood(after.stones(color))).count() {
        ..=1 => false,
        2 => !is_caught(&after, color, point),
        _ => true,
    };
    let was_alive = unconditional_area(before, color);
    let (rescued, threatened) = (in_atari(before, color), in_atari(&after, !color));
    // Chains that share a second liberty cannot be cut apart.
    let friends: Vec<_> = beside(before, color).map(|it| before.liberties(it) - stone).collect();
    let joins = |i: usize| friends[..i].iter().any(|&other| !(other & friends[i]).any());
    let small_eyes = |position: &Position| {
        position.territory(color).components().filter(|it| it.count() <= 3).count()
    };
    [
        (captured > 0, Effect::Captures(captured)),
        (
            unconditional_area(&after, color).contains(point)
                && !(was_alive & stone.neighbours()).any(),
            Effect::MakesTwoEyes,
        ),
        (is_safe && rescued > 0, Effect::Escapes(rescued)),
        (is_safe && threatened > 0, Effect::Ataris(threatened)),
        (is_safe && (1..friends.len()).any(joins), Effect::Connects),
        (is_safe && small_eyes(&after) > small_eyes(before), Effect::MakesAnEye),
    ]
    .into_iter()
    .find_map(|(holds, effect)| holds.then_some(effect))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::diagram::{at, diagram};

    #[test]
    fn a_move_is_named_only_for_what_it_plainly_does() {
        let game = diagram(
            "9 . X . . . . . O X
             8 X . . . . . . . .
             7 . . . X X . X X .
             6 . . . . . O . . .
             5 . . O . . . . . .
             4 . O X O . . X O X
             3 . . . . . . . . .
             2 X X X X . . . O X
             1 . . . X . . . X O",
        );
        let black = |point| effect(game.position(), Color::Black, at(point));
        assert_eq!(effect(game.position(), Color::White, at("J8")), Some(Effect::Captures(1)));
        assert_eq!(black("B1"), Some(Effect::MakesTwoEyes));
        assert_eq!(black("C3"), Some(Effect::Escapes(1)));
        assert_eq!(black("H5"), Some(Effect::Ataris(1)));
        assert_eq!(black("F7"), Some(Effect::Connects));
        assert_eq!(black("B8"), None);
        assert_eq!(black("E5"), None);
    }
}
