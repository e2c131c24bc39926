//! The policy that the search plays with.
//!
//! Each step *proposes* a move, by weight, from a few tactical sets, the eight points around the
//! last move, and the whole board. Two *gates* may then turn it down: one sees the 3×3 shape of
//! a move drawn from the whole board, the other sees what any move does to liberties. A lane
//! whose move is turned down draws again in the next step.

use super::board::Boards;
use super::lane_loop::{FREE, Playout, Policy, Step};
use super::lanes::NOWHERE;
use super::pattern::{AROUND, Planes};
use super::replies::Replies;
use super::simd::{LANES, TABLE_LEN, Vector};
use super::situation::{SETS, situation};
use super::weights::{GATE_BITS, Tables};
use crate::board::{Bitboard, outlined};

/// The options of a proposal: the sets, then the points around the last move.
pub const OPTIONS: usize = SETS + AROUND.len();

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
        let [_, two_empty, three_empty, _] = empty.neighbours_by_count();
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
        let allowed = boards.sensible(edge) - memory.refused;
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
        let mut sets = outlined!(stage V, memory.proposals(boards, allowed));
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
        let drawn = from_set.select(set.random_location(random), memory.last_location + offset);
        let location = free.select(drawn, forced);

        // Pass it through the gates.
        let preview = boards.preview(location);
        let gate_bits = V::splat((1 << GATE_BITS) - 1);
        let shape = planes.at(location);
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
        let left_with_two = boards.play(moved, &preview);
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
