//! Depth-first proof-number search (Nagai, 2002), made sound where play can go round in a circle.
//!
//! A challenger who comes back to a position on the path has failed, but only if that position
//! fails in all other ways too. So a failure that rests on a repetition is provisional, while a
//! success never rests on one. Before a provisional failure is given as an answer, all that it rests
//! on is walked again. If the challenger has no way out of those positions, they are all final.

use std::collections::HashSet;

use super::Solver;
use super::arena::Arena;
use super::contest::{Contest, State};
use super::prospect::Prospect;
use crate::board::Move;
use crate::life::effort::Budget;
use crate::life::table::PositionTable;

/// What a position takes in the table, with the room that this needs to grow.
const BYTES_PER_POSITION: usize = 88;
const LONGEST_PATH: usize = 80;
const LONGEST_LINE: usize = 11;
const POSITIONS_PER_CHECK: u64 = 1024;
/// For each move of a line that is checked.
const POSITIONS_PER_HINT: u64 = 20_000;
/// The refutations of different moves have much in common, so only this share of their costs adds up.
const UNSHARED: f32 = 0.25;
/// A move is left when it looks this many times as hard as the next. Changing sooner wastes work.
const PERSISTENCE: f32 = 1.3;
const FINAL: u32 = 0;

/// How much is still to be read to show that the mover wins, and loses. Zero is a proof.
#[derive(Clone, Copy)]
struct Costs {
    win: f32,
    loss: f32,
    /// The positions that it has taken so far.
    work: u32,
    /// [`FINAL`], or the round in which a provisional result was found.
    round: u32,
}

impl Costs {
    const NO_LIMITS: Self = Self::open(f32::MAX, f32::MAX);

    const fn open(win: f32, loss: f32) -> Self {
        Self { win, loss, work: 0, round: FINAL }
    }

    const fn decided(mover_wins: bool, round: u32) -> Self {
        let (win, loss) = if mover_wins { (0.0, f32::INFINITY) } else { (f32::INFINITY, 0.0) };
        Self { win, loss, work: 0, round }
    }

    fn mover_wins(self) -> Option<bool> {
        (self.win == 0.0 || self.loss == 0.0).then_some(self.win == 0.0)
    }
}

struct Child<const N: usize> {
    mv: Move,
    state: State<N>,
    key: u64,
    costs: Costs,
}

pub struct Proof<const N: usize> {
    arena: Arena<N>,
    table: PositionTable<Costs>,
    capacity: usize,
    path: Vec<u64>,
    /// Provisional results of earlier rounds are void.
    round: u32,
    positions: u64,
    /// The count of positions at which the present question is given up.
    until: u64,
}

impl<const N: usize> Solver for Proof<N> {
    fn wins(
        &mut self,
        contest: Contest,
        opening: &[Move],
        most_positions: u64,
        budget: &mut Budget,
    ) -> Option<bool> {
        let mut state = State { board: self.arena.start, contest };
        for &mv in opening {
            let Some(next) = state.after(self.arena.inward(mv), &self.arena) else {
                return Some(state.contest.mover != contest.mover);
            };
            state = next;
        }
        let mover_wins = self.decide(&state, most_positions, budget)?;
        Some(mover_wins == (state.contest.mover == contest.mover))
    }

    fn line(&mut self, contest: Contest, hint: &[Move], budget: &mut Budget) -> Vec<Move> {
        let (mut line, mut hints) = (vec![hint[0]], &hint[1..]);
        let start = State { board: self.arena.start, contest };
        let Some(mut state) = start.after(self.arena.inward(hint[0]), &self.arena) else {
            return line;
        };
        let Some(mut mover_wins) = self.decide(&state, POSITIONS_PER_HINT, budget) else {
            return line;
        };
        while line.len() < LONGEST_LINE {
            let hinted = hints.first().and_then(|&mv| {
                let next = state.after(self.arena.inward(mv), &self.arena)?;
                (self.decide(&next, POSITIONS_PER_HINT, budget)? != mover_wins)
                    .then_some((mv, next))
            });
            hints = if hinted.is_some() { &hints[1..] } else { &[] };
            let found = hinted.or_else(|| self.best_move(&state, mover_wins, budget));
            let Some((mv, next)) = found.filter(|(mv, _)| *mv != Move::Pass) else { break };
            line.push(mv);
            (state, mover_wins) = (next, !mover_wins);
        }
        line
    }
}

impl<const N: usize> Proof<N> {
    pub fn new(arena: Arena<N>, bytes: usize) -> Self {
        let (table, capacity) = (PositionTable::default(), bytes / BYTES_PER_POSITION);
        Self { arena, table, capacity, path: Vec::new(), round: 1, positions: 0, until: 0 }
    }

    /// Whether the mover wins, for certain.
    fn decide(&mut self, state: &State<N>, most: u64, budget: &mut Budget) -> Option<bool> {
        let has_room = self.table.len() < self.capacity;
        self.until = self.positions.saturating_add(if has_room { most } else { 0 });
        loop {
            let costs = self.resolve(state, budget)?;
            if costs.round == FINAL || self.confirm(state, budget)? {
                return costs.mover_wins();
            }
            self.round += 1;
        }
    }

    /// Its costs, once they show a result, which may be provisional.
    fn resolve(&mut self, state: &State<N>, budget: &mut Budget) -> Option<Costs> {
        let key = state.key();
        let costs = self.look_up(state, key);
        let is_open = costs.mover_wins().is_none() && self.positions < self.until;
        let costs = if is_open { self.search(state, key, Costs::NO_LIMITS, budget) } else { costs };
        costs.mover_wins().map(|_| costs)
    }

    /// Whether the challenger's provisional failure is real. If not, one more success is known.
    fn confirm(&mut self, start: &State<N>, budget: &mut Budget) -> Option<bool> {
        let (mut pending, mut seen) = (vec![*start], HashSet::from([start.key()]));
        while let Some(state) = pending.pop() {
            let must_all_fail = state.contest.mover == state.contest.challenger;
            let mut children = self.children(&state, false, budget);
            // The defence needs one move only, and a final one needs no more thought.
            children.sort_by_key(|it| (it.costs.loss != 0.0, it.costs.round));
            let mut fails = must_all_fail;
            for child in children {
                let costs = self.resolve(&child.state, budget)?;
                let it_fails = costs.mover_wins() == Some(must_all_fail);
                if it_fails && costs.round != FINAL && seen.insert(child.key) {
                    pending.push(child.state);
                }
                if it_fails != must_all_fail {
                    fails = it_fails;
                    break;
                }
            }
            if !fails {
                self.table.insert(state.key(), Costs::decided(must_all_fail, FINAL));
                return Some(false);
            }
        }
        for key in seen {
            self.table.entry(key).and_modify(|costs| costs.round = FINAL);
        }
        Some(true)
    }

    #[inline]
    fn look_up(&mut self, state: &State<N>, key: u64) -> Costs {
        let first_guess = || {
            let is_owner = state.contest.mover == self.arena.owner;
            match self.arena.prospect(&state.board) {
                Prospect::Safe => Costs::decided(is_owner, FINAL),
                Prospect::Dead => Costs::decided(!is_owner, FINAL),
                Prospect::Open { to_kill, to_save } if is_owner => Costs::open(to_save, to_kill),
                Prospect::Open { to_kill, to_save } => Costs::open(to_kill, to_save),
            }
        };
        let costs = self.table.entry(key).or_insert_with(first_guess);
        if costs.round != FINAL && costs.round != self.round {
            *costs = Costs { work: costs.work, ..Costs::open(1.0, 1.0) };
        }
        *costs
    }

    /// With `stops_at_a_win`, the last is a winning one if there is any.
    fn children(
        &mut self,
        state: &State<N>,
        stops_at_a_win: bool,
        budget: &mut Budget,
    ) -> Vec<Child<N>> {
        let pass = state.may_gain_by_passing(self.arena.owner).then_some(Move::Pass);
        let stones = self.arena.distinct_moves(&state.board);
        let mut children = Vec::with_capacity(stones.count() + 1);
        for mv in stones.points().map(Move::Place).chain(pass) {
            let Some(state) = state.after(mv, &self.arena) else { continue };
            let key = state.key();
            let mut costs = self.look_up(&state, key);
            if costs.mover_wins().is_none()
                && (self.path.len() >= LONGEST_PATH || self.path.contains(&key))
            {
                costs = Costs::decided(state.contest.mover != state.contest.challenger, self.round);
            }
            children.push(Child { mv, state, key, costs });
            self.positions += 1;
            if self.positions.is_multiple_of(POSITIONS_PER_CHECK) {
                budget.spend_positions(POSITIONS_PER_CHECK);
                if self.table.len() >= self.capacity || budget.is_spent() {
                    self.until = 0;
                }
            }
            if stops_at_a_win && costs.loss == 0.0 && costs.round == FINAL {
                break;
            }
        }
        children
    }

    /// Reads on until either cost reaches its limit, or the question is given up.
    fn search(&mut self, state: &State<N>, key: u64, limits: Costs, budget: &mut Budget) -> Costs {
        let (known, began) = (self.look_up(state, key), self.positions);
        if known.win >= limits.win || known.loss >= limits.loss {
            return known;
        }
        self.path.push(key);
        let mut children = self.children(state, true, budget);
        let mut costs = loop {
            let (mut easiest, mut win, mut second) = (0, f32::INFINITY, f32::INFINITY);
            let (mut hardest, mut sum, mut open) = (0.0f32, 0.0, 0.0f32);
            for (place, Child { costs, .. }) in children.iter().enumerate() {
                if costs.loss < win {
                    (easiest, win, second) = (place, costs.loss, win);
                } else {
                    second = second.min(costs.loss);
                }
                (hardest, sum, open) =
                    (hardest.max(costs.win), sum + costs.win, open + f32::from(costs.win > 0.0));
            }
            if win == 0.0 {
                let wins = children.iter().filter(|it| it.costs.loss == 0.0);
                break Costs::decided(true, wins.map(|it| it.costs.round).min().unwrap_or(FINAL));
            }
            if open == 0.0 {
                let round = children.iter().map(|it| it.costs.round).max();
                break Costs::decided(false, round.unwrap_or(FINAL));
            }
            let loss =
                (hardest + UNSHARED * (sum - hardest) + (1.0 - UNSHARED) * (open - 1.0)).min(1e30);
            if win >= limits.win || loss >= limits.loss || self.positions >= self.until {
                break Costs::open(win, loss);
            }
            let child = &mut children[easiest];
            let win =
                (limits.loss - loss + child.costs.win).max(child.costs.win * 1.001).min(f32::MAX);
            let limits = Costs::open(win, limits.win.min(second * PERSISTENCE + 1.0));
            child.costs = self.search(&child.state, child.key, limits, budget);
        };
        self.path.pop();
        costs.work = known.work.saturating_add((self.positions - began) as u32);
        self.table.insert(key, costs);
        costs
    }

    /// The winner's quickest way, or the resistance that was hardest to overcome. There is none
    /// once the result is plain.
    fn best_move(
        &mut self,
        state: &State<N>,
        mover_wins: bool,
        budget: &mut Budget,
    ) -> Option<(Move, State<N>)> {
        if !matches!(self.arena.prospect(&state.board), Prospect::Open { .. }) {
            return None;
        }
        let mut children = self.children(state, false, budget);
        children.retain(|it| it.costs.mover_wins() == Some(!mover_wins));
        if mover_wins {
            children.sort_by_key(|it| (it.mv == Move::Pass, it.costs.work));
        } else {
            children.sort_by_key(|it| (it.mv == Move::Pass, std::cmp::Reverse(it.costs.work)));
        }
        let holds =
            |it: &Child<N>| self.decide(&it.state, POSITIONS_PER_HINT, budget) == Some(!mover_wins);
        let chosen = children.into_iter().find(holds)?;
        Some((self.arena.outward(chosen.mv), chosen.state))
    }
}
