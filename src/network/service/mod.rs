//! The only way to get an evaluation.
//!
//! A [`Worker`] gives a network's whole answer. A [`Predictor`] gives a search the compact one,
//! from a cache that all its threads share.

mod cache;
mod knowledge;
mod prediction;
mod predictor;
#[cfg(test)]
mod tests;
mod untold_rules;
mod worker;

use std::sync::{Arc, Mutex};

pub use super::evaluation::{Evaluation, Outcome};
pub use super::game_state::GameState;
pub use knowledge::Knowledge;
pub use prediction::{OWNED, Optimism, Prediction};
pub use predictor::{Opinion, Predictor, RootLook};
pub use worker::Worker;

use super::{Backend, Network};
use crate::board::Size;
use crate::host::lock;
use cache::Cache;
use worker::Executors;

/// Keeps what is costly to make again: the executors with their buffers, and the cache of the
/// network that searched last. Its clones share those.
#[derive(Clone, Default)]
pub struct Service {
    executors: Executors,
    cache: Arc<Mutex<Option<Arc<Cache>>>>,
}

impl Service {
    /// For one thread. Its executor comes back to the service when it is dropped.
    pub fn worker<'a>(&self, network: &'a Network, size: Size, backend: Backend) -> Worker<'a> {
        Worker::new(&self.executors, network, size, backend)
    }

    /// The positions that its workers have evaluated, and in how many batches.
    pub fn usage(&self) -> (u64, u64) {
        self.executors.usage()
    }

    /// For the first thread of a search, with a cache of at most about `cache_bytes`.
    pub fn predictor<'a>(
        &self,
        network: &'a Network,
        size: Size,
        backend: Backend,
        cache_bytes: usize,
        optimism: Optimism,
    ) -> Predictor<'a> {
        let optimism = if Knowledge::of(network).optimism { optimism } else { Optimism::default() };
        let mut kept = lock(&self.cache);
        kept.take_if(|cache| {
            !cache.is_made_for(network, size, cache_bytes) || cache.optimism != optimism
        });
        let cache =
            kept.get_or_insert_with(|| Arc::new(Cache::new(network, size, cache_bytes, optimism)));
        Predictor::new(self.worker(network, size, backend), Arc::clone(cache))
    }
}
