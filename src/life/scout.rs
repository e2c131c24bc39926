//! A network's first impression of a position: who gets each point, whoever moves first.

use super::ownership::Ownership;
use crate::board::{Bitboard, ByColor, Color, Size, Symmetry};
use crate::network::Network;
use crate::network::service::{GameState, Knowledge, Service, Worker};
use crate::rules::{Game, Position, Rules};
use crate::search::Tuning;

/// How surely a side must get a point, whoever moves, for it to be out of the fight.
pub const SETTLED: f32 = 0.6;

/// The way in to all that needs a network.
#[derive(Clone, Copy)]
pub struct Scout<'a> {
    pub service: &'a Service,
    pub network: &'a Network,
    pub tuning: &'a Tuning,
    /// The cap on what one reading keeps, in mebibytes.
    pub memory_mb: usize,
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

    /// The chains that `color` keeps even if it moves second.
    pub fn safe_stones(&self, position: &Position, color: Color) -> Bitboard {
        let chains = position.stones(color).components();
        let safe = chains.filter(|&chain| self.share(color, chain, !color) > SETTLED);
        safe.fold(Bitboard::none(), |all, chain| all | chain)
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

    /// With as many views as make the network's ownership steady.
    pub(super) fn look_closely(&self, position: &Position) -> Impression {
        self.look(position, if Knowledge::of(self.network).steady_ownership { 1 } else { 4 })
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
