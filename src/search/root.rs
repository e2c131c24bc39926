//! The position to search, and what its game and its task say about the moves from there.

use std::sync::{Arc, OnceLock};

use super::moves::{Proposal, add_noise, normalise};
use super::task::Task;
use crate::board::{Bitboard, Color, Move, Symmetry, to_move};
use crate::host::Stopwatch;
use crate::network::service::{Evaluation, Worker};
use crate::playout::Rng;
use crate::rules::Position;
use crate::tactics::{forbidden_moves, lost_ladder_moves, mirror_images};

/// A cycle longer than this many moves is seen only at the root.
const CYCLE_MEMORY: usize = 8;

pub struct Root<'a, const N: usize> {
    pub task: &'a Task<'a>,
    pub stopwatch: Stopwatch,
    /// How much more area than White Black needs for a draw.
    pub komi: f32,
    /// The few positions before it that a short cycle could bring back.
    pub earlier: Vec<Position<N>>,
    /// For the report, if the task asks for it.
    pub evaluation: OnceLock<Arc<Evaluation>>,
}

impl<'a, const N: usize> Root<'a, N> {
    pub fn new(task: &'a Task<'a>) -> Self {
        let earlier = task.game.situations().rev().skip(1).take(CYCLE_MEMORY);
        Self {
            task,
            stopwatch: task.tuning.host.stopwatch(),
            komi: task.game.komi_on_area(task.color),
            earlier: earlier.map(|(position, _)| position.convert()).collect(),
            evaluation: OnceLock::new(),
        }
    }

    pub fn evaluate_with(&self, mut worker: Worker) {
        let state = self.task.state::<N>();
        self.evaluation.get_or_init(|| Arc::new(worker.evaluate(&state, Symmetry::IDENTITY)));
    }

    #[inline(always)]
    pub fn mover_at(&self, depth: usize) -> Color {
        if depth.is_multiple_of(2) { self.task.color } else { !self.task.color }
    }

    /// Whether the restrictions let the player to move take `location`, this many turns down.
    #[inline(always)]
    pub fn permits(&self, location: u16, depth: usize) -> bool {
        let mut rules = self.task.restrictions.iter();
        rules.all(|rule| rule.permits(self.mover_at(depth), to_move::<N>(location), depth))
    }

    /// The stones that the root leaves out. Of moves that are mirror images, `view` picks one.
    pub fn barred(&self, view: Symmetry) -> Bitboard<N> {
        let Task { game, color, restrictions, avoids_lost_ladders, .. } = *self.task;
        let mut barred = forbidden_moves(game, color);
        if avoids_lost_ladders {
            barred |= lost_ladder_moves(game.position(), color);
        }
        if restrictions.is_empty() {
            barred |= mirror_images(game, color, view);
        }
        barred.convert()
    }

    /// Turns an evaluator's proposals for the root into its moves and their priors.
    pub fn settle(&self, moves: &mut Vec<Proposal>, rng: &mut Rng) {
        let Task { game, color, restrictions, noise, root_temperature, .. } = *self.task;
        moves.iter_mut().for_each(|it| it.logit /= root_temperature);
        add_noise::<N>(moves, noise, rng);
        moves.retain(|it| self.permits(it.location, 0));
        if moves.is_empty() {
            // A legal move that is asked for by name is searched, however senseless.
            let named = restrictions.iter().filter(|rule| rule.allow && rule.color == color);
            let is_legal = |mv: &Move| {
                game.preview(color, *mv).is_ok() && game.position().after(color, *mv, false).is_ok()
            };
            let named = named.flat_map(|rule| rule.moves.iter().copied()).filter(is_legal);
            moves.extend(named.map(|mv| Proposal::new::<N>(mv, 0.0)));
            moves.retain(|it| self.permits(it.location, 0));
            moves.sort_by_key(|it| it.location);
            moves.dedup_by_key(|it| it.location);
        }
        if moves.is_empty() {
            moves.push(Proposal::new::<N>(Move::Pass, 0.0));
        }
        normalise(moves);
    }
}
