//! Growing the graph.

use super::node::{Branch, Node, Stage, Value};
use crate::board::{Color, Move, Point};
use crate::life::effort::Budget;
use crate::life::fight::{Aim, Fight};
use crate::life::scout::Scout;
use crate::life::table::PositionTable;
use crate::network::service::{Evaluation, GameState, Worker};
use crate::playout::Start;
use crate::search::Params;
use crate::tactics::unconditional_area;

pub(super) const ROOT: usize = 0;
pub(super) const LONGEST_LINE: usize = 60;
/// With this many visits that find no new position, all that matters has been read.
const MOST_IDLE_VISITS: u32 = 2000;
/// A node's place in the list and in the table, with the room that those need to grow.
const BYTES_PER_NODE: usize = 3 * (size_of::<Node>() + 17);

pub struct Graph<'a> {
    pub fight: Fight,
    pub(super) params: &'a Params,
    worker: Worker<'a>,
    pub(super) start: Stage,
    pub(super) nodes: Vec<Node>,
    numbers: PositionTable<usize>,
    /// Every first move, as it stood when the root last had it.
    pub(super) first_moves: Vec<Branch>,
    bytes_left: usize,
}

impl<'a> Graph<'a> {
    pub fn new(scout: &Scout<'a>, fight: Fight, first: Color, bytes: usize) -> Self {
        let position = &fight.frame.position;
        let mut worker = scout.worker(position.size());
        let start = Stage { state: scout.state(position, first, &mut worker), ko_master: None };
        let mut graph = Self {
            fight,
            params: &scout.tuning.params,
            worker,
            start,
            nodes: Vec::new(),
            numbers: PositionTable::default(),
            first_moves: Vec::new(),
            bytes_left: bytes,
        };
        graph.node_for(&start);
        graph.first_moves = std::mem::take(&mut graph.nodes[ROOT].branches);
        graph.start_with(None);
        graph
    }

    /// The opponent's key point is often one's own. `threat` is the same fight with the other first.
    pub fn learn_from(&mut self, threat: &Self) {
        let (root, share) = (&threat.nodes[ROOT], self.params.life_threat_share);
        for branch in &mut self.first_moves {
            let theirs = root.branches.iter().find(|it| it.mv == branch.mv);
            let visits = theirs.map_or(0.0, |it| it.visits as f32 / root.visits as f32);
            branch.prior += share * (visits - branch.prior);
        }
    }

    /// Lets the first player play only this legal move, or with none any stone.
    pub fn start_with(&mut self, opening: Option<Move>) {
        if let Some(mv) = opening.filter(|&mv| self.first_moves.iter().all(|it| it.mv != mv)) {
            self.first_moves.push(Branch::new(mv, f32::EPSILON));
        }
        let barred = self.fight.barred;
        let is_allowed = |mv: Move| mv.point().is_some_and(|point| !barred.contains(point));
        self.keep_first_moves(|mv| opening.map_or(is_allowed(mv), |only| mv == only));
    }

    pub fn keep_first_moves(&mut self, is_kept: impl Fn(Move) -> bool) {
        self.note_first_moves();
        let root = &mut self.nodes[ROOT];
        root.branches = self.first_moves.iter().copied().filter(|it| is_kept(it.mv)).collect();
        let total: f32 = root.branches.iter().map(|it| it.prior).sum();
        root.branches.iter_mut().for_each(|it| it.prior /= total.max(f32::MIN_POSITIVE));
    }

    pub(super) fn note_first_moves(&mut self) {
        for branch in &self.nodes[ROOT].branches {
            for known in self.first_moves.iter_mut().filter(|it| it.mv == branch.mv) {
                *known = Branch { prior: known.prior, ..*branch };
            }
        }
    }

    /// It makes one visit even with nothing left to spend.
    pub fn search(&mut self, budget: &mut Budget) {
        let mut idle_visits = 0;
        while idle_visits < MOST_IDLE_VISITS {
            let known = self.nodes.len();
            self.descend(ROOT, self.start, &mut Vec::new());
            idle_visits = if self.nodes.len() > known { 0 } else { idle_visits + 1 };
            budget.spend_evaluations((self.nodes.len() - known) as u64);
            if self.bytes_left == 0 || budget.is_spent() {
                return;
            }
        }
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

    pub(super) fn value_of(&self, branch: &Branch) -> Option<Value> {
        Some(Value::mean(branch.children?.into_iter().map(|child| (1.0, self.nodes[child].value))))
    }

    pub(super) fn for_mover(&self, node: &Node, value: Value) -> f32 {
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
        let (state, evaluation) = (&stage.state, self.evaluate(stage));
        let (predicted, is_decided) = self.predict(state, &evaluation);
        let goes_on = self.nodes.is_empty() || (!is_decided && stage.passes() < 2);
        let branches = if goes_on { self.branches(state, &evaluation) } else { Vec::new() };
        let bytes = BYTES_PER_NODE + branches.len() * size_of::<Branch>();
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        let mover = state.to_move;
        self.nodes.push(Node { mover, predicted, value: predicted, visits: 1, branches });
        self.numbers.insert(key, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    /// With whether the fight is over.
    fn predict(&self, state: &GameState, evaluation: &Evaluation) -> (Value, bool) {
        let (Fight { owner, zone, needed, field, aim, frame, .. }, params) =
            (&self.fight, self.params);
        let (sign, size) = (owner.sign() * state.to_move.sign(), state.position.size());
        let share = |point: Point| sign * evaluation.ownership[size.index(point)];
        let mut shares: Vec<f32> = zone.points().map(share).collect();
        shares.sort_by(|a, b| b.total_cmp(a));
        let settled = |color| (unconditional_area(&state.position, color) & *zone).count();
        let known = match aim {
            Aim::Points => None,
            _ if settled(*owner) >= *needed => Some(1.0),
            _ => (zone.count() - settled(!*owner) < *needed).then_some(0.0),
        };
        let life =
            known.unwrap_or((shares[..*needed].iter().sum::<f32>() / *needed as f32 + 1.0) / 2.0);
        let points = field.points().map(share).sum::<f32>();
        let around = points / (2 * zone.count().max(12)) as f32;
        let utility = match aim {
            Aim::Status => life + 0.2 * params.life_points_share * (around - life),
            Aim::Life => life + params.life_points_share * (around - life),
            Aim::Points => {
                let stones = (*field & frame.position.occupied()).points().map(share).sum::<f32>();
                (points + params.life_stone_weight * stones) / params.life_points_scale
            }
        };
        (Value { life, points, utility }, known.is_some())
    }

    pub(super) fn evaluate(&mut self, stage: &Stage) -> Evaluation {
        let view = self.worker.size().symmetry_for(stage.key());
        self.worker.evaluate(&stage.state, view)
    }

    /// The network is sure of its moves where a problem is made to surprise, so they are flattened.
    pub(super) fn branches(&self, state: &GameState, evaluation: &Evaluation) -> Vec<Branch> {
        let offered =
            Start::new(&state.position, state.to_move).sensible_moves() & self.fight.field;
        let moves = evaluation.moves.iter();
        let mut moves: Vec<_> =
            moves.filter(|(mv, _)| mv.point().is_none_or(|at| offered.contains(at))).collect();
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        let weight = |logit: f32| ((logit - moves[0].1) * self.params.life_policy_sharpness).exp();
        let total: f32 = moves.iter().map(|(_, logit)| weight(*logit)).sum();
        moves.iter().map(|&&(mv, logit)| Branch::new(mv, weight(logit) / total)).collect()
    }
}
