//! A search's ownership, read as dead stones, safe areas and what is still open.

use crate::board::{Bitboard, ByColor, Color, Move, Point, Size};
use crate::rules::{Counting, Game, Position};
use crate::search::Report;

/// How surely a side must end up with a point for it to count as theirs.
const SURE: f32 = 0.5;
/// With no more open points than this the borders are closed, and the game is ending.
const FEW_OPEN_POINTS: usize = 6;

/// Each point's expected owner, from -1 for White to 1 for Black.
pub struct Ownership {
    size: Size,
    values: Vec<f32>,
}

impl Ownership {
    /// The mean over these searches of one position.
    pub fn new(reports: &[&Report]) -> Self {
        let area = reports[0].ownership.len();
        let sum = |i: usize| reports.iter().map(|r| r.color.sign() * r.ownership[i]).sum::<f32>();
        Self {
            size: Size::new(area.isqrt()).expect("a report has a whole board"),
            values: (0..area).map(|i| sum(i) / reports.len() as f32).collect(),
        }
    }

    pub fn unknown(size: Size) -> Self {
        Self::from_fn(size, |_| 0.0)
    }

    pub fn from_fn(size: Size, owner: impl FnMut(Point) -> f32) -> Self {
        Self { size, values: size.points().map(owner).collect() }
    }

    /// How surely `color` gets these points, on average, from -1 to 1.
    pub fn of(&self, color: Color, points: Bitboard) -> f32 {
        let at = |point: Point| self.values[self.size.index(point)];
        color.sign() * points.points().map(at).sum::<f32>() / points.count().max(1) as f32
    }

    /// The chains that their opponent gets at least this surely.
    pub fn lost_stones(&self, position: &Position, surely: f32) -> Bitboard {
        let lost = position.chains().filter(|&(color, chain)| self.of(!color, chain) > surely);
        lost.fold(Bitboard::none(), |all, (_, chain)| all | chain)
    }
}

pub struct Outlook {
    ownership: Ownership,
    pub dead: Bitboard,
    /// The empty points that are safely inside each side's area.
    pub safe: ByColor<Bitboard>,
    /// The other empty points.
    pub open: Bitboard,
}

impl Outlook {
    pub fn new(position: &Position, report: &Report) -> Self {
        let ownership = Ownership::new(&[report]);
        let dead = ownership.lost_stones(position, SURE);
        let cleared = position.without(dead);
        let safe: ByColor<Bitboard> = ByColor::from_fn(|color| {
            let is_sure = |&point: &Point| ownership.of(color, Bitboard::single(point)) > SURE;
            (cleared.territory(color) & position.empty()).points().filter(is_sure).collect()
        });
        let open = position.empty() - safe[Color::Black] - safe[Color::White];
        Self { ownership, dead, safe, open }
    }

    pub fn is_ending(&self) -> bool {
        self.open.count() <= FEW_OPEN_POINTS
    }

    pub fn dead_stones_of(&self, color: Color, position: &Position) -> Bitboard {
        self.dead & position.stones(color)
    }

    /// The points where a stone of `color` brings the end nearer.
    pub fn useful_points(&self, game: &Game, color: Color, must_capture: bool) -> Bitboard {
        let position = game.position();
        if must_capture {
            return self.open | position.liberties(self.dead_stones_of(!color, position));
        }
        // Neutral points are worth nothing as territory, and the opponent has declined them.
        let beside = |color| position.liberties(position.stones(color) - self.dead);
        let only_neutral = !(self.open - (beside(Color::Black) & beside(Color::White))).any();
        let is_territory = game.rules().counting == Counting::Territory;
        if is_territory && game.last_move() == Some(Move::Pass) && only_neutral {
            Bitboard::none()
        } else {
            self.open
        }
    }

    /// Whether `other`, a search of the same position, is a point or more worse for its player.
    ///
    /// Playouts kill a safe group about one time in ten, which moves the mean score by more than
    /// a real endgame move does. So only points whose owner clearly changes are counted.
    pub fn loses_a_point(&self, other: &Report) -> bool {
        let after = Ownership::new(&[other]);
        let changes = self.ownership.values.iter().zip(&after.values).map(|(was, is)| was - is);
        other.color.sign() * changes.filter(|change| change.abs() > SURE).sum::<f32>() >= 1.0
    }
}
