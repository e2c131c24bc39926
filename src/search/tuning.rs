//! All that a search takes from outside, apart from its position and its limits.

use std::fmt;
use std::sync::Arc;

use super::learned::RaveWeights;
use super::params::Params;
use crate::host::Host;
use crate::{network, playout};

/// What a developer, a test or another platform may swap out.
#[derive(Clone)]
pub struct Tuning {
    pub params: Params,
    /// A search with one of KataGo's networks has these instead.
    pub katago_params: Params,
    /// Whether to take it that a pass at the root does not end the game, since people would play on.
    pub conservative_pass: bool,
    /// Whether a network is shown none of the moves that led to the root.
    pub ignores_history: bool,
    /// `None` is the built-in ones.
    pub rave_weights: Option<Arc<RaveWeights>>,
    pub playout_backend: playout::Backend,
    pub network_backend: network::Backend,
    pub host: Host,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            params: Params::default(),
            katago_params: Params::for_katago(),
            conservative_pass: false,
            ignores_history: false,
            rave_weights: None,
            playout_backend: playout::Backend::fastest(),
            network_backend: network::Backend::fastest(),
            host: Host::default(),
        }
    }
}

/// Backends are left out, since all give the same results.
impl PartialEq for Tuning {
    fn eq(&self, other: &Self) -> bool {
        let weights = |tuning: &Self| tuning.rave_weights.as_ref().map(Arc::as_ptr);
        let view = |tuning: &Self| {
            (
                [tuning.params, tuning.katago_params],
                tuning.conservative_pass,
                tuning.ignores_history,
            )
        };
        view(self) == view(other) && weights(self) == weights(other)
    }
}

impl fmt::Debug for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuning").field("params", &self.params).finish_non_exhaustive()
    }
}
