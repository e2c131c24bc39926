//! A search's ownership, read as dead stones, safe areas and what is still open.

use crate::board::{Bitboard, ByColor, Color, Move, Point};
use crate::life::Ownership;
use crate::rules::{Counting, Game, Position};
use crate::search::Report;

/// How surely a side must end up with a point for it to count as theirs.
const SURE: f32 = 0.5;
/// With no more open points than this the borders are closed, and the game is ending.
const FEW_OPEN_POINTS: usize = 6;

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
        let ownership = Ownership::new(position.size(), &[report]);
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
        let size = self.ownership.size();
        let after = Ownership::new(size, &[other]);
        let fall = |point| self.ownership.of(other.color, point) - after.of(other.color, point);
        let falls = size.points().map(Bitboard::single).map(fall);
        falls.filter(|fall| fall.abs() > SURE).sum::<f32>() >= 1.0
    }
}
