//! Which moves a node gets, and with what priors.

use rand::Rng as _;
use rand::distr::Open01;

use super::edges::Edges;
use super::params::Params;
use super::prior::{PriorWeights, Scene};
use super::report::Restriction;
use crate::board::{Bitboard, Color, Move, Size, Symmetry};
use crate::network::Evaluation;
use crate::playout::{Rng, Start};
use crate::rules::{Game, Position};

/// How far a pass is below the best-looking stone, in the logarithm of its prior.
const PASS_HANDICAP: f32 = 6.0;

/// The cells of a node on this size.
pub fn cell_count<const N: usize>(size: Size) -> usize {
    (size.side() - 1) * Bitboard::<N>::STRIDE + size.side()
}

/// A pass has the spare cell after the first row.
#[inline(always)]
pub fn to_cell<const N: usize>(mv: Move) -> u16 {
    mv.point().map_or(Bitboard::<N>::STRIDE - 1, Bitboard::<N>::cell) as u16
}

#[inline(always)]
pub fn to_move<const N: usize>(cell: u16) -> Move {
    if cell == to_cell::<N>(Move::Pass) {
        Move::Pass
    } else {
        Bitboard::<N>::point(cell.into()).into()
    }
}

impl<const N: usize> Scene<N> {
    pub fn of(game: &Game, to_move: Color) -> Self {
        let mut recent = game.turns().iter().rev().map(|turn| turn.mv.point());
        let recent = [recent.next().flatten(), recent.next().flatten()];
        Self { position: game.position().convert(), to_move, recent }
    }

    /// The same scene in another geometry, which must be large enough.
    pub fn convert<const M: usize>(&self) -> Scene<M> {
        Scene { position: self.position.convert(), to_move: self.to_move, recent: self.recent }
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub fn advance(&mut self, mv: Move) {
        let next = self.position.after(self.to_move, mv, false);
        debug_assert!(next.is_ok(), "the tree holds an illegal move: {next:?}");
        self.position = next.unwrap_or(self.position);
        self.to_move = !self.to_move;
        self.recent = [mv.point(), self.recent[0]];
    }
}

/// Gives nodes their moves: an evaluator proposes them, and then they are opened. It keeps its
/// buffer between calls.
pub struct Expander<'a> {
    params: &'a Params,
    restrictions: &'a [Restriction],
    /// Cell, prior, and the logarithm of the prior.
    moves: Vec<(u16, f32, f32)>,
}

impl<'a> Expander<'a> {
    pub fn new(params: &'a Params, restrictions: &'a [Restriction]) -> Self {
        Self { params, restrictions, moves: Vec::new() }
    }

    /// Proposes the sensible moves of `scene` that are not `barred`.
    #[inline(always)]
    pub fn propose_by_patterns<const N: usize>(
        &mut self,
        weights: &PriorWeights,
        scene: &Scene<N>,
        barred: Bitboard<N>,
    ) {
        let Self { params, moves, .. } = self;
        moves.clear();
        let mut top = f32::MIN;
        scene.describe_moves(|point, features| {
            if !barred.contains(point) {
                let logit = weights.logit(&features) * params.prior_sharpness;
                top = top.max(logit);
                moves.push((to_cell::<N>(point.into()), 0.0, logit));
            }
        });
        let pass = to_cell::<N>(Move::Pass);
        moves.push((pass, 0.0, if moves.is_empty() { 0.0 } else { top - PASS_HANDICAP }));
    }

    /// The same moves with the network's policy. A pass that wins is as likely as any.
    pub fn propose_by_network<const N: usize>(
        &mut self,
        evaluation: &Evaluation,
        scene: &Scene<N>,
        barred: Bitboard<N>,
        pass_wins: bool,
    ) {
        let wanted = Start::new(&scene.position, scene.to_move).sensible_moves() - barred;
        let mut top = f32::MIN;
        self.moves.clear();
        for &(mv, logit) in &evaluation.moves {
            if mv.point().is_none_or(|point| wanted.contains(point)) {
                top = top.max(logit);
                let logit = if mv == Move::Pass && pass_wins { top } else { logit };
                self.moves.push((to_cell::<N>(mv), 0.0, logit * self.params.policy_sharpness));
            }
        }
    }

    /// Adds Gumbel noise to the stones' logits. At a scale of one, the top move is then a draw from
    /// the priors.
    pub fn jitter<const N: usize>(&mut self, scale: f32, rng: &mut Rng) {
        for (cell, _, logit) in &mut self.moves {
            if *cell != to_cell::<N>(Move::Pass) {
                *logit -= scale * (-rng.sample::<f32, _>(Open01).ln()).ln();
            }
        }
    }

    /// Opens the proposed moves of `color` that the restrictions allow, `depth` turns below the root.
    #[inline(always)]
    pub fn open<const N: usize>(&mut self, color: Color, depth: usize, edges: &mut Edges) {
        let Self { params, restrictions, moves } = self;
        for rule in restrictions.iter().filter(|rule| rule.color == color && depth < rule.depth) {
            moves.retain(|&(cell, ..)| rule.moves.contains(&to_move::<N>(cell)) == rule.allow);
        }
        if moves.is_empty() {
            moves.push((to_cell::<N>(Move::Pass), 0.0, 0.0));
        }

        let top = moves.iter().fold(f32::MIN, |top, &(.., logit)| top.max(logit));
        let mut total = 0.0;
        for (_, prior, logit) in moves.iter_mut() {
            *prior = (*logit - top).exp();
            total += *prior;
        }
        let normaliser = top + total.ln();
        for (_, prior, logit) in moves.iter_mut() {
            (*prior, *logit) = (*prior / total, *logit - normaliser);
        }
        edges.allow(moves, params);
    }
}

/// The captures that would bring back one of the `earlier` positions. Every cycle has one.
#[inline(always)]
pub fn repeating_captures<const N: usize>(
    scene: &Scene<N>,
    earlier: &[Position<N>],
) -> Bitboard<N> {
    let (own, enemy) =
        (scene.position.stones(scene.to_move), scene.position.stones(!scene.to_move));
    let mut barred = Bitboard::none();
    for seen in earlier {
        let added = seen.stones(scene.to_move) ^ own;
        if added.count() == 1 && (enemy - seen.stones(!scene.to_move)).any() {
            let next =
                added.first().map(|point| scene.position.after(scene.to_move, point.into(), false));
            if matches!(next, Some(Ok(next)) if next.same_stones(seen)) {
                barred |= added;
            }
        }
    }
    barred
}

/// The stones that the rules refuse, or that would bring back any position of the game.
pub fn forbidden_in_game(game: &Game, color: Color) -> Bitboard {
    let is_new = |mv| game.preview(color, mv).is_ok_and(|next| !game.has_seen(&next));
    game.position().empty().points().filter(|&point| !is_new(point.into())).collect()
}

/// All but one of each set of moves that a symmetry of the position makes equal. The one kept
/// is the first when the board is seen through `view`.
pub fn mirror_images(position: &Position, forbidden: Bitboard, view: Symmetry) -> Bitboard {
    let size = position.size();
    let keeps = |symmetry: &Symmetry| {
        let sets = [position.stones(Color::Black), position.stones(Color::White), forbidden];
        sets.iter().all(|set| set.points().all(|point| set.contains(symmetry.apply(point, size))))
    };
    let symmetries: Vec<Symmetry> = Symmetry::all().skip(1).filter(keeps).collect();
    let has_earlier_twin = |point: &crate::board::Point| {
        let seen = |point| view.apply(point, size);
        symmetries.iter().any(|symmetry| seen(symmetry.apply(*point, size)) < seen(*point))
    };
    position.empty().points().filter(has_earlier_twin).collect()
}
