//! What a reading is about: the group, and the part of the board that bears on it.

use super::enclosure::Room;
use super::frame::{Frame, exposure, outer_side, surroundings};
use super::scout::{Impression, SETTLED, Scout};
use crate::board::{Bitboard, Color};
use crate::rules::Position;
use crate::tactics::unconditional_area;

/// The lines between a problem's stones and its wall.
const MARGIN: usize = 2;
/// The same to the edge of the board that an open fight is given.
const OPEN_MARGIN: usize = 4;
/// Stones that face no more of the open board than this do so only through gaps in a wall.
const LEAST_EXPOSURE: usize = 8;
/// A group with no more room than this has its own life to settle, whatever lies outside.
const TIGHT_SPACE: usize = 16;
/// The smallest living group has this many points, in a corner.
pub const SMALLEST_LIFE: usize = 6;
/// Chains whose ownership differs by less than this stand or fall together.
const SAME_FATE: f32 = 0.45;
/// A group with more room than this is not shut in.
const LARGEST_ENCLOSURE: usize = 60;

/// What the players fight for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// The group's life, by any move.
    Status,
    /// That, by the move that does best around it.
    Life,
    /// All the stones and points of the field.
    Points,
}

/// Its points are those of the frame's board.
#[derive(Clone)]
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
    /// The stones that are safe whatever happens here.
    pub safe: Bitboard,
    pub aim: Aim,
}

impl Fight {
    /// The group is that of the `marked` stones, or else the one most in doubt. There is none on an
    /// empty board.
    pub fn of_problem(
        scout: &Scout,
        (position, first): (&Position, Color),
        marked: Bitboard,
    ) -> Option<Self> {
        let walled = Self::walled_in(scout, position, marked)?;
        let is_open =
            !(marked & position.occupied()).any() && walled.faces_the_open_board(position);
        let fight = if is_open { walled.in_the_open(position) } else { walled };
        Some(Self { barred: fight.frame.inward(position.ko(first)), ..fight })
    }

    fn walled_in(scout: &Scout, position: &Position, marked: Bitboard) -> Option<Self> {
        let attacker = outer_side(position);
        let frame = Frame::around(position, attacker, MARGIN);
        let (board, is_open) = (&frame.position, frame.arena == frame.position.whole());
        let (impression, marked) = (scout.look(board, 1), frame.inward(marked));
        let urgency = |&(color, group): &(Color, Bitboard)| {
            let stones = group & board.stones(color);
            let [worst, best] = impression.range(color, stones);
            let doubt = if is_open { best - worst + (1.0 - worst) / 4.0 } else { 1.6 - worst };
            let is_inner = is_open || color != attacker;
            ((stones & marked).any(), is_inner, (100.0 * doubt * stones.count() as f32) as i32)
        };
        let groups = Color::BOTH.into_iter().flat_map(|color| {
            let groups = groups(board, color, &impression).into_iter();
            groups.map(move |group| (color, group))
        });
        let in_arena = groups.map(|(color, group)| (color, group & frame.arena));
        let (owner, stones) = in_arena.filter(|(_, it)| it.any()).max_by_key(urgency)?;
        if is_open {
            return Some(Self { aim: Aim::Life, ..Self::of_group(position, stones, &impression) });
        }
        let havens = unconditional_area(board, owner) & board.stones(owner);
        let outside = board.occupied() - frame.arena;
        Some(Self {
            owner,
            zone: stones | (board.liberties(stones) & frame.arena),
            needed: SMALLEST_LIFE.min(stones.count()),
            field: frame.arena,
            barred: Bitboard::none(),
            safe: impression.safe_stones(board, !owner) | havens | outside,
            aim: Aim::Life,
            frame,
        })
    }

    /// Whether both sides have stones on the outside, so that a wall would change the problem.
    fn faces_the_open_board(&self, position: &Position) -> bool {
        let (exposure, group) = (exposure(position), self.group());
        let room = Room::of(&self.frame.position, self.owner, group, self.safe);
        let is_shut_in = group.count() > 3 && room.is_some_and(|it| it.space() <= TIGHT_SPACE);
        let least = LEAST_EXPOSURE.max(exposure[!self.owner] / 4);
        exposure[self.owner] > least && !is_shut_in
    }

    /// The same stones with no wall, where all are at stake.
    fn in_the_open(&self, position: &Position) -> Self {
        let frame = Frame::cropped(position, OPEN_MARGIN);
        let (stones, whole) = (frame.position.occupied(), frame.position.whole());
        let zone = frame.inward(self.frame.outward_points(self.group()));
        Self {
            owner: self.owner,
            zone,
            needed: zone.count().div_ceil(2),
            field: surroundings(surroundings(stones, whole), whole),
            barred: Bitboard::none(),
            safe: Bitboard::none(),
            aim: Aim::Points,
            frame,
        }
    }

    /// The stones that it is about.
    pub fn group(&self) -> Bitboard {
        self.zone & self.frame.position.stones(self.owner)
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
        let safe =
            impression.safe_stones(position, owner) | impression.safe_stones(position, !owner);
        Self {
            owner,
            zone: frame.inward(group),
            needed: group.count().div_ceil(2),
            field: frame.inward(battlefield(position, group)),
            barred: Bitboard::none(),
            safe: frame.inward(safe)
                | (frame.position.occupied() - frame.inward(position.occupied())),
            aim: Aim::Status,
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
