//! Feeding the playouts' vector lanes. Each lane asks for its next leaf as soon as its game ends.

use std::time::Duration;

use crate::playout::{Backend, Client, Kernel, LANES, Playout, Vector};
use crate::search::root::Root;
use crate::search::simulation::{Leaves, Path, Simulator};
use crate::search::tally::{Estimate, Tally};
use crate::search::task::Task;
use crate::search::totals::{Finding, OwnershipSums};
use crate::search::utility::Utility;

/// With several threads, each takes up to this many leaves at once, so that the nodes near the
/// root move between their caches less often.
const SHARED_BATCH: usize = 16;
/// Leaves that still lack their results mislead a small tree, so a batch grows by one for each this
/// many.
const LEAVES_PER_BATCH: usize = 512;
/// Simulations between two looks at the limits, on 9×9.
const CHECK_EVERY: usize = 64;
/// Plain playouts that show whether a position with no tree yet is decided.
const PROBE_PLAYOUTS: u64 = 128;

/// A playout with what it is worth.
pub struct Scored<const N: usize> {
    /// Its first plays take in the tree's moves on the way up.
    pub game: Playout<N>,
    pub estimate: Estimate,
    pub black_utility: f32,
}

impl<const N: usize> Scored<N> {
    #[inline(always)]
    fn new(game: &Playout<N>, utility: &Utility) -> Self {
        let estimate = Estimate::exactly(game.margin(), utility.komi);
        Self { game: *game, estimate, black_utility: utility.of(&estimate) }
    }
}

impl<const N: usize> Finding<N> for Scored<N> {
    #[inline(always)]
    fn add_to(&self, ownership: &mut OwnershipSums<N>) {
        ownership.add_areas(&self.game.area);
    }
}

pub struct Lanes<'a, 'run, const N: usize, S: Simulator<N>> {
    backend: Backend,
    largest_batch: usize,
    rave: &'a mut S,
    leaves: &'a mut Leaves<'run, N, S>,
    waiting: Vec<Path>,
    playing: [Path; LANES],
    finished: Vec<(Path, Scored<N>)>,
    taken: usize,
    until_check: usize,
}

impl<'a, 'run, const N: usize, S: Simulator<N, Finding = Scored<N>>> Lanes<'a, 'run, N, S> {
    pub fn new(task: &Task, rave: &'a mut S, leaves: &'a mut Leaves<'run, N, S>) -> Self {
        let (waiting, playing, finished) = Default::default();
        let backend = task.tuning.playout_backend;
        let largest_batch = if task.threads > 1 { SHARED_BATCH } else { 1 };
        Self {
            backend,
            largest_batch,
            rave,
            leaves,
            waiting,
            playing,
            finished,
            taken: 0,
            until_check: 1,
        }
    }

    #[inline(always)]
    pub fn hand_in(&mut self) {
        self.leaves.finish(self.rave, &mut self.finished);
    }
}

/// Hands in the finished simulations and takes the next leaves. As a kernel, the tree's loops get
/// the processor's vector instructions too.
impl<const N: usize, S: Simulator<N, Finding = Scored<N>>> Kernel for &mut Lanes<'_, '_, N, S> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.hand_in();
        let most = self.largest_batch.min(1 + self.taken / LEAVES_PER_BATCH);
        self.leaves.take(self.rave, most, &mut self.waiting);
        self.taken += self.waiting.len();
    }
}

impl<const N: usize, S: Simulator<N, Finding = Scored<N>>> Client<N> for Lanes<'_, '_, N, S> {
    fn begin(&mut self, lane: usize) -> Option<&[u16]> {
        if self.waiting.is_empty() {
            self.backend.run(&mut *self);
        }
        self.playing[lane] = self.waiting.pop()?;
        self.until_check -= 1;
        if self.until_check == 0 {
            self.until_check = CHECK_EVERY * 2 / N;
            self.leaves.check_in();
        }
        Some(&self.playing[lane].line)
    }

    fn finish(&mut self, lane: usize, game: &Playout<N>) {
        let path = std::mem::take(&mut self.playing[lane]);
        self.finished.push((path, Scored::new(game, self.leaves.utility())));
    }
}

/// Plays the root out a few times, for as long as that is a small part of the search.
pub struct Probe<'a, const N: usize> {
    root: &'a Root<'a, N>,
    left: u64,
    tally: &'a mut Tally,
}

impl<'a, const N: usize> Probe<'a, N> {
    pub fn if_needed(root: &'a Root<'a, N>, tally: &'a mut Tally) -> Option<Self> {
        (tally.count < PROBE_PLAYOUTS
            && root.task.limits.has_room_for(PROBE_PLAYOUTS, Duration::ZERO))
        .then_some(Self { root, left: PROBE_PLAYOUTS, tally })
    }
}

impl<const N: usize> Client<N> for Probe<'_, N> {
    fn begin(&mut self, _lane: usize) -> Option<&[u16]> {
        self.left = self.left.checked_sub(1)?;
        self.root.task.limits.has_room_for(0, self.root.stopwatch.elapsed()).then_some(&[])
    }

    fn finish(&mut self, _lane: usize, game: &Playout<N>) {
        self.tally.add(&Estimate::exactly(game.margin(), self.root.komi));
    }
}
