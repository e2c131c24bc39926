//! The best-first search of a fight. Lines that reach one position share its node.
//!
//! At the first ko of a line, the line forks: each player gets a turn at being the one with more
//! threats, who may retake at once. So a ko is worth half of what a clean kill or life is.

use std::fmt;
use std::ops::Range;

use super::fate::{Fate, Reading};
use super::fight::Fight;
use super::scout::Scout;
use super::table::PositionTable;
use crate::board::{Bitboard, Color, LARGE, Move, Point, fingerprint};
use crate::network::service::{Evaluation, GameState, Worker};
use crate::playout::Start;
use crate::search::Params;
use crate::tactics::{seki, unconditional_area};

const ROOT: usize = 0;
/// They take about 100 MB.
const MOST_NODES: usize = 100_000;
const LONGEST_LINE: usize = 60;
/// With this many visits that find no new position, all that matters has been read.
const MOST_IDLE_VISITS: u32 = 5000;
/// A move with fewer visits is too uncertain to show.
const FEWEST_VISITS_SHOWN: u32 = 3;
/// The moves that the network may add to the main line, to tell a seki.
const FINISHING_MOVES: usize = 8;
/// With any other chance of life, a ko in the main line does not decide it.
const LIFE_IN_A_KO: Range<f32> = 0.3..0.7;

/// For the group's owner.
#[derive(Clone, Copy, Default)]
struct Value {
    /// The chance that the group lives.
    life: f32,
    /// That, with a share for the points around it.
    utility: f32,
}

impl Value {
    fn mean(parts: impl Iterator<Item = (f32, Self)>) -> Self {
        let (mut total, mut life, mut utility) = (0.0, 0.0, 0.0);
        for (weight, part) in parts {
            total += weight;
            life += weight * part.life;
            utility += weight * part.utility;
        }
        Self { life: life / total, utility: utility / total }
    }
}

/// A point in a line.
#[derive(Clone, Copy)]
struct Stage {
    state: GameState<LARGE>,
    /// Who has the threats to win every ko.
    ko_master: Option<Color>,
}

impl Stage {
    fn passes(&self) -> usize {
        let is_pass = |turn: &&Option<_>| matches!(turn, Some((_, Move::Pass)));
        self.state.history.iter().take_while(is_pass).count()
    }

    fn key(&self) -> u64 {
        let GameState { position, to_move, .. } = &self.state;
        let sets = [position.stones(*to_move), position.stones(!*to_move), position.ko(*to_move)];
        let master = self.ko_master.map_or(2, |color| color as u64);
        fingerprint(&sets, &[*to_move as u64, master, self.passes() as u64])
    }

    /// With the owner as the ko's master, and with the attacker. They are equal if that is settled,
    /// or no ko has come up.
    fn after(mut self, mv: Move, owner: Color) -> [Self; 2] {
        self.state.advance(mv);
        let next = self.state.to_move;
        if !self.state.position.ko(next).any() {
            return [self; 2];
        }
        [self.with_master(owner), self.with_master(!owner)]
    }

    fn with_master(mut self, master: Color) -> Self {
        if *self.ko_master.get_or_insert(master) == self.state.to_move {
            self.state.position = self.state.position.without_ko();
        }
        self
    }
}

struct Branch {
    mv: Move,
    prior: f32,
    visits: u32,
    /// As [`Stage::after`] gives them.
    children: Option<[usize; 2]>,
}

struct Node {
    mover: Color,
    predicted: Value,
    value: Value,
    visits: u32,
    /// By falling prior. There are none once the fight is over.
    branches: Vec<Branch>,
}

pub struct Graph<'a> {
    fight: &'a Fight,
    params: &'a Params,
    worker: Worker<'a>,
    start: Stage,
    nodes: Vec<Node>,
    numbers: PositionTable<usize>,
    idle_visits: u32,
}

impl<'a> Graph<'a> {
    pub fn new(scout: &Scout<'a>, fight: &'a Fight, first: Color) -> Self {
        let position = &fight.frame.position;
        let mut worker = scout.worker(position.size());
        let start = Stage { state: scout.state(position, first, &mut worker), ko_master: None };
        let (params, nodes, numbers) = (&scout.tuning.params, Vec::new(), PositionTable::default());
        let mut graph = Self { fight, params, worker, start, nodes, numbers, idle_visits: 0 };
        graph.node_for(&start);
        graph.keep_first_moves(|mv| mv.point().is_some_and(|point| !fight.barred.contains(point)));
        graph
    }

    pub fn keep_first_moves(&mut self, is_kept: impl Fn(Move) -> bool) {
        let branches = &mut self.nodes[ROOT].branches;
        branches.retain(|it| is_kept(it.mv));
        let total: f32 = branches.iter().map(|it| it.prior).sum();
        branches.iter_mut().for_each(|it| it.prior /= total.max(f32::MIN_POSITIVE));
    }

    pub fn evaluations(&self) -> u64 {
        self.nodes.len() as u64
    }

    /// Goes down to a new position and back. It is false once that is of no more use.
    pub fn visit(&mut self) -> bool {
        let known = self.nodes.len();
        self.descend(ROOT, self.start, &mut Vec::new());
        self.idle_visits = if self.nodes.len() > known { 0 } else { self.idle_visits + 1 };
        self.idle_visits < MOST_IDLE_VISITS && self.nodes.len() < MOST_NODES
    }

    fn descend(&mut self, number: usize, stage: Stage, path: &mut Vec<usize>) {
        path.push(number);
        while let Some(place) = self.most_urgent(number).filter(|_| path.len() < LONGEST_LINE) {
            let Branch { mv, children: known, visits, .. } = self.nodes[number].branches[place];
            let stages = stage.after(mv, self.fight.owner);
            let children = known.unwrap_or_else(|| stages.map(|it| self.node_for(&it)));
            if children.iter().any(|child| path.contains(child)) {
                if known.is_some() {
                    break;
                }
                // Going round a cycle gains nothing.
                self.nodes[number].branches.remove(place);
                continue;
            }
            if known.is_some() {
                let side = visits as usize % 2;
                self.descend(children[side], stages[side], path);
            }
            let branch = &mut self.nodes[number].branches[place];
            (branch.children, branch.visits) = (Some(children), visits + 1);
            break;
        }
        self.nodes[number].visits += 1;
        self.nodes[number].value = self.revalue(&self.nodes[number]);
    }

    fn value_of(&self, branch: &Branch) -> Option<Value> {
        Some(Value::mean(branch.children?.into_iter().map(|child| (1.0, self.nodes[child].value))))
    }

    fn for_mover(&self, node: &Node, value: Value) -> f32 {
        if node.mover == self.fight.owner { value.utility } else { -value.utility }
    }

    fn most_urgent(&self, number: usize) -> Option<usize> {
        let (node, params) = (&self.nodes[number], self.params);
        let tried = || node.branches.iter().filter(|it| it.visits > 0);
        let first_play_urgency = self.for_mover(node, node.value)
            - params.life_fpu_reduction * tried().map(|it| it.prior).sum::<f32>().sqrt();
        let exploration = params.life_cpuct * (node.visits as f32).sqrt();
        let urgency = |branch: &Branch| {
            let value = self.value_of(branch).map(|value| self.for_mover(node, value));
            value.unwrap_or(first_play_urgency)
                + exploration * branch.prior / (1.0 + branch.visits as f32)
        };
        let urgencies = node.branches.iter().map(urgency).enumerate().rev();
        urgencies.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }

    /// One good move is all that a player needs, so the better ones weigh far more than their visits.
    fn revalue(&self, node: &Node) -> Value {
        let tried = node.branches.iter().filter_map(|it| Some((it.visits, self.value_of(it)?)));
        let best = tried.clone().map(|(_, it)| self.for_mover(node, it)).fold(f32::MIN, f32::max);
        let weigh = |(visits, value): (u32, Value)| {
            let gap = self.params.life_weighting * (best - self.for_mover(node, value)).max(0.0);
            (visits as f32 / (1.0 + gap * gap), value)
        };
        Value::mean(tried.map(weigh).chain([(1.0, node.predicted)]))
    }

    fn node_for(&mut self, stage: &Stage) -> usize {
        let key = stage.key();
        if let Some(&number) = self.numbers.get(&key) {
            return number;
        }
        let (state, Fight { owner, zone, needed, field, .. }) = (&stage.state, self.fight);
        let evaluation = self.evaluate(stage);
        let share = |point: Point| {
            owner.sign()
                * state.to_move.sign()
                * evaluation.ownership[state.position.size().index(point)]
        };
        let mut shares: Vec<f32> = zone.points().map(share).collect();
        shares.sort_by(|a, b| b.total_cmp(a));
        let proven = |color| (unconditional_area(&state.position, color) & *zone).count();
        let proof = (proven(*owner) >= *needed)
            .then_some(1.0)
            .or_else(|| (zone.count() - proven(!*owner) < *needed).then_some(0.0));
        let life =
            proof.unwrap_or((shares[..*needed].iter().sum::<f32>() / *needed as f32 + 1.0) / 2.0);
        let points = field.points().map(share).sum::<f32>() / (2 * zone.count().max(12)) as f32;
        let points_share =
            self.params.life_points_share * if self.fight.counts_points { 1.0 } else { 0.2 };
        let predicted = Value { life, utility: life + points_share * (points - life) };
        let goes_on = self.nodes.is_empty() || (proof.is_none() && stage.passes() < 2);
        let branches = if goes_on { self.branches(state, &evaluation) } else { Vec::new() };
        self.nodes.push(Node {
            mover: state.to_move,
            predicted,
            value: predicted,
            visits: 1,
            branches,
        });
        self.numbers.insert(key, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    fn evaluate(&mut self, stage: &Stage) -> Evaluation {
        let view = self.worker.size().symmetry_for(stage.key());
        self.worker.evaluate(&stage.state, view)
    }

    /// The network is sure of its moves where a problem is made to surprise, so they are flattened.
    fn branches(&self, state: &GameState, evaluation: &Evaluation) -> Vec<Branch> {
        let offered =
            Start::new(&state.position, state.to_move).sensible_moves() & self.fight.field;
        let moves = evaluation.moves.iter();
        let mut moves: Vec<_> =
            moves.filter(|(mv, _)| mv.point().is_none_or(|at| offered.contains(at))).collect();
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        let weight = |logit: f32| ((logit - moves[0].1) * self.params.life_policy_sharpness).exp();
        let total: f32 = moves.iter().map(|(_, logit)| weight(*logit)).sum();
        let branch = |&&(mv, logit): &&(Move, f32)| Branch {
            mv,
            prior: weight(logit) / total,
            visits: 0,
            children: None,
        };
        moves.iter().map(branch).collect()
    }

    /// Of the well-tried moves, the one with the best lower bound.
    fn best<'n>(&self, node: &'n Node) -> Option<(&'n Branch, Value)> {
        let most = node.branches.iter().map(|it| it.visits).max()?;
        let tried = node.branches.iter().filter(|it| it.visits > most / 5);
        let bound = |&(branch, value): &(&Branch, Value)| {
            self.for_mover(node, value) - self.params.life_doubt / (branch.visits as f32).sqrt()
        };
        let valued = tried.filter_map(|it| Some((it, self.value_of(it)?))).rev();
        valued.max_by(|a, b| bound(a).total_cmp(&bound(b)))
    }

    /// The first moves, the likeliest to win first.
    pub fn ranking(&self) -> Vec<Move> {
        let mut branches: Vec<_> = self.nodes[ROOT].branches.iter().collect();
        branches.sort_by_key(|it| std::cmp::Reverse(it.visits));
        let best = self.best(&self.nodes[ROOT]).map(|(branch, _)| branch.mv);
        best.into_iter()
            .chain(branches.iter().map(|it| it.mv).filter(|&mv| Some(mv) != best))
            .collect()
    }

    pub fn reading(&mut self) -> Reading {
        let root = &self.nodes[ROOT];
        let (line, has_ko) = self.main_line();
        let fate = match self.best(root).map_or(root.value, |(_, value)| value).life {
            life if has_ko && LIFE_IN_A_KO.contains(&life) => Fate::Ko,
            ..0.5 => Fate::Dies,
            _ if self.ends_in_seki() => Fate::Seki,
            _ => Fate::Lives,
        };
        Reading { fate, line }
    }

    /// The best moves, each with the stage that it leads to and whether it starts a ko for the
    /// group. Whoever takes a ko keeps it, so that every move is legal.
    fn best_moves(&self) -> impl Iterator<Item = (&Branch, Stage, bool)> {
        let (mut node, mut stage) = (&self.nodes[ROOT], self.start);
        let steps = std::iter::from_fn(move || {
            let branch = self.best(node)?.0;
            let (children, side) = (branch.children?, usize::from(node.mover != self.fight.owner));
            let [won, lost] = children.map(|child| self.nodes[child].value.life);
            stage = stage.after(branch.mv, self.fight.owner)[side];
            node = &self.nodes[children[side]];
            Some((branch, stage, won - lost > 0.4))
        });
        steps.take(LONGEST_LINE)
    }

    /// It ends with the ko for the group if there is one, and else before the first pass.
    fn main_line(&self) -> (Vec<Move>, bool) {
        let (mut line, mut position) = (Vec::new(), self.start.state.position);
        let mut is_shown = true;
        for (branch, stage, is_ko) in self.best_moves() {
            let next = position.after(!stage.state.to_move, branch.mv, false);
            is_shown &= next.is_ok()
                && (line.is_empty()
                    || branch.mv != Move::Pass && branch.visits >= FEWEST_VISITS_SHOWN);
            line.extend(is_shown.then_some(branch.mv));
            position = next.unwrap_or(position);
            if is_ko {
                return (line, true);
            }
        }
        (if line.is_empty() { vec![Move::Pass] } else { line }, false)
    }

    fn ends_in_seki(&mut self) -> bool {
        let mut stage = self.best_moves().last().map_or(self.start, |(_, stage, _)| stage);
        let mut evaluation = self.evaluate(&stage);
        for _ in 0..FINISHING_MOVES {
            let Some(mv) = self.branches(&stage.state, &evaluation).first().map(|it| it.mv) else {
                break;
            };
            if stage.passes() >= 2 {
                break;
            }
            stage.state.advance(mv);
            evaluation = self.evaluate(&stage);
        }
        let GameState { position, to_move, .. } = stage.state;
        let is_dead = |&point: &Point| {
            let owner = to_move.sign() * evaluation.ownership[position.size().index(point)];
            position.color_at(point).is_some_and(|color| color.sign() * owner < -0.5)
        };
        let dead: Bitboard = position.occupied().points().filter(is_dead).collect();
        let cleared = position.without(dead);
        // Points that the enemy is sure to get are no shared liberties.
        let mut shared =
            cleared.liberties(self.fight.zone & cleared.stones(self.fight.owner)).points();
        let is_neutral =
            |point: Point| evaluation.ownership[position.size().index(point)].abs() < 0.5;
        (seki(&cleared) & self.fight.zone & cleared.stones(self.fight.owner)).any()
            && shared.any(is_neutral)
    }
}

impl fmt::Display for Graph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} positions of size {}", self.nodes.len(), self.fight.frame.position.size())?;
        for branch in &self.nodes[ROOT].branches {
            if let Some(Value { life, utility }) = self.value_of(branch) {
                let (mv, Branch { visits, prior, .. }) =
                    (self.fight.frame.outward(branch.mv), branch);
                write!(
                    f,
                    "; {mv} {visits} visits, prior {prior:.3}, life {life:.2}, utility {utility:.2}"
                )?;
            }
        }
        Ok(())
    }
}
