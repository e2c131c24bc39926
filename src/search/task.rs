//! What to search.

use super::facts::Fact;
use super::limits::Limits;
use super::params::Params;
use super::report::Restriction;
use super::tuning::Tuning;
use crate::board::Color;
use crate::network::Network;
use crate::network::service::GameState;
use crate::rules::{Counting, Game};

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub color: Color,
    pub limits: Limits,
    /// A limit on playouts shrinks to what a kept tree lacks of this many visits.
    pub most_visits: Option<u64>,
    /// Without one, playouts evaluate the leaves.
    pub network: Option<&'a Network>,
    /// The scale of the noise on the logarithms of the root's priors.
    pub noise: f32,
    /// Above 1, it flattens the root's priors, so that more moves are looked at.
    pub root_temperature: f32,
    /// Whether a network's search tries every plausible move at the root, for a person to see.
    pub is_broad: bool,
    /// Whether each candidate is to have its own ownership.
    pub with_ownership_by_move: bool,
    /// The report is to have this network's evaluation of the position itself. If it is the
    /// search's own, that is the first look, which costs nothing more.
    pub root_evaluation_by: Option<&'a Network>,
    /// How many doublings of search `color` is taken to have over the opponent, which is KataGo's
    /// `playoutDoublingAdvantage`. Only a network that knows of unequal players heeds it.
    pub doublings: f32,
    pub threads: usize,
    pub memory_mb: usize,
    pub restrictions: &'a [Restriction],
    /// They bound what a network says.
    pub facts: &'a [Fact],
    /// Whether to leave out running from a long ladder that does not work.
    pub avoids_lost_ladders: bool,
    pub seed: u64,
    /// Whether to build on the kept tree and keep the new one. If not, or under restrictions, the
    /// kept tree is left alone and has no effect on the result.
    pub keep_tree: bool,
    pub tuning: &'a Tuning,
}

impl<'a> Task<'a> {
    pub const USUAL_MEMORY_MB: usize = 512;

    /// A plain search by playouts for the player to move, on one thread, that keeps nothing.
    pub fn new(game: &'a Game, limits: Limits, tuning: &'a Tuning) -> Self {
        Self {
            game,
            color: game.to_move(),
            limits,
            most_visits: None,
            network: None,
            noise: 0.0,
            root_temperature: 1.0,
            is_broad: false,
            with_ownership_by_move: false,
            root_evaluation_by: None,
            doublings: 0.0,
            threads: 1,
            memory_mb: Self::USUAL_MEMORY_MB,
            restrictions: &[],
            facts: &[],
            avoids_lost_ladders: false,
            seed: 0,
            keep_tree: false,
            tuning,
        }
    }

    pub fn params(&self) -> &'a Params {
        let is_katagos = self.network.is_some_and(Network::is_katagos);
        if is_katagos { &self.tuning.katago_params } else { &self.tuning.params }
    }

    /// The position as a network is shown it.
    pub fn state<const N: usize>(&self) -> GameState<N> {
        let state = GameState::of(self.game, self.color).with_doublings(self.doublings);
        // Under territory counting no pass ends the game at once.
        let is_wary = self.tuning.conservative_pass && self.game.rules().counting == Counting::Area;
        let state = if is_wary { state.without_passes() } else { state };
        if self.tuning.ignores_history { state.without_history() } else { state }
    }

    pub(super) fn builds_on_kept_tree(&self) -> bool {
        self.keep_tree && self.restrictions.is_empty()
    }
}
