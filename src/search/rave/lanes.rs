//! Feeding the playouts' vector lanes. Each lane asks for its next leaf as soon as its game ends.

use std::time::Duration;

use super::{Rave, Scored};
use crate::playout::{Client, Kernel, LANES, Playout, Vector};
use crate::search::root::Root;
use crate::search::simulation::{Leaves, Path};
use crate::search::tally::{Estimate, Tally};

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

pub struct Lanes<'a, 'root, 'run, const N: usize> {
    rave: &'a mut Rave<'root, N>,
    leaves: &'a mut Leaves<'run, N, Rave<'root, N>>,
    waiting: Vec<Path>,
    playing: [Path; LANES],
    finished: Vec<(Path, Scored<N>)>,
    taken: usize,
    until_check: usize,
}

impl<'a, 'root, 'run, const N: usize> Lanes<'a, 'root, 'run, N> {
    pub fn new(
        rave: &'a mut Rave<'root, N>,
        leaves: &'a mut Leaves<'run, N, Rave<'root, N>>,
    ) -> Self {
        let (waiting, playing, finished) = Default::default();
        Self { rave, leaves, waiting, playing, finished, taken: 0, until_check: 1 }
    }

    #[inline(always)]
    pub fn hand_in(&mut self) {
        self.leaves.finish(self.rave, &mut self.finished);
    }
}

/// Hands in the finished simulations and takes the next leaves. As a kernel, the tree's loops get
/// the processor's vector instructions too.
impl<const N: usize> Kernel for &mut Lanes<'_, '_, '_, N> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.hand_in();
        let most = if self.rave.root.task.threads > 1 { SHARED_BATCH } else { 1 };
        self.leaves.take(self.rave, most.min(1 + self.taken / LEAVES_PER_BATCH), &mut self.waiting);
        self.taken += self.waiting.len();
    }
}

impl<const N: usize> Client<N> for Lanes<'_, '_, '_, N> {
    fn begin(&mut self, lane: usize) -> Option<&[u16]> {
        if self.waiting.is_empty() {
            self.rave.root.task.tuning.playout_backend.run(&mut *self);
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
