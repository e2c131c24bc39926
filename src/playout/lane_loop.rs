//! Keeps all lanes busy: when a game ends, its lane starts the next.

use rand::RngCore;

use super::board::Boards;
use super::random::Rng;
use super::simd::{Kernel, LANES, Vector};
use crate::board::{Bitboard, ByColor, Color, outlined};
use crate::rules::Position;

/// The longest line that a playout can be told to begin with.
pub const MAX_LINE: usize = 64;
/// Marks a lane whose move the policy chooses.
pub const FREE: u64 = 2000;

/// Where playouts begin.
#[derive(Clone, Copy)]
pub struct Start<const N: usize> {
    pub(super) boards: Boards<N, u64>,
    pub(super) whole: Bitboard<N>,
    pub(super) edge: Bitboard<N>,
}

impl<const N: usize> Start<N> {
    #[inline(always)]
    pub fn new(position: &Position<N>, to_move: Color) -> Self {
        let whole = position.whole();
        let edge = whole - whole.neighbours_by_count()[3];
        Self { boards: Boards::new(position, to_move), whole, edge }
    }

    /// The stones of either colour that have one liberty.
    pub fn in_atari(&self) -> Bitboard<N> {
        self.boards.atari
    }

    /// The legal moves that fill none of the mover's eyes without need.
    pub fn sensible_moves(&self) -> Bitboard<N> {
        self.boards.sensible(self.edge)
    }
}

/// A finished playout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playout<const N: usize> {
    pub area: ByColor<Bitboard<N>>,
    /// The points that each side was first to play on, after the given line.
    pub played_first: ByColor<Bitboard<N>>,
    /// Passes included, the given line not.
    pub moves: u32,
}

impl<const N: usize> Playout<N> {
    /// Black's area less White's.
    #[inline]
    pub fn margin(&self) -> f32 {
        self.area[Color::Black].count() as f32 - self.area[Color::White].count() as f32
    }
}

/// Asks for playouts and receives them. Each lane has at most one under way.
pub trait Client<const N: usize> {
    /// The locations of the legal moves that the lane's next playout begins with, or `None` if no
    /// more are wanted. A location off the board is a pass; passes in this line end nothing.
    fn begin(&mut self, lane: usize) -> Option<&[u16]>;

    fn finish(&mut self, lane: usize, playout: &Playout<N>);
}

/// What one step did in each lane.
pub struct Step<const N: usize, V> {
    /// The mask of the lanes that moved or passed. The others draw again.
    pub moved: V,
    /// The stone that was placed, or nothing for a pass.
    pub stone: Bitboard<N, V>,
}

/// A way to choose moves.
pub trait Policy<const N: usize> {
    /// What it remembers about each lane's game.
    type Memory<V: Vector>;

    fn blank<V: Vector>() -> Self::Memory<V>;

    /// Forgets the games in the lanes of `mask`.
    fn restart<V: Vector>(memory: &mut Self::Memory<V>, mask: V);

    /// Plays `forced` where it is not [`FREE`], and its own choice elsewhere.
    fn step<V: Vector>(
        &mut self,
        memory: &mut Self::Memory<V>,
        boards: &mut Boards<N, V>,
        edge: Bitboard<N, V>,
        forced: V,
        random: V,
    ) -> Step<N, V>;

    /// Hears of a finished game just before the client does.
    fn finish(&mut self, _lane: usize, _outcome: &Playout<N>) {}
}

/// Plays until the client wants no more.
pub struct LaneLoop<'a, const N: usize, P> {
    pub start: &'a Start<N>,
    pub policy: P,
    pub client: &'a mut dyn Client<N>,
    pub rng: &'a mut Rng,
}

impl<const N: usize, P: Policy<N>> Kernel for LaneLoop<'_, N, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let edge = Bitboard::in_every_lane(self.start.edge);
        // Only a cycle of kos lasts this long.
        let most_moves = 4 * self.start.whole.count() as u64 + 40;
        let (mut boards, mut memory) = (Boards::<N, V>::blank(), P::blank::<V>());
        let (mut played, mut black_first) = (Bitboard::<N, V>::none(), Bitboard::<N, V>::none());
        let (mut passes, mut moves) = (V::splat(0), V::splat(0));
        // A ring of the forced moves of the coming steps.
        let mut script = [[FREE; LANES]; MAX_LINE];
        let (mut now, mut busy, mut ended) = (0, 0u8, !0u8);
        let mut random = [0; LANES];
        fill(&mut random, self.rng);
        loop {
            if ended != 0 {
                let mut mask = V::splat(0);
                while ended != 0 {
                    let lane = ended.trailing_zeros() as usize;
                    ended &= ended - 1;
                    mask = mask | V::from_array([0, 1, 2, 3, 4, 5, 6, 7]).is(lane as u64);
                    if busy >> lane & 1 != 0 {
                        let first = [black_first.lane(lane), (played - black_first).lane(lane)];
                        let sets = [
                            boards.own.lane(lane),
                            boards.enemy.lane(lane),
                            boards.empty.lane(lane),
                        ];
                        let playout = Playout {
                            area: areas(sets, boards.black_to_move.to_array()[lane] != 0),
                            played_first: ByColor(first),
                            moves: moves.to_array()[lane] as u32,
                        };
                        self.policy.finish(lane, &playout);
                        self.client.finish(lane, &playout);
                    }
                    busy &= !(1 << lane);
                    if let Some(line) = self.client.begin(lane) {
                        debug_assert!(line.len() <= MAX_LINE);
                        busy |= 1 << lane;
                        for (ahead, &location) in line.iter().enumerate() {
                            script[(now + ahead) % MAX_LINE][lane] = location.into();
                        }
                    }
                }
                if busy == 0 {
                    return;
                }
                boards.restart(mask, &self.start.boards);
                P::restart(&mut memory, mask);
                (played, black_first) = (played.only(!mask), black_first.only(!mask));
                (passes, moves) = (passes & !mask, moves & !mask);
            }

            let forced = V::from_array(std::mem::replace(&mut script[now], [FREE; LANES]));
            now = (now + 1) % MAX_LINE;
            let drawn = V::from_array(random);
            // Drawn a step ahead, so that the vector load does not wait for eight scalar stores.
            fill(&mut random, self.rng);
            let black_to_move = boards.black_to_move;
            let step =
                outlined!(V, self.policy.step(&mut memory, &mut boards, edge, forced, drawn));

            let chosen = step.moved & forced.is(FREE);
            let fresh = step.stone.only(chosen) - played;
            black_first |= fresh.only(black_to_move);
            played |= fresh;
            // A mask is -1 in each of its lanes.
            moves = moves - chosen;
            passes = (passes - chosen) & !step.stone.occupied();
            ended = (passes.is(2) | !moves.is_below(most_moves)).lane_bits() & busy;
        }
    }
}

#[inline(always)]
fn fill(random: &mut [u64; LANES], rng: &mut Rng) {
    for lane in random {
        *lane = rng.next_u64();
    }
}

/// It needs no vector instructions, so one copy serves all backends.
#[inline(never)]
fn areas<const N: usize>(
    [own, enemy, empty]: [Bitboard<N>; 3],
    is_black: bool,
) -> ByColor<Bitboard<N>> {
    let own_reach = (own.neighbours() & empty).flood(empty);
    let enemy_reach = (enemy.neighbours() & empty).flood(empty);
    let (own, enemy) = (own | (own_reach - enemy_reach), enemy | (enemy_reach - own_reach));
    ByColor(if is_black { [own, enemy] } else { [enemy, own] })
}
