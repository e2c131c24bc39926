//! An enclosure on the smallest board that holds it, and the moves there.

use crate::board::{Bitboard, ByColor, Color, Move, Point, Size};
use crate::life::enclosure::Enclosure;
use crate::life::frame::surroundings;

/// The part of the board that an enclosure takes.
#[derive(Clone, Copy)]
pub struct Window {
    pub size: Size,
    corner: Point,
}

impl Window {
    pub fn around(enclosure: &Enclosure) -> Self {
        let points = surroundings(enclosure.inside, enclosure.position.whole());
        let [(left, width), (bottom, height)] = [Point::column, Point::row].map(|axis| {
            let lines = || points.points().map(axis);
            let first = lines().min().unwrap_or(0);
            (first, lines().max().unwrap_or(0) + 1 - first)
        });
        let size = Size::rectangle(width, height).unwrap_or(enclosure.position.size());
        Self { size, corner: Point::new(left, bottom) }
    }

    fn inward(self, point: Point) -> Option<Point> {
        let column = point.column().checked_sub(self.corner.column())?;
        let row = point.row().checked_sub(self.corner.row())?;
        Some(Point::new(column, row)).filter(|&it| self.size.contains(it))
    }
}

/// What moves change.
#[derive(Clone, Copy)]
pub struct Board<const N: usize> {
    /// Those inside.
    pub stones: ByColor<Bitboard<N>>,
    /// Where the next player may not retake.
    pub ko: Bitboard<N>,
}

/// What they leave alone. The fields are those of an [`Enclosure`].
pub struct Arena<const N: usize> {
    window: Window,
    pub start: Board<N>,
    pub owner: Color,
    pub inside: Bitboard<N>,
    pub rim: ByColor<Bitboard<N>>,
    beside_rim: ByColor<Bitboard<N>>,
    pub group: Bitboard<N>,
    pub fewest: usize,
    pub prey: Bitboard<N>,
    /// A stone of the group's largest chain.
    pub anchor: Bitboard<N>,
    /// Those of the real board.
    pub edge: Bitboard<N>,
    pub whole: Bitboard<N>,
    /// A group that can circle a wall may live with false eyes.
    pub is_a_ring: bool,
}

impl<const N: usize> Arena<N> {
    pub fn new(enclosure: &Enclosure, window: Window) -> Self {
        let Enclosure { position, owner, inside, rim, group, fewest, prey } = *enclosure;
        let moved = |points: Bitboard| -> Bitboard<N> {
            points.points().filter_map(|point| window.inward(point)).collect()
        };
        let (whole, largest) = (position.whole(), group.components().max_by_key(|it| it.count()));
        let (edge, outside) = (whole - whole.neighbours_by_count()[3], whole - inside);
        let mut joined: Bitboard = (outside & edge).first().into_iter().collect();
        while ((surroundings(joined, whole) & outside) - joined).any() {
            joined = surroundings(joined, whole) & outside;
        }
        let stones = ByColor::from_fn(|color| moved(position.stones(color) & inside));
        let rim = ByColor::from_fn(|color| moved(rim[color]));
        let mut arena = Self {
            window,
            start: Board { stones, ko: Bitboard::none() },
            owner,
            inside: moved(inside),
            rim,
            beside_rim: ByColor::from_fn(|color| rim[color].neighbours()),
            group: moved(group),
            fewest,
            prey: moved(prey),
            anchor: moved(largest.and_then(Bitboard::first).into_iter().collect()),
            edge: moved(edge),
            whole: moved(whole),
            is_a_ring: joined != outside,
        };
        // The filled gaps may have been a chain's only liberties.
        let empty = arena.empty(&arena.start);
        arena.start.stones = ByColor::from_fn(|color| {
            stones[color] - arena.smothered(color, stones[color], stones[color], empty)
        });
        arena
    }

    /// A move outside is as good as a pass.
    pub fn inward(&self, mv: Move) -> Move {
        let point = mv.point().and_then(|point| self.window.inward(point));
        point.filter(|&it| self.inside.contains(it)).map_or(Move::Pass, Move::Place)
    }

    pub fn outward(&self, mv: Move) -> Move {
        let corner = self.window.corner;
        let moved = |at: Point| Point::new(at.column() + corner.column(), at.row() + corner.row());
        mv.point().map(moved).map_or(Move::Pass, Move::Place)
    }

    pub fn empty(&self, board: &Board<N>) -> Bitboard<N> {
        self.inside - board.stones[Color::Black] - board.stones[Color::White]
    }

    /// The rim of `color`, and the stones that are joined to it.
    pub fn walls(&self, board: &Board<N>, color: Color) -> Bitboard<N> {
        self.rim[color].flood(board.stones[color])
    }

    /// The chains of `stones` at `seeds` that have no liberty.
    #[inline]
    fn smothered(
        &self,
        color: Color,
        stones: Bitboard<N>,
        seeds: Bitboard<N>,
        empty: Bitboard<N>,
    ) -> Bitboard<N> {
        let breathing = empty.neighbours() | self.beside_rim[color];
        let suspects = ((seeds & stones) - breathing).flood(stones - breathing);
        suspects - (stones & breathing).flood(suspects)
    }

    /// It leaves the ko rule to the caller.
    #[inline]
    pub fn after(&self, board: &Board<N>, color: Color, point: Point) -> Option<Board<N>> {
        let (stone, mut stones) = (Bitboard::single(point), board.stones);
        let (beside, mut empty) = (stone.neighbours(), self.empty(board));
        if !(empty & stone).any() {
            return None;
        }
        (stones[color], empty) = (stones[color] | stone, empty - stone);
        let captured = self.smothered(!color, stones[!color], beside, empty);
        (stones[!color], empty) = (stones[!color] - captured, empty | captured);
        if !(beside & empty).any() && self.smothered(color, stones[color], stone, empty).any() {
            return None;
        }
        let is_ko =
            beside & (stones[color] | self.rim[color] | empty) == captured && captured.count() == 1;
        Some(Board { stones, ko: if is_ko { captured } else { Bitboard::none() } })
    }

    /// The chain whose capture is that of the group, if there is one.
    pub fn vital_chain(&self, board: &Board<N>) -> Bitboard<N> {
        let own = board.stones[self.owner];
        let chain = (self.anchor & own).flood(own);
        if (self.group - chain).count() < self.fewest { chain } else { Bitboard::none() }
    }

    /// The empty points, but only one of the outside liberties of a chain that decides the fight:
    /// a stone on any of them does nothing but take one liberty away.
    pub fn distinct_moves(&self, board: &Board<N>) -> Bitboard<N> {
        let (empty, attacker) = (self.empty(board), !self.owner);
        let prey = (self.prey & board.stones[attacker]).flood(board.stones[attacker]);
        let mut moves = empty;
        for (color, chain) in [(self.owner, self.vital_chain(board)), (attacker, prey)] {
            if chain.any() {
                let walls = self.walls(board, !color);
                let others = (self.inside | self.rim[color]) - empty - chain - walls;
                let plain = (empty & chain.neighbours() & walls.neighbours())
                    - (others.neighbours() | self.group);
                let alike = plain - (empty - plain).flood(plain);
                moves -= alike - alike.first().into_iter().collect();
            }
        }
        moves
    }
}
