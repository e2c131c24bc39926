//! The latest evaluations, shared by all threads.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use super::Network;
use super::{Evaluation, Query, Runner};
use crate::board::{Move, Size, Symmetry};

/// More would take longer to set up than a short search gains from them.
const MOST_SLOTS: usize = 1 << 16;
/// A slot, an evaluation's own fields, and what the allocator adds to its three parts.
const ENTRY_OVERHEAD: usize = 176;

type Slot = Mutex<Option<(u64, Arc<Evaluation>)>>;

/// An answer depends on the position alone, so what the cache holds changes only the speed.
pub struct Cache {
    pub network: Network,
    slots: Vec<Slot>,
}

impl Cache {
    /// A cache of at most `bytes`, for one board size.
    pub fn new(network: &Network, size: Size, bytes: usize) -> Self {
        let entry = ENTRY_OVERHEAD + size.area() * (size_of::<(Move, f32)>() + 4);
        let slots = (0..(bytes / entry).clamp(64, MOST_SLOTS)).map(|_| Slot::default()).collect();
        Self { network: network.clone(), slots }
    }

    /// `runner` must be this cache's network's.
    pub fn evaluate<const N: usize>(
        &self,
        runner: &mut Runner,
        query: &Query<N>,
    ) -> Arc<Evaluation> {
        let (position, to_move, recent) = (&query.position, query.to_move, query.recent());
        let mut hasher = DefaultHasher::new();
        let sets = [position.stones(to_move), position.stones(!to_move), position.ko(to_move)];
        (sets, recent).hash(&mut hasher);
        if self.network.knows_the_rules() {
            format!("{:?}", (query.history, query.terms, query.stone_balance)).hash(&mut hasher);
        }
        let key = hasher.finish();
        let slot = || {
            let slot = &self.slots[(key >> 3) as usize % self.slots.len()];
            slot.lock().unwrap_or_else(PoisonError::into_inner)
        };
        if let Some((_, known)) = slot().as_ref().filter(|(of, _)| *of == key) {
            return Arc::clone(known);
        }
        // Each view has its own errors, so a search that mixes them averages those out.
        let view = Symmetry::all().nth(key as usize % 8).expect("there are eight");
        let evaluation = Arc::new(runner.evaluate(query, view));
        *slot() = Some((key, Arc::clone(&evaluation)));
        evaluation
    }
}
