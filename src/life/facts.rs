//! What eyes and liberties settle with no network, which misjudges large groups that circle others.

use super::effort::{Budget, Effort};
use super::enclosure::Room;
use super::exact::{self, Contest, Solver};
use crate::board::{Bitboard, Color, Move};
use crate::host::Host;
use crate::rules::Position;
use crate::search::Fact;
use crate::tactics::{has_eye_space, unconditional_area};

/// A group with more empty points around it than this is not shut in.
const LARGEST_SPACE: usize = 30;
/// Networks judge smaller groups well.
pub const LARGE_GROUP: usize = 12;
/// A wall is out of danger with more liberties of its own than this, and than the group has.
const FEW_LIBERTIES: usize = 4;
/// What all the facts of a position may take, in evaluations' worth.
const EFFORT: u64 = 40;
const POSITIONS_PER_QUESTION: u64 = 6000;
const SOLVER_BYTES: usize = 4 << 20;

/// A group that has no eye space of its own to be sure of, and cannot run.
pub struct ShutIn {
    pub owner: Color,
    pub stones: Bitboard,
    /// Those, and the empty points that they can reach.
    body: Bitboard,
}

/// The stones that have two eyes, or the room for them.
pub fn settled_stones(position: &Position) -> Bitboard {
    let mut settled = Bitboard::none();
    for color in Color::BOTH {
        settled |= unconditional_area(position, color) & position.stones(color);
        for group in position.area(color).components() {
            if has_eye_space(position, color, group & position.empty()) {
                settled |= group & position.stones(color);
            }
        }
    }
    settled
}

impl ShutIn {
    pub fn all(position: &Position, settled: Bitboard) -> Vec<Self> {
        let of_color = |owner| {
            let own = position.stones(owner) - settled;
            let bodies = (own | position.empty()).components_at(own);
            let small = bodies.filter(|&it| (it & position.empty()).count() <= LARGEST_SPACE);
            small.map(move |body| Self { owner, stones: body & own, body })
        };
        Color::BOTH.into_iter().flat_map(of_color).collect()
    }

    /// The other stones that it cannot outlast: those `settled`, and those with more liberties.
    pub fn stronger_stones(&self, position: &Position, settled: Bitboard) -> Bitboard {
        let most = (self.body & position.empty()).count().max(FEW_LIBERTIES);
        let chains = position.chains().map(|(_, chain)| chain);
        let strong = chains.filter(|&it| (position.liberties(it) - self.body).count() > most);
        strong.fold(settled, |all, chain| all | chain)
    }
}

/// What a search is to know of the large groups that die, or die after some of `mover`'s moves.
pub fn facts(position: &Position, mover: Color, host: &Host) -> Vec<Fact> {
    if position.occupied().count() < 2 * LARGE_GROUP {
        return Vec::new();
    }
    let (settled, watcher) = (settled_stones(position), &mut ());
    let budget = &mut Budget::new(Effort::evaluations(EFFORT), host, watcher);
    let mut groups = ShutIn::all(position, settled);
    groups.retain(|it| it.stones.components().any(|chain| 2 * chain.count() >= LARGE_GROUP));
    groups.retain(|it| it.stones.count() >= LARGE_GROUP);
    groups.sort_by_key(|it| std::cmp::Reverse(it.stones.count()));
    let fact = |group: &ShutIn| {
        let safe = group.stronger_stones(position, settled);
        let room = Room::of(position, group.owner, group.stones, safe).filter(Room::is_closed)?;
        let solver = &mut *exact::solver(&room.filled_for(group.owner), SOLVER_BYTES);
        let (holds, exceptions) = fate_by_move(solver, (position, &room), mover, budget)?;
        let points = spoils(position, group);
        Some(Fact { points, taker: !group.owner, holds, exceptions })
    };
    groups.iter().filter_map(fact).collect()
}

/// Whether the group dies if `mover` plays elsewhere, and the moves that change that. There is
/// nothing to tell if it may well live in any case.
fn fate_by_move(
    solver: &mut dyn Solver,
    (position, room): (&Position, &Room),
    mover: Color,
    budget: &mut Budget,
) -> Option<(bool, Bitboard)> {
    let owner = room.owner;
    let mut dies = |first: Color, opening: &[Move]| {
        let most = if budget.is_spent() { 0 } else { POSITIONS_PER_QUESTION };
        let contest = Contest::to_kill_outright(first, owner);
        solver.wins(contest, opening, most, budget).map(|wins| wins != (first == owner))
    };
    dies(!owner, &[]).filter(|&it| it)?;
    let is_lost_already = dies(owner, &[])?;
    let holds = is_lost_already || mover == owner;
    let mut exceptions = Bitboard::none();
    for point in (room.inside & position.empty()).points() {
        if position.after(mover, point.into(), false).is_ok()
            && dies(mover, &[point.into()]).unwrap_or(is_lost_already) != holds
        {
            exceptions |= Bitboard::single(point);
        }
    }
    Some((holds, exceptions))
}

/// What the attacker gets with the group: its points, and the attacker's own that it circles.
fn spoils(position: &Position, group: &ShutIn) -> Bitboard {
    let (whole, own) = (position.whole(), position.stones(group.owner));
    let chain = group.stones.components().max_by_key(|it| it.count()).unwrap_or_default();
    let stones = if (group.stones - chain).count() < chain.count() { group.stones } else { chain };
    let taken = (stones | position.liberties(stones)) - (own - group.stones).neighbours();
    let edge = whole - whole.neighbours_by_count()[3];
    let circled = (whole - group.body).components().filter(|&it| !(it & (edge | own)).any());
    circled.fold(taken, |all, it| all | it)
}
