//! Choosing the evaluator for a task, and sharing the memory between the two.

use super::pool::Pool;
use super::puct::{Puct, PuctEdges};
use super::rave::{Rave, RaveEdges};
use super::report::{Report, Watcher};
use super::root::Root;
use super::task::Task;
use crate::board::{Size, with_geometry};
use crate::host::Host;
use crate::network::service::{Optimism, Service};

/// Memory that the pattern tables and the threads' buffers take out of the cap.
const FIXED_BYTES: usize = 4 << 20;
const LEAST_BYTES: usize = 1 << 20;
/// The network's cache takes one part in this many of the rest.
const CACHE_SHARE: usize = 8;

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
        if let Some(unfit) = self.memory.take_if(|memory| memory.made_for != made_for) {
            (task.tuning.host.discard)(Box::new(unfit));
        }
        let Memory { rave, puct, .. } = self.memory.get_or_insert_with(|| Memory {
            made_for,
            host: task.tuning.host,
            rave: Pool::default(),
            puct: Pool::default(),
        });
        let bytes =
            task.memory_mb.saturating_mul(1 << 20).saturating_sub(FIXED_BYTES).max(LEAST_BYTES);
        let for_nodes = bytes - bytes / CACHE_SHARE;
        if let Some(other) = task.root_evaluation_by.filter(|&it| task.network != Some(it)) {
            root.evaluate_with(self.service.worker(other, size, task.tuning.network_backend));
        }
        let Some(network) = task.network else {
            let room = puct.make_way(task, for_nodes);
            return rave.search(root, Rave::new(root), (room, for_nodes), watcher);
        };
        let predictor = self.service.predictor(
            network,
            size,
            task.tuning.network_backend,
            bytes / CACHE_SHARE,
            Optimism { root: task.params().root_optimism, below: task.params().optimism },
        );
        let room = rave.make_way(task, for_nodes);
        puct.search(root, Puct::new(root, predictor), (room, for_nodes), watcher)
    }
}

/// A large pool takes a while to free.
impl Drop for Search {
    fn drop(&mut self) {
        if let Some(memory) = self.memory.take() {
            (memory.host.discard)(Box::new((memory, std::mem::take(&mut self.service))));
        }
    }
}
