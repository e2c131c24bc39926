//! One search from start to stop: what its threads share, and how they are supervised.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicUsize};
use std::time::Instant;

use rand::SeedableRng;

use super::ending::Ending;
use super::knowledge::Knowledge;
use super::limits::{Limits, Standing};
use super::network_worker::NetworkWorker;
use super::params::Params;
use super::playout_worker::PlayoutWorker;
use super::prior::Scene;
use super::report::{Report, Restriction, Watcher};
use super::summary::Summary;
use super::tally::Aim;
use super::tree::{NodeId, Tree, lock};
use crate::network::{Cache, Query};
use crate::playout::Rng;
use crate::rules::Position;

/// The limits are weighed at every this many looks at the time.
const STANDING_EVERY: u32 = 4;

/// A counter with a cache line to itself.
#[repr(align(128))]
pub struct Apart<T>(pub T);

/// What judges a leaf.
#[derive(Clone, Copy)]
pub enum Judge<'a> {
    Playouts(&'a Knowledge),
    Network(&'a Cache),
}

pub struct Run<'a, const N: usize> {
    pub tree: &'a Tree,
    pub judge: Judge<'a>,
    pub params: &'a Params,
    pub restrictions: &'a [Restriction],
    pub root: NodeId,
    pub cells: usize,
    pub scene: Scene<N>,
    pub query: Query<N>,
    pub ending: Ending,
    /// The few positions before the root that a short cycle could bring back.
    pub latest_positions: Vec<Position<N>>,
    pub aim: Aim,
    pub threads: usize,
    pub summary: Mutex<Summary<N>>,
    /// The simulations that may still be begun.
    pub playouts_left: Apart<AtomicI64>,
    /// The nodes that this tree may have, and those that it has.
    pub most_nodes: usize,
    pub nodes: Apart<AtomicUsize>,
}

impl<const N: usize> Run<'_, N> {
    /// Takes up to `wanted` of the simulations that are left.
    #[inline(always)]
    pub fn claim(&self, wanted: usize) -> usize {
        self.playouts_left.0.fetch_sub(wanted as i64, Relaxed).clamp(0, wanted as i64) as usize
    }

    pub fn stop(&self) {
        self.playouts_left.0.store(0, Relaxed);
    }

    /// Reserves a node for a move with this many visits, if it deserves one. The fuller the tree,
    /// the more visits that takes, so that the last nodes go where they matter most.
    #[inline(always)]
    pub fn may_grow(&self, visits: u32) -> bool {
        let needed = match self.judge {
            Judge::Playouts(_) => self.params.expand_after,
            Judge::Network(_) => 2.0,
        };
        let deserves = |nodes: usize| {
            let free = 1.0 - nodes as f32 / self.most_nodes as f32;
            let scarcity = (2.0 * free).min(1.0);
            free > 0.0 && visits as f32 * scarcity.powi(3) >= needed
        };
        visits as f32 >= needed
            && (self
                .nodes
                .0
                .fetch_update(Relaxed, Relaxed, |nodes| deserves(nodes).then_some(nodes + 1)))
            .is_ok()
    }

    /// Searches on this thread and `threads - 1` others.
    pub fn go(
        &self,
        limits: &Limits,
        began: Instant,
        rng: &mut Rng,
        watcher: &mut dyn Watcher,
    ) -> Report {
        let is_late = || limits.most_time.is_some_and(|most| began.elapsed() >= most);
        let stop_if =
            |over: bool| if over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        std::thread::scope(|scope| {
            for _ in 1..self.threads {
                let mut rng = Rng::from_rng(rng);
                let work = move || self.work(&mut rng, &mut || stop_if(is_late()));
                if is_late() || std::thread::Builder::new().spawn_scoped(scope, work).is_err() {
                    break;
                }
            }
            let (mut looks, mut reported) = (0, began);
            self.work(rng, &mut || {
                if watcher.interval().is_some_and(|interval| reported.elapsed() >= interval)
                    && lock(&self.summary).playouts > 0
                {
                    watcher.report(&self.report(began.elapsed()));
                    reported = Instant::now();
                }
                looks = (looks + 1) % STANDING_EVERY;
                let is_settled = || {
                    (limits.thrifty || limits.usual_time.is_some())
                        && looks == 0
                        && limits.is_settled(&self.standing(began))
                };
                stop_if(is_late() || watcher.should_stop() || is_settled())
            });
        });
        self.report(began.elapsed())
    }

    fn work(&self, rng: &mut Rng, supervise: &mut dyn FnMut() -> ControlFlow<()>) {
        match self.judge {
            Judge::Playouts(knowledge) => PlayoutWorker::work(self, knowledge, rng, supervise),
            Judge::Network(cache) => NetworkWorker::work(self, cache, supervise),
        }
    }

    fn standing(&self, began: Instant) -> Standing {
        let ranking = self.ranking();
        let (best, second) = (ranking[0], ranking.get(1));
        let summary = lock(&self.summary);
        Standing {
            playouts: summary.playouts,
            elapsed: began.elapsed(),
            best_visits: best.visits,
            second_visits: second.map(|second| second.visits),
            second_looks_better: second
                .is_some_and(|second| second.visits > best.visits / 8 && second.value > best.value),
            win_rate: summary.by_move[usize::from(best.cell)].win_rate(self.scene.to_move),
        }
    }
}
