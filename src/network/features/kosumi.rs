//! What our own networks are shown of a position. Training gets its planes from here too.

use super::input::Input;
use crate::board::{Bitboard, Color, Symmetry};
use crate::network::game_state::GameState;
use crate::rules::Position;
use crate::tactics::{LadderStyle, Ladders};

pub const PLANES: usize = 16;

pub fn input<const N: usize>(state: &GameState<N>, view: Symmetry) -> Input {
    let (planes, legal) = planes(state);
    Input::new(state.position.size(), view, &planes, legal)
}

/// The planes from the side of the player to move, and the points that simple ko leaves legal.
pub fn planes<const N: usize>(state: &GameState<N>) -> ([Bitboard<N>; PLANES], Bitboard<N>) {
    let (position, to_move) = (&state.position, state.to_move);
    let mut by_liberties = [Bitboard::none(); 6];
    let mut ladders = Ladders::default();
    for (color, chain) in position.chains() {
        by_liberties[position.liberties(chain).count().min(5)] |= chain;
        ladders.read(position, color, chain, LadderStyle::QUICK);
    }
    let (own_risks, illegal) = risky_points(position, to_move);
    let [last, before_last] = state.recent().map(|point| point.into_iter().collect());
    let planes = [
        position.whole(),
        position.stones(to_move),
        position.stones(!to_move),
        by_liberties[1],
        by_liberties[2],
        by_liberties[3],
        position.ko(to_move),
        last,
        before_last,
        ladders.stones,
        ladders.starts[to_move],
        position.territory(to_move),
        position.territory(!to_move),
        own_risks,
        risky_points(position, !to_move).0,
        by_liberties[4],
    ];
    (planes, position.empty() - illegal)
}

/// The points where `color` would be in atari or may not play, and the latter alone.
fn risky_points<const N: usize>(
    position: &Position<N>,
    color: Color,
) -> (Bitboard<N>, Bitboard<N>) {
    let (mut risky, mut illegal) = (Bitboard::none(), Bitboard::none());
    for point in (position.empty() - position.empty().neighbours_by_count()[1]).points() {
        let stone = Bitboard::single(point);
        match position.after(color, point.into(), false) {
            Ok(next) if next.liberties(stone.flood(next.stones(color))).count() > 1 => {}
            Ok(_) => risky |= stone,
            Err(_) => illegal |= stone,
        }
    }
    (risky | illegal, illegal)
}
