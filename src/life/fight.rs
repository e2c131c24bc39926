//! What a reading is about: the group, and the part of the board that bears on it.

use super::frame::{Frame, outer_side, surroundings};
use super::scout::{Impression, Scout};
use crate::board::{Bitboard, Color};
use crate::rules::Position;

/// The lines between a problem's stones and its wall.
const MARGIN: usize = 2;
/// The smallest living group has this many points, in a corner.
const SMALLEST_LIFE: usize = 6;
/// Chains whose ownership differs by less than this stand or fall together.
const SAME_FATE: f32 = 0.45;
/// How surely a side must get a point, whoever moves, for it to be out of the fight.
const SETTLED: f32 = 0.6;
/// A group with more room than this is not shut in.
const LARGEST_ENCLOSURE: usize = 60;

/// Its points are those of the frame's board.
pub struct Fight {
    pub frame: Frame,
    pub owner: Color,
    /// The group lives if its owner keeps `needed` of these points.
    pub zone: Bitboard,
    pub needed: usize,
    /// Where the players may move.
    pub field: Bitboard,
    /// A ko that the first player may not take.
    pub barred: Bitboard,
    /// The enemy stones that are safe whatever happens here.
    pub safe_walls: Bitboard,
    /// Whether the points around the group count too, as they do in a problem about a tesuji.
    pub counts_points: bool,
}

impl Fight {
    /// The group is that of the `marked` stones, or else the one most in doubt. There is none on an
    /// empty board.
    pub fn of_problem(
        scout: &Scout,
        (position, first): (&Position, Color),
        marked: Bitboard,
    ) -> Option<Self> {
        let attacker = outer_side(position);
        let frame = Frame::around(position, attacker, MARGIN);
        let (board, is_open) = (&frame.position, frame.arena == frame.position.whole());
        let (impression, marked) = (scout.look(board, 1), frame.inward(marked));
        let urgency = |&(color, group): &(Color, Bitboard)| {
            let stones = group & board.stones(color);
            let [worst, best] = impression.range(color, stones);
            let doubt = if is_open { best - worst + (1.0 - worst) / 4.0 } else { 1.2 - worst };
            let is_inner = is_open || color != attacker;
            ((stones & marked).any(), is_inner, (100.0 * doubt * stones.count() as f32) as i32)
        };
        let groups = Color::BOTH.into_iter().flat_map(|color| {
            let groups = groups(board, color, &impression).into_iter();
            groups.map(move |group| (color, group))
        });
        let in_arena = groups.map(|(color, group)| (color, group & frame.arena));
        let (owner, stones) = in_arena.filter(|(_, it)| it.any()).max_by_key(urgency)?;
        let fight = if is_open {
            Self::of_group(position, stones, &impression)
        } else {
            let zone = stones | (board.liberties(stones) & frame.arena);
            Self {
                owner,
                zone,
                needed: SMALLEST_LIFE.min(stones.count()),
                field: frame.arena,
                barred: Bitboard::none(),
                safe_walls: safe_stones(board, !owner, &impression),
                counts_points: true,
                frame,
            }
        };
        Some(Self { barred: fight.frame.inward(position.ko(first)), ..fight })
    }

    /// A group on a whole board, given some of its stones. One that is shut in gets a frame, so that
    /// no other fight blurs the network's view.
    pub fn of_group(position: &Position, stones: Bitboard, impression: &Impression) -> Self {
        let is_black = (stones & position.stones(Color::Black)).any();
        let (owner, whole) = (if is_black { Color::Black } else { Color::White }, position.whole());
        let groups = groups(position, owner, impression).into_iter();
        let group = groups.filter(|&it| (it & stones).any()).fold(stones, |all, it| all | it);
        let is_open = |point| {
            let [worst, _] = impression.range(!owner, Bitboard::single(point));
            worst < SETTLED
        };
        let open: Bitboard = whole.points().filter(|&point| is_open(point)).collect();
        let room = (group | position.liberties(group)).flood(open);
        let mut frame = Frame::whole(&position.without_ko());
        if room.count() <= LARGEST_ENCLOSURE {
            let kept = surroundings(surroundings(room, whole), whole);
            let framed = Frame::around(&position.without(whole - kept), !owner, 1);
            frame = Some(framed).filter(|it| it.arena != it.position.whole()).unwrap_or(frame);
        }
        Self {
            owner,
            zone: frame.inward(group),
            needed: group.count().div_ceil(2),
            field: frame.inward(battlefield(position, group)),
            barred: Bitboard::none(),
            safe_walls: frame.inward(safe_stones(position, !owner, impression)),
            counts_points: false,
            frame,
        }
    }
}

/// Chains that are near each other and seem to share their fate.
pub fn groups(position: &Position, color: Color, impression: &Impression) -> Vec<Bitboard> {
    let mut chains: Vec<_> = position.stones(color).components().collect();
    chains.sort_by_key(|chain| chain.count());
    let mut groups = Vec::new();
    while let Some(mut group) = chains.pop() {
        let fate = impression.range(color, group);
        let is_alike = |chain| {
            let pairs = impression.range(color, chain).into_iter().zip(fate);
            pairs.map(|(its, ours)| (its - ours).abs()).sum::<f32>() < 2.0 * SAME_FATE
        };
        loop {
            let liberties = position.liberties(group);
            let reach = (liberties | position.liberties(liberties)).neighbours()
                | surroundings(group, position.whole());
            let joins = |&chain: &Bitboard| (chain & reach).any() && is_alike(chain);
            let Some(place) = chains.iter().position(joins) else { break };
            group |= chains.remove(place);
        }
        groups.push(group);
    }
    groups
}

fn safe_stones(position: &Position, color: Color, impression: &Impression) -> Bitboard {
    let is_safe = |&chain: &Bitboard| impression.range(color, chain)[0] > SETTLED;
    position.stones(color).components().filter(is_safe).fold(Bitboard::none(), |all, it| all | it)
}

/// A group, the chains beside it that are short of liberties, and the points near those.
fn battlefield(position: &Position, group: Bitboard) -> Bitboard {
    let (whole, mut field) = (position.whole(), group);
    let near = surroundings(group | position.liberties(group), whole);
    for (_, chain) in position.chains() {
        if (chain & near).any() && position.liberties(chain).count() <= 4 {
            field |= chain;
        }
    }
    field = surroundings(field, whole);
    field |= position.liberties(field);
    field | position.liberties(field & near) | surroundings(near, whole)
}
