//! Asking a better, slower network about the few positions that a search dwells on.
//!
//! On 9×9 the small network wins at equal time, by its many visits. The large one knows more, and
//! near the root that is worth its cost.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::prediction::Prediction;
use crate::board::Size;
use crate::network::service::Cache;
use crate::network::{Backend, Network, Query, Runner};

/// About what one takes.
pub const SECOND_OPINION_TIME: Duration = Duration::from_millis(2);

/// Where a node stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum SecondOpinion {
    #[default]
    Unwanted,
    /// Once the node has enough visits.
    Wanted,
    Asked,
    /// The mover's utility.
    Given(f32),
}

/// One thread's way to ask. A search that never does is spared the network's unpacking.
pub struct Consultant<'a> {
    network: &'static LazyLock<Network>,
    cache: &'a Cache<Prediction>,
    backend: Backend,
    runner: Option<Runner<'static>>,
}

impl<'a> Consultant<'a> {
    pub fn of(cache: &'a Cache<Prediction>, size: Size, backend: Backend) -> Option<Self> {
        Some(Self { network: cache.network.consultant(size)?, cache, backend, runner: None })
    }

    pub fn predict<const N: usize>(&mut self, query: &Query<N>) -> Arc<Prediction> {
        let (key, size) = (self.cache.key(query), query.position.size());
        self.cache.get(key.of_second_opinion()).unwrap_or_else(|| {
            let start = || Runner::new(self.network, size, self.backend);
            let evaluation = self.runner.get_or_insert_with(start).evaluate(query, key.view());
            self.cache.insert(key.of_second_opinion(), Prediction::new(&evaluation, query))
        })
    }
}
