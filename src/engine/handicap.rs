//! Where the engine puts a free handicap, and when it is asked for one stone by stone.

use crate::board::{Color, Move, Point, Size};
use crate::rules::{Game, HandicapError, fixed_handicap};
use crate::search::Restriction;

/// On a smaller board, White's pass after Black's first stones is a sound move of a real game.
const SMALLEST_AREA_WITH_PASSES: usize = 49;

/// Whether a turn of `color` is for one more handicap stone, as servers ask for a free handicap:
/// Black alone has placed stones, and White has had no turn or only passed.
///
/// White may also be a player who passes a whole game, so that ends sooner than a row of Black's
/// turns does.
pub fn is_placing(game: &Game, color: Color) -> bool {
    let (stones, area) = (game.position().stones(Color::Black).count(), game.size().area());
    let most = match game.to_move() {
        Color::White => area / 3,
        _ if area < SMALLEST_AREA_WITH_PASSES || game.start().occupied().any() => 0,
        Color::Black => (area / 8).max(9),
    };
    color == Color::Black
        && (1..most).contains(&stones)
        && !game.start().stones(Color::White).any()
        && game.turns().iter().all(|turn| (turn.color == Color::White) == (turn.mv == Move::Pass))
}

/// What such a turn may not be: a pass, or while there is room and the client has named no moves,
/// a stone on the two lowest lines. To a search that is so far ahead, all moves look alike.
pub fn restriction(game: &Game, named: &[Restriction]) -> Restriction {
    let (size, stones) = (game.size(), game.position().occupied().count());
    let mut moves: Vec<Move> =
        size.points().filter(|&at| size.line(at) < 3).map(Move::Place).collect();
    if !named.is_empty() || 2 * stones >= size.area() - moves.len() {
        moves.clear();
    }
    moves.push(Move::Pass);
    Restriction { color: Color::Black, moves, allow: false, depth: 1 }
}

/// As many standard points as there are, then always the roomiest point that is not too low.
pub fn free_handicap(size: Size, stones: usize) -> Result<Vec<Point>, HandicapError> {
    if !(2..size.area()).contains(&stones) {
        return Err(HandicapError::StoneCount);
    }
    let standard = (2..=stones.min(9)).rev().find_map(|count| fixed_handicap(size, count).ok());
    let mut placed = standard.unwrap_or_default();
    while placed.len() < stones {
        let appeal = |point: &Point| {
            let squared_distance = |other: &Point| {
                other.column().abs_diff(point.column()).pow(2)
                    + other.row().abs_diff(point.row()).pow(2)
            };
            let room = placed.iter().map(squared_distance).min().unwrap_or(1);
            room * [1, 4, 24, 26][size.line(*point).min(4) - 1]
        };
        placed.extend(size.points().max_by_key(appeal));
    }
    Ok(placed)
}
