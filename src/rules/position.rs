use crate::board::{Bitboard, ByColor, Color, LARGE, Move, Point, Size};

pub(super) const MAX_MOVES: usize = 10_000;

/// Why a move was refused.
///
/// ```
/// # use kosumi::*;
/// let point: Point = "T19".parse()?;
/// let refusal = Game::default().play(Color::Black, point.into());
/// assert_eq!(refusal, Err(IllegalMove::OffBoard(point)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("{0} is off the board")]
    OffBoard(Point),
    #[error("{0} is occupied: it already has a stone")]
    Occupied(Point),
    #[error("{0} is suicide: it would leave its own group with no liberty")]
    Suicide(Point),
    #[error("{0} retakes the ko; play elsewhere first")]
    Ko(Point),
    #[error("{0} would repeat an earlier position (superko)")]
    Superko(Point),
    #[error("the game has reached the limit of {MAX_MOVES} moves")]
    GameTooLong,
}

/// The stones on a board and the simple ko, if any. It has no history and no side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<const N: usize = LARGE> {
    stones: ByColor<Bitboard<N>>,
    empty: Bitboard<N>,
    ko: Option<(Color, Point)>,
    size: Size,
}

impl<const N: usize> Position<N> {
    pub fn new(size: Size) -> Self {
        Self { stones: ByColor::default(), empty: Bitboard::whole(size), ko: None, size }
    }

    /// A position with these stones as given, Black's prevailing where the two sets overlap.
    pub fn with_stones(size: Size, black: Bitboard<N>, white: Bitboard<N>) -> Self {
        let whole = Bitboard::whole(size);
        let stones = ByColor([black & whole, (white & whole) - black]);
        Self { stones, empty: whole - black - white, ko: None, size }
    }

    /// The same position in another geometry, which must be large enough.
    pub fn convert<const M: usize>(&self) -> Position<M> {
        let stones = ByColor::from_fn(|color| self.stones[color].convert());
        Position { stones, empty: self.empty.convert(), ko: self.ko, size: self.size }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn stones(&self, color: Color) -> Bitboard<N> {
        self.stones[color]
    }

    pub fn occupied(&self) -> Bitboard<N> {
        self.stones[Color::Black] | self.stones[Color::White]
    }

    pub fn empty(&self) -> Bitboard<N> {
        self.empty
    }

    pub fn whole(&self) -> Bitboard<N> {
        self.empty | self.occupied()
    }

    pub fn color_at(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.stones[color].contains(point))
    }

    /// The point where the ko rule forbids `color` to play now, as a set of at most one.
    pub fn ko(&self, color: Color) -> Bitboard<N> {
        match self.ko {
            Some((banned, point)) if banned == color => Bitboard::single(point),
            _ => Bitboard::none(),
        }
    }

    /// The same stones, with any ko open to both players.
    pub fn without_ko(&self) -> Self {
        Self { ko: None, ..*self }
    }

    pub fn same_stones(&self, other: &Self) -> bool {
        self.stones == other.stones
    }

    /// Every chain on the board, Black's first.
    pub fn chains(&self) -> impl Iterator<Item = (Color, Bitboard<N>)> {
        let chains_of = |color| self.stones[color].components().map(move |chain| (color, chain));
        Color::BOTH.into_iter().flat_map(chains_of)
    }

    #[inline]
    pub fn liberties(&self, stones: Bitboard<N>) -> Bitboard<N> {
        stones.neighbours() & self.empty
    }

    /// The position after a move. Suicide of two or more stones is played out if `suicide` is
    /// set; that of a single stone changes nothing and is always refused.
    #[inline]
    pub fn after(&self, color: Color, mv: Move, suicide: bool) -> Result<Self, IllegalMove> {
        let mut next = Self { ko: None, ..*self };
        let Move::Place(point) = mv else { return Ok(next) };
        if !self.size.contains(point) {
            return Err(IllegalMove::OffBoard(point));
        }
        if !self.empty.contains(point) {
            return Err(IllegalMove::Occupied(point));
        }
        if self.ko == Some((color, point)) {
            return Err(IllegalMove::Ko(point));
        }

        let stone = Bitboard::single(point);
        let beside = stone.neighbours();
        next.stones[color] |= stone;
        next.empty -= stone;
        let mut captured = Bitboard::none();
        for enemy in ((beside & self.stones[!color]) - next.empty.neighbours()).points() {
            captured |= next.chain_if_smothered(!color, Bitboard::single(enemy));
        }
        next.remove(!color, captured);

        let smothered = next.chain_if_smothered(color, stone);
        if smothered.any() {
            if !suicide || smothered == stone {
                return Err(IllegalMove::Suicide(point));
            }
            next.remove(color, smothered);
        } else if captured.count() == 1 && beside & (next.stones[color] | next.empty) == captured {
            next.ko = captured.first().map(|point| (!color, point));
        }
        Ok(next)
    }

    /// The chain of `stone` if it has no liberty, else nothing.
    #[inline]
    fn chain_if_smothered(&self, color: Color, stone: Bitboard<N>) -> Bitboard<N> {
        let mut chain = stone;
        loop {
            let beside = chain.neighbours();
            if (beside & self.empty).any() {
                return Bitboard::none();
            }
            let added = (beside & self.stones[color]) - chain;
            if !added.any() {
                return chain;
            }
            chain |= added;
        }
    }

    #[inline]
    fn remove(&mut self, color: Color, stones: Bitboard<N>) {
        self.stones[color] -= stones;
        self.empty |= stones;
    }

    /// The position with these stones lifted off the board.
    pub fn without(&self, stones: Bitboard<N>) -> Self {
        let [black, white] = self.stones.0;
        Self::with_stones(self.size, black - stones, white - stones)
    }

    /// The empty points that reach only `color`'s stones.
    pub fn territory(&self, color: Color) -> Bitboard<N> {
        let reached_by = |color: Color| self.liberties(self.stones[color]).flood(self.empty);
        reached_by(color) - reached_by(!color)
    }

    /// `color`'s stones and territory.
    pub fn area(&self, color: Color) -> Bitboard<N> {
        self.stones[color] | self.territory(color)
    }

    /// The empty points that are neither side's territory.
    pub fn neutral_points(&self) -> Bitboard<N> {
        self.empty - self.territory(Color::Black) - self.territory(Color::White)
    }
}
