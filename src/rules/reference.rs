//! The rules written as plainly as possible, with no bitboards, to test the real ones against.

use std::collections::BTreeSet;

use super::{IllegalMove, KoRule, Rules};
use crate::board::{ByColor, Color, Move, Point, Size};

type Grid = Vec<Option<Color>>;

#[derive(Clone)]
pub struct Reference {
    pub size: Size,
    rules: Rules,
    /// Every grid so far, with the player to move in it.
    history: Vec<(Grid, Color)>,
    pub captures: ByColor<u32>,
}

impl Reference {
    pub fn new(size: Size, rules: Rules) -> Self {
        Self {
            size,
            rules,
            history: vec![(vec![None; size.area()], Color::Black)],
            captures: ByColor::default(),
        }
    }

    fn grid(&self) -> &Grid {
        &self.history.last().unwrap().0
    }

    fn index(&self, point: Point) -> usize {
        point.row() * self.size.width() + point.column()
    }

    pub fn at(&self, point: Point) -> Option<Color> {
        self.grid()[self.index(point)]
    }

    fn around(&self, point: Point, steps: [(isize, isize); 4]) -> impl Iterator<Item = Point> {
        let size = self.size;
        let moved =
            |at: usize, by: isize, end: usize| at.checked_add_signed(by).filter(|&to| to < end);
        steps.into_iter().filter_map(move |(x, y)| {
            Some(Point::new(
                moved(point.column(), x, size.width())?,
                moved(point.row(), y, size.height())?,
            ))
        })
    }

    fn beside(&self, point: Point) -> impl Iterator<Item = Point> {
        self.around(point, [(1, 0), (-1, 0), (0, 1), (0, -1)])
    }

    /// The points like `point` that are joined to it, and the points around them.
    fn region(&self, grid: &Grid, point: Point) -> (Vec<Point>, BTreeSet<Point>) {
        let (mut region, mut border, mut next) = (vec![point], BTreeSet::new(), 0);
        while let Some(&from) = region.get(next) {
            next += 1;
            for to in self.beside(from) {
                if grid[self.index(to)] != grid[self.index(point)] {
                    border.insert(to);
                } else if !region.contains(&to) {
                    region.push(to);
                }
            }
        }
        (region, border)
    }

    /// Removes the chain at `point` if it has no liberty, and returns its size if so.
    fn take_if_dead(&self, grid: &mut Grid, point: Point) -> u32 {
        let (chain, border) = self.region(grid, point);
        if border.iter().any(|&point| grid[self.index(point)].is_none()) {
            return 0;
        }
        chain.iter().for_each(|&stone| grid[self.index(stone)] = None);
        chain.len() as u32
    }

    pub fn play(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        let mut grid = self.grid().clone();
        if let Move::Place(point) = mv {
            if grid[self.index(point)].replace(color).is_some() {
                return Err(IllegalMove::Occupied(point));
            }
            let mut taken = 0;
            for next in self.beside(point) {
                if grid[self.index(next)] == Some(!color) {
                    taken += self.take_if_dead(&mut grid, next);
                }
            }
            let lost = self.take_if_dead(&mut grid, point);
            if lost == 1 || (lost > 1 && !self.rules.suicide) {
                return Err(IllegalMove::Suicide(point));
            }
            if taken == 1
                && self.history.iter().nth_back(1).is_some_and(|(before, _)| *before == grid)
            {
                return Err(IllegalMove::Ko(point));
            }
            let repeats = |(seen, to_move): &(Grid, Color)| match self.rules.ko {
                KoRule::Simple => false,
                KoRule::Positional => *seen == grid,
                KoRule::Situational => *seen == grid && *to_move != color,
            };
            if self.history.iter().any(repeats) {
                return Err(IllegalMove::Superko(point));
            }
            self.captures[color] += taken;
            self.captures[!color] += lost;
        }
        self.history.push((grid, !color));
        Ok(())
    }

    pub fn area(&self, color: Color) -> u32 {
        let counts = |&point: &Point| match self.at(point) {
            Some(stone) => stone == color,
            None => {
                let (_, border) = self.region(self.grid(), point);
                !border.is_empty() && border.iter().all(|&stone| self.at(stone) == Some(color))
            }
        };
        self.size.points().filter(counts).count() as u32
    }

    /// Only own neighbours and at most one enemy diagonal, none on the edge.
    pub fn is_eye(&self, color: Color, point: Point) -> bool {
        let diagonals: Vec<Point> =
            self.around(point, [(1, 1), (1, -1), (-1, 1), (-1, -1)]).collect();
        let enemies = diagonals.iter().filter(|&&point| self.at(point) == Some(!color)).count();
        self.at(point).is_none()
            && self.beside(point).all(|point| self.at(point) == Some(color))
            && enemies <= usize::from(diagonals.len() == 4)
    }
}
