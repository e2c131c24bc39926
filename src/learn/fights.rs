//! Life-and-death fights on a large scale, drawn at random over a position.
//!
//! Games seldom have a large group that hangs, a long capturing race or a group that encloses
//! another in a ring, and a network that has not seen them miscounts their liberties.

use rand::Rng as _;
use rand::seq::{IndexedRandom, IteratorRandom};

use kosumi::board::{Bitboard, Color};
use kosumi::playout::Rng;
use kosumi::rules::Position;

const MOST_OUTSIDE_LIBERTIES: usize = 7;
const LARGEST_EYE: usize = 5;

#[derive(Clone, Copy, Debug)]
enum Fight {
    HangingGroup,
    CapturingRace,
    Ring,
}

/// `position` with a fight of some kind in place of the stones that were there.
pub fn with_fight(position: &Position, rng: &mut Rng) -> Position {
    let kinds = [Fight::HangingGroup, Fight::CapturingRace, Fight::Ring];
    let color = if rng.random() { Color::Black } else { Color::White };
    kinds.choose(rng).map_or(*position, |fight| fight.over(position, color, rng))
}

impl Fight {
    /// `color` has the group that hangs, or the ring.
    fn over(self, position: &Position, color: Color, rng: &mut Rng) -> Position {
        let (size, whole) = (position.size(), position.whole());
        let stones = |rng: &mut Rng| rng.random_range(size.area() / 30..=size.area() / 8);
        let mut sketch = Sketch { position: *position, settled: Bitboard::none() };
        match self {
            Self::HangingGroup => {
                let group = blob(whole, whole, stones(rng), rng);
                sketch.group(color, group, rng);
                sketch.enclose(&[(color, group)], rng);
            }
            Self::CapturingRace => {
                let first = blob(whole, whole, stones(rng) / 2, rng);
                let second = blob(first.neighbours(), whole - first, stones(rng) / 2, rng);
                let sides = [(color, first), (!color, second)];
                sides.iter().for_each(|&(color, group)| sketch.group(color, group, rng));
                // A stone of either colour there would join one group to the other's wall.
                sketch.draw(None, first.neighbours() & second.neighbours() & whole);
                sketch.enclose(&sides, rng);
            }
            Self::Ring => {
                let inland = size.points().filter(|&point| size.line(point) > 3).collect();
                let core = blob(inland, inland, stones(rng) / 2, rng);
                let shared = some_of(core.neighbours() - core, rng.random_range(1..=3), rng);
                let ring = outline(core | shared) & whole;
                sketch.group(!color, core, rng);
                sketch.draw(None, shared);
                sketch.draw(Some(color), ring);
                sketch.enclose(&[(color, ring)], rng);
            }
        }
        sketch.finish()
    }
}

/// A position that is being drawn on. What is drawn first stays.
struct Sketch {
    position: Position,
    settled: Bitboard,
}

impl Sketch {
    fn draw(&mut self, color: Option<Color>, points: Bitboard) {
        let points = points - self.settled;
        let kept = self.position.without(points);
        let [black, white] = Color::BOTH
            .map(|it| if Some(it) == color { kept.stones(it) | points } else { kept.stones(it) });
        self.position = Position::with_stones(kept.size(), black, white);
        self.settled |= points;
    }

    /// Gives it up to two eyes.
    fn group(&mut self, color: Color, points: Bitboard, rng: &mut Rng) {
        let outside = self.position.whole() - points;
        for _ in 0..rng.random_range(0..=2) {
            let inside = points - outline(outside);
            self.draw(None, blob(inside, inside, rng.random_range(1..=LARGEST_EYE), rng));
        }
        self.draw(Some(color), points);
    }

    /// Leaves each group a few liberties, inside a wall of its opponent's.
    fn enclose(&mut self, groups: &[(Color, Bitboard)], rng: &mut Rng) {
        let whole = self.position.whole();
        for &(color, group) in groups {
            let free = (group.neighbours() & whole) - self.settled;
            self.draw(None, some_of(free, rng.random_range(1..=MOST_OUTSIDE_LIBERTIES), rng));
            self.draw(Some(!color), free);
        }
        for &(color, group) in groups {
            self.draw(Some(!color), outline(group | self.position.liberties(group)) & whole);
        }
    }

    /// Takes off the stones that the drawing has left with no liberty.
    fn finish(self) -> Position {
        let position = self.position;
        let captured = position.chains().filter(|(_, chain)| !position.liberties(*chain).any());
        captured.fold(position, |rest, (_, chain)| rest.without(chain))
    }
}

/// Up to `count` connected points of `within`, grown at random from one of `seeds`.
fn blob(seeds: Bitboard, within: Bitboard, count: usize, rng: &mut Rng) -> Bitboard {
    let mut points = some_of(seeds & within, 1, rng);
    for _ in 1..count {
        points |= some_of((points.neighbours() & within) - points, 1, rng);
    }
    points
}

fn some_of(set: Bitboard, count: usize, rng: &mut Rng) -> Bitboard {
    set.points().choose_multiple(rng, count).into_iter().collect()
}

/// The points around a set, diagonals too, so that they form an unbroken line.
fn outline(set: Bitboard) -> Bitboard {
    let wide = set | set.east() | set.west();
    (wide | wide.north() | wide.south()) - set
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use kosumi::board::{Point, Size};

    /// How many of a hundred fights have a black chain of which `holds` is true.
    fn count_with(fight: Fight, holds: impl Fn(&Position, Bitboard) -> bool) -> usize {
        let rng = &mut Rng::seed_from_u64(1);
        let has_one = |position: &Position| {
            assert!(position.chains().all(|(_, chain)| position.liberties(chain).any()));
            position.stones(Color::Black).components().any(|chain| holds(position, chain))
        };
        let fights = (0..100).map(|_| fight.over(&Position::new(Size::MAX), Color::Black, rng));
        fights.filter(has_one).count()
    }

    /// It and the empty points that it can reach are a small part of the board.
    fn is_shut_in(position: &Position, chain: Bitboard) -> bool {
        (chain.flood(chain | position.empty()) - chain).count() < 25
    }

    #[test]
    fn a_hanging_group_is_large_and_shut_in() {
        let hangs = |position: &Position, chain| is_shut_in(position, chain) && chain.count() >= 10;
        assert!(count_with(Fight::HangingGroup, hangs) > 90);
    }

    #[test]
    fn in_a_race_two_groups_that_are_shut_in_touch() {
        let races = |position: &Position, chain: Bitboard| {
            let mut touched = position.stones(Color::White).components_at(chain.neighbours());
            is_shut_in(position, chain)
                && touched.any(|other| other.count() >= 5 && is_shut_in(position, other))
        };
        assert!(count_with(Fight::CapturingRace, races) > 70);
    }

    #[test]
    fn a_ring_is_shut_in_and_has_the_opponent_within() {
        let is_ring = |position: &Position, chain: Bitboard| {
            let (rest, corner) = (position.whole() - chain, Bitboard::single(Point::new(0, 0)));
            let within = rest - corner.flood(rest);
            is_shut_in(position, chain) && (within & position.stones(Color::White)).any()
        };
        assert!(count_with(Fight::Ring, is_ring) > 90);
    }

    #[test]
    fn a_fight_fits_on_every_board() {
        let rng = &mut Rng::seed_from_u64(1);
        for size in (2..=19).filter_map(Size::new) {
            let position = (0..20).fold(Position::new(size), |it, _| with_fight(&it, rng));
            assert_eq!(position.occupied() | position.empty(), position.whole());
        }
    }
}
