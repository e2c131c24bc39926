//! Walling a problem in, so that nothing else on the board is worth a move.
//!
//! The attacker gets a living wall around the problem, and the defender enough of the rest to make
//! the game close, as networks know it. The board shrinks as far as that allows, which is faster.

use crate::board::{Bitboard, ByColor, Color, Move, Point, Size};
use crate::rules::Position;
use crate::tactics::unconditional_area;

/// Stones with at most this many lines between them and an edge have that edge in their problem.
const LINES_TO_AN_EDGE: usize = 3;
/// The largest lead that a smaller board may give the attacker.
const MOST_LEAD: usize = 40;

#[derive(Clone, Debug)]
pub struct Frame {
    pub position: Position,
    /// The points within the wall.
    pub arena: Bitboard,
    /// About what the attacker leads by while the problem is open.
    pub lead: f32,
    /// For columns and for rows.
    axes: [Axis; 2],
}

/// The lines of the first board that the arena takes, and where they lie on the framed one.
#[derive(Clone, Copy, Debug)]
struct Axis {
    first: usize,
    count: usize,
    /// The lines of the first board before and after those.
    outside: [usize; 2],
    start: usize,
}

impl Axis {
    fn around(lines: impl Iterator<Item = usize> + Clone, margin: usize, length: usize) -> Self {
        let gaps =
            [lines.clone().min().unwrap_or(0), length - 1 - lines.max().unwrap_or(length - 1)];
        let left_out = |gap: usize| if gap <= LINES_TO_AN_EDGE { 0 } else { gap - margin };
        let outside = gaps.map(left_out);
        Self {
            first: outside[0],
            count: length - outside[0] - outside[1],
            outside,
            start: outside[0],
        }
    }

    /// On a board of another size, with the same edges in reach.
    fn on(self, length: usize) -> Option<Self> {
        let spare = length.checked_sub(self.count)?;
        let walls = self.outside.iter().filter(|&&lines| lines > 0).count();
        let start = if self.outside[1] == 0 { spare } else { self.outside[0].min(1) };
        (spare >= walls && (walls > 0 || spare == 0)).then_some(Self { start, ..self })
    }

    fn inward(self, line: usize) -> Option<usize> {
        line.checked_sub(self.first).filter(|&it| it < self.count).map(|it| it + self.start)
    }

    fn outward(self, line: usize) -> Option<usize> {
        line.checked_sub(self.start).filter(|&it| it < self.count).map(|it| it + self.first)
    }
}

impl Frame {
    /// The wall stands `margin` lines, at most three, from the stones. Without room for a living
    /// one, the arena is the whole board.
    pub fn around(position: &Position, attacker: Color, margin: usize) -> Self {
        let size = position.size();
        let stones: Vec<Point> = position.occupied().points().collect();
        let axes = [
            Axis::around(stones.iter().map(|it| it.column()), margin, size.width()),
            Axis::around(stones.iter().map(|it| it.row()), margin, size.height()),
        ];
        let mut frames = (1..=Size::MAX.side()).filter_map(|side| {
            // Networks know squares best, but a problem across a narrow board fits none.
            let spans_rectangle = |axis: Axis| !size.is_square() && axis.outside == [0; 2];
            let [width, height] = axes.map(|it| if spans_rectangle(it) { it.count } else { side });
            let axes = [axes[0].on(width)?, axes[1].on(height)?];
            Self::build(position, attacker, axes, Size::rectangle(width, height)?)
        });
        let mut largest = None;
        let close = frames.find(|frame| largest.insert(frame.clone()).lead <= MOST_LEAD as f32);
        close.or(largest).unwrap_or_else(|| Self::whole(position))
    }

    /// The board as it is.
    pub fn whole(position: &Position) -> Self {
        let lengths = [position.size().width(), position.size().height()];
        let axes = lengths.map(|count| Axis { first: 0, count, outside: [0; 2], start: 0 });
        Self { position: *position, arena: position.whole(), lead: 0.0, axes }
    }

    /// The smallest square of the board that leaves `margin` empty lines beside the stones.
    pub fn cropped(position: &Position, margin: usize) -> Self {
        let (size, whole) = (position.size(), Self::whole(position));
        let spans = [(Point::column as fn(_) -> _, size.width()), (Point::row, size.height())].map(
            |(axis, length)| {
                let lines = || position.occupied().points().map(axis);
                let first = lines().min().unwrap_or(0).saturating_sub(margin);
                (first, (lines().max().unwrap_or(0) + 1 + margin).min(length), length)
            },
        );
        let side =
            spans.iter().map(|(first, end, _)| end - first).fold(Size::NINE.side(), usize::max);
        let axes = spans.map(|(first, end, length)| {
            let count = side.min(length);
            let first = first.saturating_sub((count - (end - first)) / 2).min(length - count);
            Axis { first, count, outside: [first, length - first - count], start: 0 }
        });
        let frame = Self { axes, ..whole };
        let [black, white] = Color::BOTH.map(|color| frame.inward(position.stones(color)));
        let size = Size::rectangle(axes[0].count, axes[1].count).unwrap_or(size);
        Self {
            position: Position::with_stones(size, black, white),
            arena: Bitboard::whole(size),
            ..frame
        }
    }

    /// The closest game that any division of the outside by a straight line gives.
    fn build(problem: &Position, attacker: Color, axes: [Axis; 2], size: Size) -> Option<Self> {
        let mut frame = Self { axes, ..Self::whole(&Position::new(size)) };
        let whole = frame.arena;
        frame.arena = frame.inward(problem.whole());
        let wall = (surroundings(frame.arena, whole) - frame.arena) & whole;
        let stones = ByColor::from_fn(|color| frame.inward(problem.stones(color)));
        let rest = whole - frame.arena - wall;
        let before = |line: fn(Point) -> usize, cut: usize| -> Bitboard {
            rest.points().filter(|&point| line(point) < cut).collect()
        };
        let cuts =
            (0..=size.side()).flat_map(|cut| [Point::row, Point::column].map(|it| before(it, cut)));
        let divisions = cuts.flat_map(|part| [part, rest - part]).filter_map(|of_defender| {
            let lives = |part: &Bitboard| eyes_in(*part, whole).count() >= 2;
            let of_defender =
                of_defender.components().filter(lives).fold(Bitboard::none(), |a, b| a | b);
            let of_attacker = whole - frame.arena - of_defender;
            let lead = (whole - of_defender - stones[!attacker]).count() as f32
                - (of_defender | stones[!attacker]).count() as f32;
            of_attacker.components().all(|it| lives(&it)).then_some((
                lead,
                of_attacker,
                of_defender,
            ))
        });
        let (lead, of_attacker, of_defender) =
            divisions.min_by(|a, b| a.0.abs().total_cmp(&b.0.abs())).filter(|_| wall.any())?;
        let filled = ByColor::from_fn(|color| {
            let part = if color == attacker { of_attacker } else { of_defender };
            stones[color] | (part - eyes_in(part, whole))
        });
        let position = Position::with_stones(size, filled[Color::Black], filled[Color::White]);
        let stands = !(wall - unconditional_area(&position, attacker)).any();
        stands.then_some(Self { position, lead, ..frame })
    }

    /// Those of these points of the first board that are in the arena.
    pub fn inward(&self, points: Bitboard) -> Bitboard {
        let [columns, rows] = self.axes;
        let moved =
            |at: Point| Some(Point::new(columns.inward(at.column())?, rows.inward(at.row())?));
        points.points().filter_map(moved).collect()
    }

    pub fn outward_points(&self, points: Bitboard) -> Bitboard {
        points.points().filter_map(|point| self.outward(point.into()).point()).collect()
    }

    /// The same move on the first board. One outside the arena is as good as a pass.
    pub fn outward(&self, mv: Move) -> Move {
        let [columns, rows] = self.axes;
        let moved =
            |at: Point| Some(Point::new(columns.outward(at.column())?, rows.outward(at.row())?));
        mv.point().and_then(moved).map_or(Move::Pass, Move::Place)
    }
}

/// These points and those that touch them, also at a corner.
pub fn surroundings(points: Bitboard, whole: Bitboard) -> Bitboard {
    let rows = (points | points.east() | points.west()) & whole;
    (rows | rows.north() | rows.south()) & whole
}

/// Points of a solid group that can all be left empty, as real eyes.
fn eyes_in(group: Bitboard, whole: Bitboard) -> Bitboard {
    let mut inner = group - surroundings(whole - group, whole);
    let mut eyes = Bitboard::none();
    while let Some(eye) = inner.first().map(Bitboard::single) {
        (eyes, inner) = (eyes | eye, inner - surroundings(eye, whole));
    }
    eyes
}

/// The side whose stones face the open board.
pub fn outer_side(position: &Position) -> Color {
    let exposure = exposure(position);
    if exposure[Color::White] > exposure[Color::Black] { Color::White } else { Color::Black }
}

/// How much of the open board each side's stones face.
pub fn exposure(position: &Position) -> ByColor<usize> {
    let (width, height) = (position.size().width(), position.size().height());
    let mut exposure = ByColor([0; 2]);
    let directions = [Point::new, |row, column| Point::new(column, row)];
    for (at, (lines, length)) in directions.into_iter().zip([(width, height), (height, width)]) {
        for line in 0..lines {
            for from_far_end in [false, true] {
                let mut steps = (0..length).map(|step| {
                    let offset = if from_far_end { length - 1 - step } else { step };
                    position.color_at(at(line, offset)).map(|color| (color, step))
                });
                if let Some((color, gap)) = steps.find_map(|found| found) {
                    exposure[color] += gap.saturating_sub(LINES_TO_AN_EDGE).min(LINES_TO_AN_EDGE);
                }
            }
        }
    }
    exposure
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn a_frame_keeps_the_stones_and_their_edges_and_all_around_it_lives() {
        let (rng, mut framed) = (&mut Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for round in 0..200 {
            let [width, other] = [0; 2].map(|_| rng.random_range(2..=19));
            let size = Size::rectangle(width, if round < 100 { width } else { other }).unwrap();
            let [columns, rows] = [size.width(), size.height()].map(|length| {
                let first = rng.random_range(..length);
                first..(first + rng.random_range(1..9)).min(length)
            });
            let mut position = Position::new(size);
            for color in Color::BOTH.into_iter().cycle().take(12) {
                let point =
                    Point::new(rng.random_range(columns.clone()), rng.random_range(rows.clone()));
                position = position.after(color, point.into(), false).unwrap_or(position);
            }
            let frame = Frame::around(&position, Color::Black, rng.random_range(1..=3));
            let board = &frame.position;
            for point in frame.arena.points() {
                let first = frame.outward(point.into()).point().unwrap();
                assert_eq!(board.color_at(point), position.color_at(first));
                assert_eq!(board.size().line(point) == 1, size.line(first) == 1);
            }
            assert_eq!((board.occupied() & frame.arena).count(), position.occupied().count());
            let [black, white] = Color::BOTH.map(|color| unconditional_area(board, color));
            assert!(!(board.whole() - frame.arena - black - white).any());
            framed += usize::from(frame.arena != board.whole());
        }
        assert!(framed > 100, "{framed}");
    }
}
