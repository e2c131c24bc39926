//! The policy that the search plays with.
//!
//! Each step *proposes* a move, by weight, from a few tactical sets, the eight points around the
//! last move, and the whole board. Two *gates* may then turn it down: one sees the 3×3 shape of
//! a move drawn from the whole board, the other sees what any move does to liberties. A lane
//! whose move is turned down draws again in the next step.

use super::board::{Boards, Preview};
use super::lanes::NOWHERE;
use super::pattern::{AROUND, Planes};
use super::replies::Replies;
use super::runner::{FREE, Playout, Policy, Step};
use super::simd::{LANES, TABLE_LEN, Vector};
use super::weights::{GATE_BITS, Tables};
use crate::board::{Bitboard, outlined};

/// The number of sets that [`Memory::proposals`] returns. The last is the whole board.
pub const SETS: usize = 12;
/// The options of a proposal: the sets, then the points around the last move.
pub const OPTIONS: usize = SETS + AROUND.len();
/// The number of values that [`situation`] can take.
pub const SITUATIONS: usize = 3 * 8 * 3 * 3 * 2 * 2;

/// One step's choices in every lane, for learning from them.
pub struct Choices {
    /// One bit for each lane in which the policy proposed a stone.
    pub proposed: u8,
    pub weights: [[u64; LANES]; OPTIONS],
    pub option: [u64; LANES],
    pub patterns_around: [[u64; LANES]; AROUND.len()],
    pub shape: [u64; LANES],
    pub shape_passed: u8,
    pub situation: [u64; LANES],
    pub situation_passed: u8,
}

/// Follows the policy's choices.
pub trait Observer<const N: usize> {
    fn step(&mut self, choices: &Choices);
    fn finish(&mut self, lane: usize, playout: &Playout<N>);
}

pub struct Informed<'a, const N: usize> {
    tables: &'a Tables,
    set_weights: [u64; SETS],
    observer: Option<&'a mut dyn Observer<N>>,
    pub replies: Option<Replies>,
}

impl<'a, const N: usize> Informed<'a, N> {
    pub fn new(tables: &'a Tables, area: usize, observer: Option<&'a mut dyn Observer<N>>) -> Self {
        let mut set_weights = tables.sets;
        // A larger board must not drown the local answers.
        set_weights[SETS - 1] = (set_weights[SETS - 1] * 81 / area.max(81) as u64).max(1);
        Self { tables, set_weights, observer, replies: None }
    }
}

pub struct Memory<const N: usize, V> {
    last_location: V,
    /// The last two moves, latest first, as [`Replies`] numbers them.
    recent: [V; 2],
    /// The liberties of the last move's chain, if it has one or two.
    last_liberties: Bitboard<N, V>,
    /// The mover's stones that the last move left with one or two liberties.
    threatened: Bitboard<N, V>,
    /// Turned down in this turn.
    tried: Bitboard<N, V>,
    /// Self-ataris that were turned down, and stay so until something changes beside them. This
    /// is what lets a seki last.
    refused: Bitboard<N, V>,
    refused_by_enemy: Bitboard<N, V>,
}

impl<const N: usize, V: Vector> Memory<N, V> {
    /// The tactical sets, not yet limited to legal moves, and then `allowed`.
    #[inline(always)]
    fn proposals(&self, boards: &Boards<N, V>, allowed: Bitboard<N, V>) -> [Bitboard<N, V>; SETS] {
        let Boards { own, enemy, empty, atari, weak, .. } = *boards;
        let [_, two_empty, three_empty, _] = outlined!(V, empty.neighbours_by_count());
        let roomy = two_empty | (own - weak).neighbours();
        let escapes = (self.threatened & atari).neighbours();
        let extensions = (self.threatened - atari).neighbours();
        let attackers = ((escapes | extensions) & enemy & weak).flood(enemy & weak);
        let counter_captures = (attackers & atari).neighbours();
        let (in_atari, last_in_atari) = (escapes.occupied(), self.last_liberties.counts().is(1));
        let ataris = self.last_liberties.only(!last_in_atari);

        // The vital point of a small eye space that the last move has just closed.
        let (deep, deeper) = (empty & two_empty, empty & three_empty);
        let centres = (deep - deep.neighbours()) | (deeper - deeper.neighbours());
        let mut near_last =
            (Bitboard::at_location(self.last_location) & enemy).neighbours() & empty;
        let mut near_own = own.neighbours() & empty;
        for _ in 0..2 {
            near_last |= near_last.neighbours() & empty;
            near_own |= near_own.neighbours() & empty;
        }

        [
            self.last_liberties.only(last_in_atari),
            counter_captures.only(in_atari),
            counter_captures.only(!in_atari),
            escapes & roomy,
            escapes - roomy,
            ataris & two_empty,
            ataris - two_empty,
            extensions & roomy,
            (attackers - atari).neighbours(),
            (centres & near_last) - near_own,
            (enemy & atari).neighbours(),
            allowed,
        ]
    }
}

impl<const N: usize> Policy<N> for Informed<'_, N> {
    type Memory<V: Vector> = Memory<N, V>;

    #[inline(always)]
    fn blank<V: Vector>() -> Memory<N, V> {
        let none = Bitboard::none();
        Memory {
            last_location: V::splat(NOWHERE),
            recent: [V::splat(0); 2],
            last_liberties: none,
            threatened: none,
            tried: none,
            refused: none,
            refused_by_enemy: none,
        }
    }

    #[inline(always)]
    fn restart<V: Vector>(memory: &mut Memory<N, V>, mask: V) {
        memory.last_location = mask.select(V::splat(NOWHERE), memory.last_location);
        memory.recent = [memory.recent[0] & !mask, memory.recent[1] & !mask];
        memory.last_liberties = memory.last_liberties.only(!mask);
        memory.threatened = memory.threatened.only(!mask);
        memory.tried = memory.tried.only(!mask);
        memory.refused = memory.refused.only(!mask);
        memory.refused_by_enemy = memory.refused_by_enemy.only(!mask);
    }

    #[inline(always)]
    fn step<V: Vector>(
        &mut self,
        memory: &mut Memory<N, V>,
        boards: &mut Boards<N, V>,
        edge: Bitboard<N, V>,
        forced: V,
        random: V,
    ) -> Step<N, V> {
        let stride = Bitboard::<N>::STRIDE as isize;
        let allowed = outlined!(V, boards.sensible(edge)) - memory.refused;
        let untried = allowed - memory.tried;
        let planes = Planes([boards.own | boards.empty, boards.enemy | boards.empty]);

        // Weigh every option.
        let mut weights = [V::splat(0); OPTIONS];
        let patterns = outlined!(V, planes.around(memory.last_location));
        let open_around = untried.bits_from(memory.last_location - V::splat(stride as u64 + 1));
        for i in 0..AROUND.len() {
            let (x, y) = AROUND[i];
            let closed = (open_around & V::splat(1 << ((y + 1) * stride + x + 1))).is(0);
            // Entry zero is zero, and always in the cache.
            weights[SETS + i] = (patterns[i] & !closed).lookup(&self.tables.replies[i]);
        }
        let mut sets = outlined!(V, memory.proposals(boards, allowed));
        let mut total = V::splat(0);
        for i in 0..SETS {
            sets[i] &= if i == SETS - 1 { allowed } else { untried };
            weights[i] = sets[i].counts().mul32(V::splat(self.set_weights[i]));
        }
        let mut before = weights;
        for i in 0..OPTIONS {
            before[i] = total;
            total = total + weights[i];
        }
        let (mut places, mut reply, before_reply) = ([V::splat(0); 2], V::splat(NOWHERE), total);
        if let Some(replies) = &self.replies {
            places = replies.places(boards.black_to_move, memory.recent[0], memory.recent[1]);
            for place in [places[1], places[0]] {
                let location = replies.location(place);
                reply =
                    (Bitboard::at_location(location) & untried).occupied().select(location, reply);
            }
            total = total + (V::splat(replies.weight) & !reply.is(NOWHERE));
        }

        // Draw one.
        let mark = total.mul32(random.shr(40)).shr(24);
        let (mut option, mut set, mut offset) = (V::splat(0), sets[0], V::splat(0));
        for i in 1..SETS {
            let reached = !before[i].exceeds(mark);
            option = option - reached;
            set.replace(reached, sets[i]);
        }
        for i in 0..AROUND.len() {
            let (x, y) = AROUND[i];
            let reached = !before[SETS + i].exceeds(mark);
            option = option - reached;
            offset = reached.select(V::splat((y * stride + x) as u64), offset);
        }
        let answers = !before_reply.exceeds(mark);
        offset = answers.select(reply - memory.last_location, offset);
        let free = forced.is(FREE);
        let proposed = free & !total.is(0);
        let from_set = option.is_below(SETS as u64) | !proposed;
        let drawn = from_set
            .select(outlined!(V, set.random_location(random)), memory.last_location + offset);
        let location = free.select(drawn, forced);

        // Pass it through the gates.
        let preview = outlined!(V, boards.preview(location));
        let gate_bits = V::splat((1 << GATE_BITS) - 1);
        let shape = outlined!(V, planes.at(location));
        let shape_passed = !option.is(SETS as u64 - 1)
            | shape.lookup(&self.tables.shape_gate).exceeds(random.shr(16) & gate_bits);
        let situation = outlined!(V, situation(boards, &preview, option));
        let situation_passed = (situation.lookup(&self.tables.situation_gate))
            .exceeds(random.shr(16 + GATE_BITS) & gate_bits);
        let moved = !proposed | (shape_passed & situation_passed);
        if let Some(observer) = &mut self.observer {
            let mut choices = Choices {
                proposed: proposed.lane_bits(),
                weights: [[0; LANES]; OPTIONS],
                option: option.to_array(),
                patterns_around: [[0; LANES]; AROUND.len()],
                shape: shape.to_array(),
                shape_passed: shape_passed.lane_bits(),
                situation: situation.to_array(),
                situation_passed: situation_passed.lane_bits(),
            };
            for (lanes, weight) in choices.weights.iter_mut().zip(weights) {
                *lanes = weight.to_array();
            }
            for (lanes, pattern) in choices.patterns_around.iter_mut().zip(patterns) {
                *lanes = (pattern & V::splat(TABLE_LEN as u64 - 1)).to_array();
            }
            observer.step(&choices);
        }

        // Play it, and remember what the opponent has to answer.
        let (atari_before, weak_before, black) = (boards.atari, boards.weak, boards.black_to_move);
        let left_with_two = outlined!(V, boards.play(moved, &preview));
        let (chain, stone) = (&preview.chain, preview.stone.only(moved));
        let self_atari = chain.liberty_count.is(1);
        let changed = stone | (boards.atari ^ atari_before) | (boards.weak ^ weak_before);
        let reopened = changed.neighbours();
        memory.refused |= preview.stone.only(self_atari & !moved & !situation_passed);
        memory.refused -= reopened;
        memory.refused_by_enemy -= reopened;
        memory.refused.swap(moved, &mut memory.refused_by_enemy);
        memory.tried = (memory.tried | preview.stone).only(!moved);
        let last_location = stone.occupied().select(location, V::splat(NOWHERE));
        memory.last_location = moved.select(last_location, memory.last_location);
        if let Some(replies) = &mut self.replies {
            let (number, [last, before_last]) =
                (stone.occupied() & (location + V::splat(1)), memory.recent);
            replies.note(stone.occupied() & !last.is(0), black, places, number);
            memory.recent = [moved.select(number, last), moved.select(last, before_last)];
        }
        memory.last_liberties.replace(moved, chain.liberties.only(chain.liberty_count.is_below(3)));
        memory.threatened.replace(moved, (preview.put_in_atari | left_with_two) & boards.own);
        Step { moved, stone }
    }

    fn finish(&mut self, lane: usize, playout: &Playout<N>) {
        if let Some(replies) = &mut self.replies {
            replies.finish(lane, playout.margin());
        }
        if let Some(observer) = &mut self.observer {
            observer.finish(lane, playout);
        }
    }
}

/// The digits of a situation, most significant first.
pub struct Situation {
    /// 1, 2, or 3 for more.
    pub liberties: usize,
    /// 0 to 2 for one to three stones; then 3 and 4 for four to six that do and do not fill an
    /// eye space in a killing shape; 5 for more. Always 0 with three liberties.
    pub size: usize,
    /// None, one, or more.
    pub captures: usize,
}

impl Situation {
    pub fn decode(index: usize) -> Self {
        Self { liberties: index / 288 + 1, size: index / 36 % 8, captures: index / 4 % 3 }
    }
}

/// Numbers what a move does: its chain's liberties and size, where the proposal came from, what
/// it captures, whether it gives atari, and whether it joins stones in atari.
#[inline(always)]
fn situation<const N: usize, V: Vector>(
    boards: &Boards<N, V>,
    preview: &Preview<N, V>,
    option: V,
) -> V {
    let (chain, one) = (&preview.chain, V::splat(1));
    let (stones, short) = (chain.stones.counts(), chain.liberty_count.is_below(3));
    let middling = !stones.is_below(4) & stones.is_below(7);
    let mut size = stones.is_below(4).select(stones - one, V::splat(5) + middling) & short;
    let may_kill = middling & chain.liberty_count.is(1);
    if may_kill.any() {
        size = size + (may_kill & outlined!(V, is_killing_shape(chain.stones, stones)));
    }
    let liberties = short.select(chain.liberty_count - one, V::splat(2));
    let source = V::splat(2) + option.is_below(SETS as u64) + option.is_below(SETS as u64 - 1);
    let captured = preview.captured.counts();
    let captures = captured.is_below(2).select(captured, V::splat(2));
    let gives_atari = preview.put_in_atari.occupied() & one;
    let rescues = (chain.stones & boards.atari).occupied() & one;
    liberties.mul32(V::splat(288))
        + size.mul32(V::splat(36))
        + source.mul32(V::splat(12))
        + captures.shl(2)
        + gives_atari.shl(1)
        + rescues
}

/// Whether taking these four to six stones leaves a space that cannot make two eyes: the square,
/// the pyramid, the bulky and the crossed five, or the rabbity six.
#[inline(always)]
fn is_killing_shape<const N: usize, V: Vector>(chain: Bitboard<N, V>, stones: V) -> V {
    let [_, _, three, four] = chain.neighbours_by_count();
    let (fork, cross) = ((chain & three).occupied(), (chain & four).occupied());
    let pairs = chain & chain.east();
    let square = (pairs & pairs.north()).occupied();
    (stones.is(4) & (fork | square)) | (stones.is(5) & (cross | square)) | (cross & square)
}
