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
        self.params == other.params && weights(self) == weights(other)
    }
}

impl fmt::Debug for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuning").field("params", &self.params).finish_non_exhaustive()
    }
}
