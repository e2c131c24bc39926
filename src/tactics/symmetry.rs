//! The symmetries of a position, and the moves that they make equal.

use crate::board::{Bitboard, Color, Point, Symmetry};
use crate::rules::Game;

/// The stones that the rules refuse, or that would bring back any position of the game.
pub fn forbidden_moves(game: &Game, color: Color) -> Bitboard {
    game.position().empty().points().filter(|&at| !game.makes_new_position(color, at)).collect()
}

/// The ways to turn or mirror the board that change neither the stones nor where `color` may play.
/// The identity is first.
pub fn symmetries(game: &Game, color: Color) -> Vec<Symmetry> {
    let (position, size) = (game.position(), game.size());
    let keeps = |symmetry: &Symmetry, set: Bitboard| {
        set.points().all(|point| set.contains(symmetry.apply(point, size)))
    };
    let mut found: Vec<_> = size.symmetries().collect();
    found.retain(|it| Color::BOTH.into_iter().all(|side| keeps(it, position.stones(side))));
    if found.len() > 1 {
        let forbidden = forbidden_moves(game, color);
        found.retain(|it| keeps(it, forbidden));
    }
    found
}

/// All but one of each set of moves that those symmetries make equal. The one kept is the first
/// when the board is seen through `view`.
pub fn mirror_images(game: &Game, color: Color, view: Symmetry) -> Bitboard {
    let (symmetries, size) = (symmetries(game, color), game.size());
    let has_earlier_twin = |point: &Point| {
        let seen = |point| view.apply(point, size);
        symmetries.iter().any(|symmetry| seen(symmetry.apply(*point, size)) < seen(*point))
    };
    game.position().empty().points().filter(has_earlier_twin).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::rules::Rules;
    use crate::rules::diagram::{diagram, mv};

    fn distinct_moves(game: &Game) -> usize {
        (game.position().empty() - mirror_images(game, game.to_move(), Symmetry::IDENTITY)).count()
    }

    #[test]
    fn mirror_images_count_once() {
        let mut game = Game::default();
        assert_eq!(distinct_moves(&game), 15);
        game.play(Color::Black, mv("C4")).unwrap();
        assert_eq!(distinct_moves(&game), 80);
        let tall = Game::new(Size::rectangle(9, 13).unwrap(), 6.5, Rules::SIMPLE);
        assert_eq!(distinct_moves(&tall), 5 * 7);
    }

    #[test]
    fn a_ko_on_one_side_breaks_a_mirror() {
        let mut game = diagram(
            "5 . . . . .
             4 . . . . .
             3 . . . . .
             2 O X . X O
             1 X . X O .",
        );
        game.play(Color::White, mv("C3")).unwrap();
        game.play(Color::Black, mv("E1")).unwrap();
        assert_eq!(symmetries(&game, Color::Black).len(), 2);
        assert_eq!(symmetries(&game, Color::White), [Symmetry::IDENTITY]);
    }
}
