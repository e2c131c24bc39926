use crate::board::{Color, Move, Point, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HandicapError {
    #[error("board not empty")]
    BoardNotEmpty,
    #[error("invalid number of stones")]
    StoneCount,
    #[error("a {} board takes a handicap of at most {most}", size.dimensions())]
    NoRoom { size: Size, most: usize },
    #[error("bad vertex list: the points must be on the board and all different")]
    BadPoints,
}

/// The stones that Black opens a game with, while White passes or is not asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HandicapMoves {
    pub stones: usize,
    /// The turns up to and with the last of them.
    pub turns: usize,
    /// White then moves twice as well, which sets up a position.
    white_repeats: bool,
}

impl HandicapMoves {
    pub fn opening(moves: impl IntoIterator<Item = (Color, Move)>) -> Self {
        let (mut found, mut moves) = (Self::default(), moves.into_iter().enumerate().peekable());
        while let Some((number, (color, mv))) = moves.next() {
            let next = moves.peek().map(|(_, next)| *next);
            found.white_repeats = color == Color::White && matches!(next, Some((Color::White, _)));
            match (color, mv) {
                _ if found.white_repeats => break,
                (_, Move::Pass) => {}
                (Color::Black, _) => (found.stones, found.turns) = (found.stones + 1, number + 1),
                (Color::White, _) => {
                    // A client that must alternate sets up White's stones between Black's passes.
                    found.white_repeats = next == Some((Color::Black, Move::Pass))
                        && matches!(moves.nth(1), Some((_, (Color::White, Move::Place(_)))));
                    break;
                }
            }
        }
        found
    }

    pub fn is_handicap(self) -> bool {
        self.stones >= 2 && !self.white_repeats
    }
}

/// The standard points for a handicap of `stones`, as GTP 2 lays them down for a square.
pub fn fixed_handicap(size: Size, stones: usize) -> Result<Vec<Point>, HandicapError> {
    let most = |side: usize| match side {
        ..7 => 0,
        _ if side == 7 || side.is_multiple_of(2) => 4,
        _ => 9,
    };
    if !(2..=most(size.width()).min(most(size.height()))).contains(&stones) {
        return Err(HandicapError::StoneCount);
    }
    let star_lines = |side: usize| {
        let near = if side < 13 { 2 } else { 3 };
        [near, side / 2, side - 1 - near]
    };
    let [left, centre, right] = star_lines(size.width());
    let [low, middle, high] = star_lines(size.height());
    let corners = [(left, low), (right, high), (left, high), (right, low)];
    let sides = [(left, middle), (right, middle), (centre, low), (centre, high)];
    let tengen = (stones > 4 && stones % 2 == 1).then_some((centre, middle));
    let outer = corners.into_iter().chain(sides).take(stones - usize::from(tengen.is_some()));
    Ok(outer.chain(tengen).map(|(column, row)| Point::new(column, row)).collect())
}

/// The points that are marked on a board.
pub fn star_points(size: Size) -> Vec<Point> {
    let most = if size.side() < 15 { 5 } else { 9 };
    fixed_handicap(size, most).or_else(|_| fixed_handicap(size, 4)).unwrap_or_default()
}
