//! Proving what becomes of an enclosed group, by depth-first proof-number search (Nagai, 2002).

use super::enclosure::{Enclosure, Prospect};
use super::fate::{Fate, Reading};
use super::table::PositionTable;
use crate::board::{Color, Move, fingerprint};
use crate::rules::Position;

/// They take about 100 MB.
const MOST_POSITIONS: usize = 3_000_000;
const LONGEST_PATH: usize = 80;
const LONGEST_LINE: usize = 9;
const POSITIONS_PER_CHECK: u64 = 2048;
/// The positions that the likeliest first move gets in the first round.
const FIRST_BUDGET: u64 = 2000;
/// The refutations of different moves have much in common, so only this share of their costs adds up.
const UNSHARED: f32 = 0.25;
/// A move is left when it looks this many times as hard as the next. Changing sooner wastes work.
const PERSISTENCE: f32 = 1.3;

/// Asked with the number of positions so far.
type GivesUp<'a> = &'a mut dyn FnMut(u64) -> bool;

/// The best result that the first player can prove.
pub struct Proven {
    pub fate: Fate,
    /// One for each first move that is shown to reach it. There is none if every move fails.
    pub lines: Vec<Vec<Move>>,
    /// The first moves that were neither proven nor refuted.
    pub open: Vec<Move>,
}

impl Proven {
    /// The network's line is the more natural one, so it stays unless its result is wrong.
    pub fn correct(self, guess: Reading) -> Reading {
        let Self { fate, lines, open } = self;
        if guess.fate == fate || open.contains(&guess.line[0]) {
            return guess;
        }
        let own_line = lines.iter().find(|line| line[0] == guess.line[0]).or(lines.first());
        Reading { fate, line: own_line.cloned().unwrap_or_else(|| vec![guess.line[0]]) }
    }
}

/// `ranking` has the first moves, the likeliest first. With `finds_all`, it goes on after the first
/// that wins.
pub fn read<const N: usize>(
    enclosure: &Enclosure<N>,
    first: Color,
    (ranking, finds_all): (&[Move], bool),
    gives_up: GivesUp,
) -> Option<Proven> {
    let (owner, attacker) = (enclosure.owner, !enclosure.owner);
    // Each result, with who must get somewhere for it and who wins the kos.
    let (results, otherwise) = if first == owner {
        (
            [
                (Fate::Lives, owner, attacker),
                (Fate::Seki, attacker, attacker),
                (Fate::Ko, attacker, owner),
            ],
            Fate::Dies,
        )
    } else {
        (
            [
                (Fate::Dies, attacker, owner),
                (Fate::Ko, attacker, attacker),
                (Fate::Seki, owner, owner),
            ],
            Fate::Lives,
        )
    };
    let mut positions = 0;
    for (fate, challenger, ko_master) in results {
        let (table, path) = (PositionTable::default(), Vec::new());
        let mut proof =
            Proof { enclosure, challenger, table, path, positions, gives_up, has_given_up: false };
        let start = State { position: enclosure.start, mover: first, ko_master: Some(ko_master) };
        let (winning, open) = proof.sort_out(&start, ranking, finds_all);
        if !winning.is_empty() {
            let lines = winning.into_iter().map(|mv| proof.line(start, mv)).collect();
            return Some(Proven { fate, lines, open });
        }
        if proof.has_given_up {
            return None;
        }
        positions = proof.positions;
    }
    Some(Proven { fate: otherwise, lines: Vec::new(), open: Vec::new() })
}

#[derive(Clone, Copy)]
struct State<const N: usize> {
    position: Position<N>,
    mover: Color,
    /// Who may retake a ko at once.
    ko_master: Option<Color>,
}

impl<const N: usize> State<N> {
    fn key(&self) -> u64 {
        let Self { position, mover, ko_master } = self;
        let sets = [position.stones(*mover), position.empty(), position.ko(*mover)];
        fingerprint(&sets, &[2 * *mover as u64 + u64::from(ko_master.is_some())])
    }

    /// An owner who can only wait has given the attacker time to remove all ko threats. So a bent
    /// four in the corner is dead.
    fn after(&self, mv: Move, owner: Color) -> Option<Self> {
        let (next, mover) = (self.position.after(self.mover, mv, false).ok()?, !self.mover);
        let ko_master =
            self.ko_master.filter(|&it| !(it == owner && self.mover == owner && mv == Move::Pass));
        Some(Self {
            position: if ko_master == Some(mover) { next.without_ko() } else { next },
            mover,
            ko_master,
        })
    }
}

/// How much is still to be read to show that the mover wins, and loses. Zero is a proof.
#[derive(Clone, Copy)]
struct Costs {
    win: f32,
    loss: f32,
    /// The positions that it has taken so far.
    work: u32,
}

impl Costs {
    const fn decided(mover_wins: bool) -> Self {
        let (win, loss) = if mover_wins { (0.0, f32::INFINITY) } else { (f32::INFINITY, 0.0) };
        Self { win, loss, work: 0 }
    }
}

struct Child<const N: usize> {
    mv: Move,
    state: State<N>,
    key: u64,
    costs: Costs,
}

struct Proof<'a, const N: usize> {
    enclosure: &'a Enclosure<N>,
    /// The attacker who must kill, or the owner who must make two eyes. The other may pass, and
    /// wins if the play goes round in a circle.
    challenger: Color,
    table: PositionTable<Costs>,
    path: Vec<u64>,
    positions: u64,
    gives_up: GivesUp<'a>,
    has_given_up: bool,
}

impl<const N: usize> Proof<'_, N> {
    /// The first moves that win, and those that are still open when it stops.
    fn sort_out(
        &mut self,
        start: &State<N>,
        ranking: &[Move],
        finds_all: bool,
    ) -> (Vec<Move>, Vec<Move>) {
        self.path.push(start.key());
        let mut children = self.children(start);
        children.retain(|it| ranking.contains(&it.mv));
        children.sort_by_key(|child| ranking.iter().position(|&mv| mv == child.mv));
        let (mut winning, mut budget) = (Vec::new(), FIRST_BUDGET);
        while !children.is_empty() && !self.has_given_up && (finds_all || winning.is_empty()) {
            for (place, child) in children.iter_mut().enumerate() {
                // The network's favourites get more of each round.
                let until = self.positions + budget / (1 + place as u64).pow(2).min(16);
                let limits = Costs { win: f32::MAX, loss: f32::MAX, work: 0 };
                child.costs = self.search(&child.state, child.key, limits, until);
                winning.extend((child.costs.loss == 0.0).then_some(child.mv));
            }
            children.retain(|child| child.costs.win > 0.0 && child.costs.loss > 0.0);
            budget += budget / 2;
        }
        (winning, children.iter().map(|it| it.mv).collect())
    }

    fn children(&mut self, state: &State<N>) -> Vec<Child<N>> {
        let may_pass = state.mover != self.challenger || state.position.ko(state.mover).any();
        let moves = self
            .enclosure
            .moves(&state.position, state.mover)
            .chain(may_pass.then_some(Move::Pass));
        let mut children = Vec::with_capacity(16);
        for mv in moves {
            let Some(state) = state.after(mv, self.enclosure.owner) else { continue };
            let key = state.key();
            let costs = if self.path.contains(&key) || self.path.len() >= LONGEST_PATH {
                Costs::decided(state.mover != self.challenger)
            } else {
                *self.table.entry(key).or_insert_with(|| first_guess(self.enclosure, &state))
            };
            children.push(Child { mv, state, key, costs });
            self.positions += 1;
            if self.positions.is_multiple_of(POSITIONS_PER_CHECK) {
                self.has_given_up |=
                    self.table.len() >= MOST_POSITIONS || (self.gives_up)(self.positions);
            }
            // At the root, other winning moves matter too.
            if costs.loss == 0.0 && self.path.len() > 1 {
                break;
            }
        }
        children
    }

    /// Reads on until either cost reaches its limit, or the count of positions is `until`.
    fn search(&mut self, state: &State<N>, key: u64, limits: Costs, until: u64) -> Costs {
        let (known, began) = (self.table.get(&key).copied(), self.positions);
        if let Some(known) = known.filter(|it| it.win >= limits.win || it.loss >= limits.loss) {
            return known;
        }
        self.path.push(key);
        let mut children = self.children(state);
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
            if win == 0.0 || open == 0.0 {
                break Costs::decided(win == 0.0);
            }
            let loss =
                (hardest + UNSHARED * (sum - hardest) + (1.0 - UNSHARED) * (open - 1.0)).min(1e30);
            if win >= limits.win
                || loss >= limits.loss
                || self.has_given_up
                || self.positions >= until
            {
                break Costs { win, loss, work: 0 };
            }
            let child = &mut children[easiest];
            let win =
                (limits.loss - loss + child.costs.win).max(child.costs.win * 1.001).min(f32::MAX);
            let limits = Costs { win, loss: limits.win.min(second * PERSISTENCE + 1.0), work: 0 };
            child.costs = self.search(&child.state, child.key, limits, until);
        };
        self.path.pop();
        costs.work = known.map_or(0, |it| it.work).saturating_add((self.positions - began) as u32);
        self.table.insert(key, costs);
        costs
    }

    /// The loser resists in the way that was hardest to refute. It ends at a ko.
    fn line(&mut self, start: State<N>, first: Move) -> Vec<Move> {
        let (mut line, mut next) = (vec![first], start.after(first, self.enclosure.owner));
        let mut position = start.position.after(start.mover, first, false);
        while let Some(state) =
            next.filter(|it| self.table.get(&it.key()).is_some_and(|it| it.work > 0))
        {
            let children = self.children(&state).into_iter();
            let chosen = if state.mover == start.mover {
                children.into_iter().find(|it| it.costs.loss == 0.0)
            } else {
                children.filter(|it| it.mv != Move::Pass).max_by_key(|it| it.costs.work)
            };
            let Some(Child { mv, state: after, .. }) = chosen.filter(|it| it.mv != Move::Pass)
            else {
                break;
            };
            position = position.and_then(|it| it.after(state.mover, mv, false));
            if position.is_err() || line.len() == LONGEST_LINE {
                break;
            }
            line.push(mv);
            next = Some(after);
        }
        line
    }
}

fn first_guess<const N: usize>(enclosure: &Enclosure<N>, state: &State<N>) -> Costs {
    let is_owner = state.mover == enclosure.owner;
    match enclosure.prospect(&state.position) {
        Prospect::TwoEyes => Costs::decided(is_owner),
        Prospect::Dead => Costs::decided(!is_owner),
        Prospect::Open(eye_space) => {
            // More room makes a kill harder to show, and life easier.
            let (kill, life) = (eye_space as f32 / 2.0, 1.0 + 40.0 / eye_space as f32);
            if is_owner {
                Costs { win: life, loss: kill, work: 0 }
            } else {
                Costs { win: kill, loss: life, work: 0 }
            }
        }
    }
}
