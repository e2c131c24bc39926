use rand::SeedableRng;

use super::board::Boards;
use super::lane_loop::{FREE, Policy, Step};
use super::pattern::Planes;
use super::*;
use crate::board::{Bitboard, ByColor, Color, Move, Size, with_geometry};
use crate::rules::diagram::diagram;
use crate::rules::reference::Reference;
use crate::rules::{Position, Rules};
use crate::search::RaveWeights;

fn rectangles() -> impl Iterator<Item = Size> {
    let sides = [(9, 13), (13, 9), (5, 19), (19, 5), (2, 7), (9, 2)];
    sides.into_iter().filter_map(|(width, height)| Size::rectangle(width, height))
}

/// Wraps a policy, and replays each lane's moves on the rules core.
struct Audited<const N: usize, P> {
    policy: P,
    start: Position<N>,
    games: [(Position<N>, Color); LANES],
}

impl<const N: usize, P: Policy<N>> Policy<N> for Audited<N, P> {
    /// With the lanes that have just been restarted.
    type Memory<V: Vector> = (P::Memory<V>, u8);

    fn blank<V: Vector>() -> Self::Memory<V> {
        (P::blank(), 0)
    }

    fn restart<V: Vector>(memory: &mut Self::Memory<V>, mask: V) {
        P::restart(&mut memory.0, mask);
        memory.1 = mask.lane_bits();
    }

    fn step<V: Vector>(
        &mut self,
        memory: &mut Self::Memory<V>,
        boards: &mut Boards<N, V>,
        edge: Bitboard<N, V>,
        forced: V,
        random: V,
    ) -> Step<N, V> {
        let step = self.policy.step(&mut memory.0, boards, edge, forced, random);
        for (lane, (position, color)) in self.games.iter_mut().enumerate() {
            if memory.1 >> lane & 1 != 0 {
                (*position, *color) = (self.start, Color::Black);
            }
            if step.moved.lane_bits() >> lane & 1 != 0 {
                let mv = step.stone.lane(lane).first().map_or(Move::Pass, Move::Place);
                (*position, *color) = (position.after(*color, mv, false).unwrap(), !*color);
            }
            let fresh = Boards::new(position, *color);
            let kept =
                [boards.own, boards.enemy, boards.empty, boards.atari, boards.weak, boards.ko];
            assert_eq!(
                kept.map(|set| set.lane(lane)),
                [fresh.own, fresh.enemy, fresh.empty, fresh.atari, fresh.weak, fresh.ko]
            );
        }
        memory.1 = 0;
        step
    }

    fn finish(&mut self, lane: usize, playout: &Playout<N>) {
        assert_eq!(playout.area, ByColor::from_fn(|color| self.games[lane].0.area(color)));
    }
}

fn playouts<const N: usize>(
    backend: Backend,
    start: &Start<N>,
    policy: impl Policy<N>,
    count: u64,
) -> Vec<Playout<N>> {
    let mut playouts = Vec::new();
    let client =
        &mut Repeat { count, line: &[], receive: |playout: &Playout<N>| playouts.push(*playout) };
    backend.run(LaneLoop { start, policy, client, rng: &mut Rng::seed_from_u64(7) });
    assert_eq!(playouts.len() as u64, count);
    playouts
}

/// Runs a kernel on the portable backend alone, so that it is compiled only once.
fn audit<const N: usize>(size: Size, policy: impl Policy<N>) {
    let start = Position::new(size);
    let policy = Audited { policy, start, games: [(start, Color::Black); LANES] };
    let client =
        &mut Repeat { count: 2000 / size.area() as u64, line: &[], receive: |_: &Playout<N>| {} };
    let start = &Start::new(&start, Color::Black);
    simd::run_portable(LaneLoop { start, policy, client, rng: &mut Rng::seed_from_u64(3) });
}

#[test]
fn the_lanes_follow_the_rules_core_move_for_move_on_every_size() {
    let weights = RaveWeights::built_in();
    for size in (2..=19).filter_map(Size::new).chain(rectangles()) {
        with_geometry!(size, N => {
            audit::<N>(size, Light);
            audit::<N>(size, Informed::new(&weights.tables, size.area(), None));
        });
    }
}

#[test]
fn every_backend_plays_the_same_games() {
    let weights = RaveWeights::built_in();
    for size in [9, 13, 19].into_iter().filter_map(Size::new) {
        with_geometry!(size, N => {
            let start = Start::new(&Position::<N>::new(size), Color::Black);
            let games = |backend| {
                let informed = Informed::new(&weights.tables, size.area(), None);
                [playouts(backend, &start, Light, 40), playouts(backend, &start, informed, 40)]
            };
            let expected = games(Backend::Portable);
            Backend::available().into_iter().for_each(|backend| assert_eq!(games(backend), expected));
        });
    }
}

/// Checks one position's legal moves, eyes and patterns, and returns the light policy's move.
struct Inspect<'a, const N: usize>(&'a Position<N>, Color, &'a Reference, &'a mut Rng);

impl<const N: usize> Kernel for Inspect<'_, N> {
    type Output = Move;

    fn run<V: Vector>(self) -> Move {
        let Self(position, color, reference, rng) = self;
        let start = Start::new(position, color);
        let (mut boards, edge) = (Boards::<N, V>::blank(), Bitboard::in_every_lane(start.edge));
        boards.restart(V::splat(!0), &start.boards);
        let empty = || position.empty().points();
        let legal = empty().filter(|&point| position.after(color, point.into(), false).is_ok());
        assert_eq!(boards.legal().lane(0), legal.collect());
        let eyes = empty().filter(|&point| reference.is_eye(color, point));
        assert_eq!(boards.eyes(edge).lane(0), eyes.collect());

        let (rows, planes) = (
            Rows::new(position, color),
            Planes([boards.own | boards.empty, boards.enemy | boards.empty]),
        );
        for point in empty() {
            let location = Bitboard::<N>::location(point) as i64;
            let pattern: u64 = CATALOGUE.entry(rows.pattern(point)).pattern.into();
            assert_eq!(planes.at(V::splat(location as u64)).to_array()[0], pattern);
            for (i, (x, y)) in AROUND.into_iter().enumerate() {
                let last = location - (y * Bitboard::<N>::STRIDE as isize + x) as i64;
                assert_eq!(
                    planes.around(V::splat(last as u64))[i].to_array()[0] & 0x3ffff,
                    pattern
                );
            }
        }
        let random = V::splat(rand::RngCore::next_u64(rng));
        let stone = Light.step(&mut (), &mut boards, edge, V::splat(FREE), random).stone;
        stone.lane(0).first().map_or(Move::Pass, Move::Place)
    }
}

#[test]
fn legal_moves_eyes_and_patterns_match_their_plain_definitions() {
    let mut rng = Rng::seed_from_u64(5);
    for size in [2, 3, 5, 9, 9, 9, 14, 19].into_iter().filter_map(Size::new).chain(rectangles()) {
        with_geometry!(size, N => {
            let (mut position, mut reference) = (Position::<N>::new(size), Reference::new(size, Rules::SIMPLE));
            for color in Color::BOTH.into_iter().cycle().take(size.area() * 3 / 2) {
                let mv = simd::run_portable(Inspect(&position, color, &reference, &mut rng));
                reference.play(color, mv).unwrap();
                position = position.after(color, mv, false).unwrap();
            }
        });
    }
}

#[test]
fn light_playouts_have_the_known_length_and_win_rate() {
    let start = Start::new(&Position::<2>::new(Size::NINE), Color::Black);
    let games = playouts(Backend::fastest(), &start, Light, 20_000);
    let moves = games.iter().map(|game| game.moves as f32).sum::<f32>() / 20_000.0;
    let wins = games.iter().filter(|game| game.margin() > 6.5).count() as f32 / 20_000.0;
    assert!((110.0..113.0).contains(&moves), "{moves}");
    assert!((0.41..0.46).contains(&wins), "{wins}");
}

#[test]
fn the_catalogue_has_every_pattern_once_up_to_symmetry() {
    assert_eq!(CATALOGUE.entries.len(), 6561 + 4 * 243 + 4 * 27);
    assert_eq!(CATALOGUE.shapes, 954 + 135 + 18);
}

#[test]
fn informed_playouts_leave_a_large_seki_standing() {
    let game = diagram(
        "7 . X X O . X X
         6 X X X O . X X
         5 . X X O O X X
         4 X X X O O X X
         3 X X X O O X X
         2 X . X X O X X
         1 X X X X O X X",
    );
    let weights = RaveWeights::built_in();
    let start = Start::new(&game.position().convert::<2>(), Color::Black);
    let games =
        playouts(Backend::fastest(), &start, Informed::new(&weights.tables, 49, None), 1000);
    let standing =
        games.iter().filter(|playout| playout.margin() == 49.0 - 2.0 - 2.0 * 10.0).count();
    assert_eq!(standing, 1000);
}
