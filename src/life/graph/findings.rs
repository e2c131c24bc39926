//! What a graph has found: its best moves, and where they lead.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;

use super::node::{Branch, Node, Stage, Value};
use super::search::{Graph, LONGEST_LINE, ROOT};
use crate::board::{Bitboard, Color, Move, Point};
use crate::life::fate::{Fate, Reading};
use crate::life::ownership::Ownership;
use crate::life::stake::Ending;
use crate::network::service::GameState;
use crate::tactics::seki;

/// A move with fewer visits is too uncertain to show.
const FEWEST_VISITS_SHOWN: u32 = 3;
/// The moves that the network may add to the main line, to tell a seki.
const FINISHING_MOVES: usize = 8;
/// With any other chance of life, a ko in the main line does not decide it.
const LIFE_IN_A_KO: Range<f32> = 0.3..0.7;
/// A ko that moves the utility by less than this is a side issue.
const WORTH_OF_A_KO: f32 = 0.3;
/// The first moves that a pupil is likely to try: so many by the search, and so many at a glance.
const TEMPTING_MOVES: usize = 3;
/// A first move that comes within this of the best utility may be as good.
const CLOSE_UTILITY: f32 = 0.1;
const MOST_RIVALS: usize = 8;

impl Graph<'_> {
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

    fn best_value(&self) -> Value {
        self.best(&self.nodes[ROOT]).map_or(self.nodes[ROOT].value, |(_, value)| value)
    }

    /// The first player's area in the field after the best move, less the opponent's.
    pub fn points(&self) -> f32 {
        self.nodes[ROOT].mover.sign() * self.fight.owner.sign() * self.best_value().points
    }

    /// The first moves, the likeliest to win first.
    pub fn ranking(&self) -> Vec<Move> {
        let best = self.best(&self.nodes[ROOT]).map(|(branch, _)| branch.mv);
        let mut branches: Vec<_> = self.nodes[ROOT].branches.iter().collect();
        branches.sort_by_key(|it| (Some(it.mv) != best, Reverse(it.visits)));
        branches.iter().map(|it| it.mv).collect()
    }

    /// The first moves that are tempting, or may be as good as the best. Some come twice.
    pub fn rivals(&mut self) -> Vec<Move> {
        self.note_first_moves();
        let root = &self.nodes[ROOT];
        let least = self.for_mover(root, self.best_value()) - CLOSE_UTILITY;
        let is_close =
            |it: &Branch| self.value_of(it).is_some_and(|it| self.for_mover(root, it) > least);
        let mut stones = self.first_moves.clone();
        stones.retain(|it| it.mv.point().is_some_and(|point| !self.fight.barred.contains(point)));
        let mut rivals: Vec<_> = stones.iter().take(TEMPTING_MOVES).map(|it| it.mv).collect();
        stones.sort_by_key(|it| Reverse(it.visits));
        let searched = stones.iter().take(MOST_RIVALS).enumerate();
        let searched = searched.filter(|&(place, it)| place < TEMPTING_MOVES || is_close(it));
        rivals.extend(searched.map(|(_, it)| it.mv));
        rivals
    }

    pub fn reading(&mut self) -> Reading {
        let (line, has_ko) = self.main_line();
        let fate = match self.best_value().life {
            life if has_ko && LIFE_IN_A_KO.contains(&life) => Fate::Ko,
            ..0.5 => Fate::Dies,
            _ if self.ends_in_seki() => Fate::Seki,
            _ => Fate::Lives,
        };
        Reading { fate, line, is_proved: false }
    }

    /// That of other stones than the fight's group.
    pub fn fate_of(&mut self, stones: Bitboard, owner: Color) -> Fate {
        let [if_won, if_lost] = Color::BOTH.map(|master| {
            let mut stages = self.best_moves(Some(master));
            let stage = stages.by_ref().last().map_or(self.start, |(_, stage, _)| stage);
            drop(stages);
            self.ownership(&stage).of(owner, stones) >= 0.0
        });
        match (if_won, if_lost) {
            (true, true) => Fate::Lives,
            (false, false) => Fate::Dies,
            _ => Fate::Ko,
        }
    }

    /// Where the best line ends, if `color` wins its kos.
    pub fn ending(&mut self, color: Color) -> Ending {
        let stage = self.best_moves(Some(color)).last().map_or(self.start, |(_, stage, _)| stage);
        let (ownership, board) = (self.ownership(&stage), stage.state.position);
        let is_held = |&point: &Point| ownership.of(color, Bitboard::single(point)) > 0.5;
        Ending { held: board.whole().points().filter(is_held).collect(), ownership }
    }

    /// The mean of two views.
    fn ownership(&mut self, stage: &Stage) -> Ownership {
        let (size, sign) = (stage.state.position.size(), stage.state.to_move.sign());
        let other =
            Stage { ko_master: Some(stage.ko_master.map_or(Color::Black, |it| !it)), ..*stage };
        let [one, two] = [stage, &other].map(|it| self.evaluate(it).ownership);
        Ownership::from_fn(size, |at| sign * one[size.index(at)].midpoint(two[size.index(at)]))
    }

    /// The best moves, each with the stage that it leads to and whether it starts a ko that matters.
    /// With no `ko_master`, whoever takes a ko keeps it, so that every move is legal.
    fn best_moves(&self, ko_master: Option<Color>) -> impl Iterator<Item = (&Branch, Stage, bool)> {
        let (mut node, mut stage) = (&self.nodes[ROOT], self.start);
        let steps = std::iter::from_fn(move || {
            let (branch, owner) = (self.best(node)?.0, self.fight.owner);
            let children = branch.children?;
            let side = usize::from(ko_master.unwrap_or(node.mover) != owner);
            let [won, lost] = children.map(|child| self.nodes[child].value.utility);
            stage = stage.after(branch.mv, owner)[side];
            node = &self.nodes[children[side]];
            Some((branch, stage, won - lost > WORTH_OF_A_KO))
        });
        steps.take(LONGEST_LINE)
    }

    /// It ends with the ko for the group if there is one, and else before the first pass.
    fn main_line(&self) -> (Vec<Move>, bool) {
        let (mut line, mut is_shown, mut has_ko) = (Vec::new(), true, false);
        for (branch, _, is_ko) in self.best_moves(None) {
            is_shown &=
                line.is_empty() || branch.mv != Move::Pass && branch.visits >= FEWEST_VISITS_SHOWN;
            line.extend(is_shown.then_some(branch.mv));
            has_ko = is_ko;
            if has_ko {
                break;
            }
        }
        (if line.is_empty() { vec![Move::Pass] } else { self.playable(line) }, has_ko)
    }

    /// The line up to the first move that would need a ko threat.
    pub fn playable(&self, mut line: Vec<Move>) -> Vec<Move> {
        let GameState { mut position, mut to_move, .. } = self.start.state;
        let legal = line.iter().take_while(|&&mv| {
            let next = position.after(to_move, mv, false);
            (position, to_move) = (next.unwrap_or(position), !to_move);
            next.is_ok()
        });
        line.truncate(legal.count().max(1));
        line
    }

    fn ends_in_seki(&mut self) -> bool {
        let mut stage = self.best_moves(None).last().map_or(self.start, |(_, stage, _)| stage);
        let mut evaluation = self.evaluate(&stage);
        for _ in 0..FINISHING_MOVES {
            let next = self.branches(&stage.state, &evaluation).first().map(|it| it.mv);
            let Some(mv) = next.filter(|_| stage.passes() < 2) else { break };
            stage.state.advance(mv);
            evaluation = self.evaluate(&stage);
        }
        let GameState { position, to_move, .. } = stage.state;
        let share = |point| to_move.sign() * evaluation.ownership[position.size().index(point)];
        let is_dead = |&point: &Point| {
            position.color_at(point).is_some_and(|color| color.sign() * share(point) < -0.5)
        };
        let cleared = position.without(position.occupied().points().filter(is_dead).collect());
        let group = self.fight.zone & cleared.stones(self.fight.owner);
        // Points that the enemy is sure to get are no shared liberties.
        (seki(&cleared) & group).any()
            && cleared.liberties(group).points().any(|point| share(point).abs() < 0.5)
    }
}

impl fmt::Display for Graph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} positions of size {}", self.nodes.len(), self.fight.frame.position.size())?;
        for branch in &self.nodes[ROOT].branches {
            if let Some(Value { life, utility, .. }) = self.value_of(branch) {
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
