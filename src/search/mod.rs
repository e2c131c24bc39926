//! Tree search on any number of threads. Playouts or a network evaluate its leaves.
//!
//! Start with `simulation`, which has the way down the tree and back, and `evaluator`, which has
//! what `rave` and `puct` each bring to it.

mod evaluator;
pub mod life;
mod limits;
mod moves;
mod params;
mod pool;
mod puct;
mod rave;
mod report;
mod root;
mod run;
mod simulation;
mod summary;
mod supervisor;
mod tally;
#[cfg(test)]
mod tests;
mod tree;
mod utility;

pub use crate::board::to_location as to_cell;
pub use limits::Limits;
pub use params::Tuning;
pub use rave::{FEATURES, PriorWeights, RaveWeights, Situation};
pub use report::{Candidate, Report, Restriction, Watcher};

use crate::board::{Color, Size, with_geometry};
use crate::host::Host;
use crate::network::Network;
use crate::network::service::Service;
use crate::rules::Game;
use pool::Pool;
use puct::{Puct, PuctEdges};
use rave::{Rave, RaveEdges};
use root::Root;

/// Memory that the pattern tables and the threads' buffers take out of the cap.
const FIXED_BYTES: usize = 4 << 20;
const LEAST_BYTES: usize = 1 << 20;
/// The network's cache takes one part in this many of the rest.
const CACHE_SHARE: usize = 8;

/// What to search.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub color: Color,
    pub limits: Limits,
    /// Without one, playouts evaluate the leaves.
    pub network: Option<&'a Network>,
    /// The scale of the noise on the logarithms of the root's priors.
    pub noise: f32,
    /// Above 1, it flattens the root's priors, so that more moves are looked at.
    pub root_temperature: f32,
    /// Whether each candidate is to have its own ownership.
    pub with_ownership_by_move: bool,
    pub threads: usize,
    pub memory_mb: usize,
    pub restrictions: &'a [Restriction],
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
            network: None,
            noise: 0.0,
            root_temperature: 1.0,
            with_ownership_by_move: false,
            threads: 1,
            memory_mb: Self::USUAL_MEMORY_MB,
            restrictions: &[],
            avoids_lost_ladders: false,
            seed: 0,
            keep_tree: false,
            tuning,
        }
    }

    fn builds_on_kept_tree(&self) -> bool {
        self.keep_tree && self.restrictions.is_empty()
    }
}

/// Searches positions, and keeps what is still of use from one to the next.
#[derive(Default)]
pub struct Search {
    service: Service,
    memory: Option<Memory>,
}

struct Memory {
    /// The board size and the cap in mebibytes.
    made_for: (Size, usize),
    host: Host,
    rave: Pool<RaveEdges>,
    puct: Pool<PuctEdges>,
}

impl Search {
    pub fn run(&mut self, task: &Task, watcher: &mut dyn Watcher) -> Report {
        with_geometry!(task.game.size(), N => self.run_in::<N>(task, watcher))
    }

    pub fn service(&self) -> &Service {
        &self.service
    }

    /// Drops the kept tree.
    pub fn forget(&mut self) {
        if let Some(memory) = &mut self.memory {
            memory.rave.forget();
            memory.puct.forget();
        }
    }

    fn run_in<const N: usize>(&mut self, task: &Task, watcher: &mut dyn Watcher) -> Report {
        let (root, size) = (&Root::<N>::new(task), task.game.size());
        let made_for = (size, task.memory_mb);
        release(self.memory.take_if(|memory| memory.made_for != made_for));
        let Memory { rave, puct, .. } = self.memory.get_or_insert_with(|| Memory {
            made_for,
            host: task.tuning.host,
            rave: Pool::default(),
            puct: Pool::default(),
        });
        let bytes =
            task.memory_mb.saturating_mul(1 << 20).saturating_sub(FIXED_BYTES).max(LEAST_BYTES);
        let for_nodes = bytes - bytes / CACHE_SHARE;
        let Some(network) = task.network else {
            let room = puct.make_way(task, for_nodes);
            return rave.search(root, Rave::new(root), (room, for_nodes), watcher);
        };
        let predictor =
            self.service.predictor(network, size, task.tuning.network_backend, bytes / CACHE_SHARE);
        let room = rave.make_way(task, for_nodes);
        puct.search(root, Puct::new(root, predictor), (room, for_nodes), watcher)
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        release(self.memory.take());
    }
}

/// A large pool takes a while to free.
fn release(memory: Option<Memory>) {
    if let Some(memory) = memory {
        (memory.host.discard)(Box::new(memory));
    }
}
