//! What both of KataGo's protocols make of a report: its point of view, and the mirror images of
//! its moves.

use crate::gtp::parameters::Choices;
use kosumi::board::{Color, Move, Size, Symmetry};
use kosumi::engine::{Candidate, Report};
use kosumi::rules::Game;
use kosumi::tactics::symmetries;

pub struct Presentation {
    size: Size,
    /// The ways to mirror the position that leave it as it is.
    mirrors: Vec<Symmetry>,
    /// Turns a figure from the mover's side to the side that is asked for.
    sign: f32,
    variation_length: usize,
}

/// Its figures are still from the mover's side.
pub struct Listed {
    pub candidate: Candidate,
    /// The move that was searched in its place.
    pub image_of: Option<Move>,
}

impl Presentation {
    pub fn new(game: &Game, mover: Color, choices: &Choices, with_images: bool) -> Self {
        Self {
            size: game.size(),
            mirrors: if with_images { symmetries(game, mover).split_off(1) } else { Vec::new() },
            sign: if choices.perspective == Some(!mover) { -1.0 } else { 1.0 },
            variation_length: choices
                .variation_length
                .map_or(usize::MAX, |it| it.saturating_add(1)),
        }
    }

    pub fn chance(&self, for_mover: f32) -> f32 {
        if self.sign > 0.0 { for_mover } else { 1.0 - for_mover }
    }

    /// A lead, or a point's owner.
    pub fn signed(&self, for_mover: f32) -> f32 {
        self.sign * for_mover
    }

    /// KataGo's runs from -1 to 1.
    pub fn utility(&self, for_mover: f32) -> f32 {
        self.sign * (2.0 * for_mover - 1.0)
    }

    pub fn root_utility(&self, report: &Report) -> f32 {
        let weight = |it: &Candidate| it.visits.max(1) as f32;
        let sum: f32 = report.candidates.iter().map(|it| weight(it) * it.utility).sum();
        self.utility(sum / report.candidates.iter().map(weight).sum::<f32>())
    }

    /// The search tries one of the moves that are mirror images. The others follow it here.
    pub fn list(&self, candidates: &[&Candidate]) -> Vec<Listed> {
        let mut moves: Vec<Move> = candidates.iter().map(|it| it.mv).collect();
        let mut list = Vec::new();
        for candidate in candidates {
            list.push(self.seen_through(Symmetry::IDENTITY, candidate));
            for &view in &self.mirrors {
                let image = view.apply_to_move(candidate.mv, self.size);
                if !moves.contains(&image) {
                    moves.push(image);
                    list.push(self.seen_through(view, candidate));
                }
            }
        }
        list
    }

    fn seen_through(&self, view: Symmetry, candidate: &Candidate) -> Listed {
        let size = self.size;
        let turned = |values: &[f32]| {
            let mut turned = values.to_vec();
            for (point, &value) in size.points().zip(values) {
                turned[size.index(view.apply(point, size))] = value;
            }
            turned
        };
        let line = candidate.variation.iter().take(self.variation_length);
        Listed {
            image_of: (view != Symmetry::IDENTITY).then_some(candidate.mv),
            candidate: Candidate {
                mv: view.apply_to_move(candidate.mv, size),
                variation: line
                    .map(|&(mv, visits)| (view.apply_to_move(mv, size), visits))
                    .collect(),
                ownership: turned(&candidate.ownership),
                ownership_deviation: turned(&candidate.ownership_deviation),
                ..*candidate
            },
        }
    }
}
