//! What the network is shown of a position. Training gets its planes from here too.

use crate::board::{Bitboard, ByColor, Color, Point, Size};
use crate::rules::Position;
use crate::tactics::{catching_moves, is_doomed_in_atari};

pub const PLANES: usize = 16;

/// A position from the side of the player to move.
pub struct Input<const N: usize> {
    pub size: Size,
    pub planes: [Bitboard<N>; PLANES],
    pub legal: Bitboard<N>,
}

/// The stones that a ladder takes, and where each side can start one.
#[derive(Default)]
pub struct Ladders<const N: usize> {
    pub stones: Bitboard<N>,
    starts: ByColor<Bitboard<N>>,
}

impl<const N: usize> Ladders<N> {
    pub fn of(position: &Position<N>) -> Self {
        let mut ladders = Self::default();
        position.chains().for_each(|(color, chain)| ladders.read(position, color, chain));
        ladders
    }

    #[inline]
    fn read(&mut self, position: &Position<N>, color: Color, chain: Bitboard<N>) {
        let is_lost = match position.liberties(chain).count() {
            1 => chain.first().is_some_and(|stone| is_doomed_in_atari(position, color, stone)),
            2 => {
                let starts = catching_moves(position, color, chain);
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

impl<const N: usize> Input<N> {
    /// `recent` has the last move, then the one before.
    pub fn new(position: &Position<N>, to_move: Color, recent: [Option<Point>; 2]) -> Self {
        let mut by_liberties = [Bitboard::none(); 6];
        let mut ladders = Ladders::default();
        for (color, chain) in position.chains() {
            by_liberties[position.liberties(chain).count().min(5)] |= chain;
            ladders.read(position, color, chain);
        }
        let (own_risks, illegal) = risky_points(position, to_move);
        let [last, before_last] = recent.map(|point| point.into_iter().collect());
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
        Self { size: position.size(), planes, legal: position.empty() - illegal }
    }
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
