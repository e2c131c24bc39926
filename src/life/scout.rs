//! A network's first impression of a position: who gets each point, whoever moves first.

use super::ownership::Ownership;
use crate::board::{Bitboard, ByColor, Color, Size, Symmetry};
use crate::network::Network;
use crate::network::service::{GameState, Knowledge, Service, Worker};
use crate::rules::{Game, Position, Rules};
use crate::search::Tuning;

pub struct Scout<'a> {
    pub service: &'a Service,
    pub network: &'a Network,
    pub tuning: &'a Tuning,
}

/// The ownership by who moves first.
pub struct Impression(ByColor<Ownership>);

impl Impression {
    /// How surely `color` gets these points if `first` moves, on average, from -1 to 1.
    pub fn share(&self, color: Color, points: Bitboard, first: Color) -> f32 {
        self.0[first].of(color, points)
    }

    /// The same when `color` moves second, and when it moves first.
    pub fn range(&self, color: Color, points: Bitboard) -> [f32; 2] {
        [!color, color].map(|first| self.share(color, points, first))
    }
}

impl<'a> Scout<'a> {
    pub(super) fn worker(&self, size: Size) -> Worker<'a> {
        self.service.worker(self.network, size, self.tuning.network_backend)
    }

    /// With a komi that makes the game close, if the network needs one.
    pub(super) fn state(
        &self,
        position: &Position,
        first: Color,
        worker: &mut Worker,
    ) -> GameState {
        let mut game = Game::new(position.size(), 0.0, Rules::CHINESE);
        game.set_up(*position, first);
        let mut state = GameState::of(&game, first);
        for _ in (0..2).filter(|_| Knowledge::of(self.network).komi) {
            let margin = worker.evaluate(&state, Symmetry::IDENTITY).outcome.margin;
            let komi = (first.sign() * margin).floor() + 0.5;
            (state.terms.compensation, state.terms.komi_on_area) = (komi, komi);
        }
        state
    }

    /// The mean of this many views.
    pub(super) fn look(&self, position: &Position, views: usize) -> Impression {
        let (size, worker) = (position.size(), &mut self.worker(position.size()));
        let ownership = ByColor::from_fn(|first| {
            let (state, mut means) = (self.state(position, first, worker), vec![0.0; size.area()]);
            for view in size.symmetries().take(views) {
                for (mean, share) in means.iter_mut().zip(worker.evaluate(&state, view).ownership) {
                    *mean += first.sign() * share / views as f32;
                }
            }
            Ownership::from_fn(size, |point| means[size.index(point)])
        });
        Impression(ownership)
    }
}
