//! Taking a board's strips through the layers, on one thread or several.
//!
//! Each thread claims the next strip of the current layer. So the result is the same however many
//! threads turn up, and none waits for one that has not.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use super::attention::{Context, KeysAndValues, Projected};
use super::layer::Layer;
use super::matrix::ROTATED;
use super::rounding::Rounded;
use crate::host::{Helper, Host, lock, unpoisoned};
use crate::network::kernel::{Aligned, Backend, LANES};
use crate::network::ops::tensor::{Grid, PACK, Tensor};

/// A strip takes some tens of microseconds. A thread that has waited this many spins for one lets
/// go of its core, which the other may need.
const MOST_SPINS: u32 = 5000;
const PAUSE: Duration = Duration::from_micros(50);

/// The threads for one forward pass.
#[derive(Clone, Copy)]
pub struct Team {
    pub host: Host,
    pub threads: usize,
}

impl Team {
    pub const ALONE: Self = Self { host: Host::BARE, threads: 1 };
}

/// Sixteen tokens.
#[derive(Default)]
struct Strip {
    /// By channel, and padded with zeros.
    stream: Vec<Aligned>,
    /// The outer stream while a bottleneck's runs, and otherwise spare.
    aside: Vec<Aligned>,
    queries: Vec<Aligned<u32>>,
    /// The column and the row of each token.
    places: [Aligned; 2],
}

#[derive(Default)]
struct Scratch {
    rounded: Rounded,
    floats: Vec<Aligned>,
}

/// The buffers for one board size.
#[derive(Default)]
pub struct Strips {
    strips: Vec<Mutex<Strip>>,
    shown: Vec<RwLock<KeysAndValues>>,
    /// One for each thread.
    scratch: Vec<Scratch>,
}

impl Strips {
    /// Returns false if it was interrupted, which leaves the board as it was.
    pub fn run(
        &mut self,
        layers: &[Layer],
        (grid, trunk, board): (&Grid, &mut Tensor, usize),
        (backend, team): (Backend, Team),
        interrupt: &mut dyn FnMut() -> bool,
    ) -> bool {
        let Self { strips, shown, scratch } = self;
        let count = grid.places.len().div_ceil(LANES);
        strips.resize_with(count, Mutex::default);
        shown.resize_with(count, RwLock::default);
        // With fewer than two strips each, threads would mostly wait.
        scratch.resize_with(team.threads.min(count / 2).max(1), Scratch::default);
        for (number, strip) in strips.iter().enumerate() {
            lock(strip).load(number * LANES, (grid, trunk, board));
        }
        let pass = &Pass {
            layers,
            strips,
            shown,
            tokens: grid.places.len(),
            backend,
            host: team.host,
            claimed: 0.into(),
            finished: 0.into(),
            is_stopped: false.into(),
        };
        let (own, others) = scratch.split_first_mut().expect("it has at least one");
        let mut helpers =
            others.iter_mut().map(|it| Box::new(|| pass.work(it, &mut || false)) as Helper);
        (team.host.run_with_helpers)(&mut || pass.work(own, interrupt), &mut helpers);
        if pass.is_stopped.load(Relaxed) {
            return false;
        }
        for (number, strip) in strips.iter().enumerate() {
            lock(strip).store(number * LANES, (grid, trunk, board));
        }
        true
    }
}

impl Strip {
    /// Lanes beyond the board repeat its last point.
    fn load(&mut self, first: usize, (grid, trunk, board): (&Grid, &Tensor, usize)) {
        let points: [usize; LANES] =
            std::array::from_fn(|i| (first + i).min(grid.places.len() - 1));
        let width = grid.size.width();
        self.places = [points.map(|it| (it % width) as f32), points.map(|it| (it / width) as f32)]
            .map(Aligned);
        self.stream.resize((trunk.packs * PACK).next_multiple_of(ROTATED), Aligned::default());
        self.stream[trunk.packs * PACK..].fill(Aligned::default());
        for (half, channels) in
            self.stream.as_chunks_mut::<LANES>().0[..2 * trunk.packs].iter_mut().enumerate()
        {
            let values = trunk.pack(board, half / 2);
            for (lane, point) in points.into_iter().enumerate() {
                for (channel, value) in
                    channels.iter_mut().zip(values[grid.places[point]][half % 2].0)
                {
                    channel.0[lane] = value;
                }
            }
        }
    }

    fn store(&self, first: usize, (grid, trunk, board): (&Grid, &mut Tensor, usize)) {
        for (half, channels) in
            self.stream.as_chunks::<LANES>().0[..2 * trunk.packs].iter().enumerate()
        {
            let values = trunk.pack_mut(board, half / 2);
            for (lane, &place) in (0..LANES).zip(&grid.places[first..]) {
                values[place][half % 2] = Aligned(std::array::from_fn(|i| channels[i].0[lane]));
            }
        }
    }
}

struct Pass<'a> {
    layers: &'a [Layer],
    strips: &'a [Mutex<Strip>],
    shown: &'a [RwLock<KeysAndValues>],
    tokens: usize,
    backend: Backend,
    host: Host,
    /// These count the strips of all layers so far.
    claimed: AtomicUsize,
    finished: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Pass<'_> {
    fn work(&self, scratch: &mut Scratch, interrupt: &mut dyn FnMut() -> bool) {
        let (count, mut last_layer) = (self.strips.len(), 0);
        loop {
            let next = self.claimed.fetch_add(1, Relaxed);
            let (layer, strip) = (next / count, next % count);
            if layer >= self.layers.len() {
                return;
            }
            if std::mem::replace(&mut last_layer, layer) != layer && interrupt() {
                self.is_stopped.store(true, Relaxed);
            }
            if !self.wait_for(layer * count) {
                return;
            }
            self.run_layer(&self.layers[layer], strip, scratch);
            self.finished.fetch_add(1, Release);
        }
    }

    /// Returns false if the pass is given up.
    fn wait_for(&self, finished: usize) -> bool {
        let mut spins = 0;
        while !self.is_stopped.load(Relaxed) {
            if self.finished.load(Acquire) >= finished {
                return true;
            }
            if spins < MOST_SPINS {
                spins += 1;
                std::hint::spin_loop();
            } else {
                (self.host.pause)(PAUSE);
            }
        }
        false
    }

    fn run_layer(&self, layer: &Layer, number: usize, Scratch { rounded, floats }: &mut Scratch) {
        let (Strip { stream, aside, queries, places }, backend) =
            (&mut *lock(&self.strips[number]), self.backend);
        match layer {
            Layer::Narrow(layer) => {
                layer.round(stream, rounded, floats, backend);
                let outputs = layer.linear.outputs();
                aside.resize(outputs.next_multiple_of(ROTATED), Aligned::default());
                aside[outputs..].fill(Aligned::default());
                layer.linear.multiply(rounded, 0, &mut aside[..outputs], backend);
                std::mem::swap(stream, aside);
            }
            Layer::Widen(layer) => {
                layer.round(stream, rounded, floats, backend);
                std::mem::swap(stream, aside);
                layer.linear.add_to(rounded, stream, backend);
            }
            Layer::Project(layer) => {
                let shown = &mut *unpoisoned(self.shown[number].write());
                layer.run(stream, Projected { queries, shown, places }, rounded, floats, backend);
            }
            Layer::Attend(layer) => {
                let guards: Vec<_> = self.shown.iter().map(|it| unpoisoned(it.read())).collect();
                let strips: Vec<&KeysAndValues> = guards.iter().map(|guard| &**guard).collect();
                let context = Context { queries, strips: &strips, tokens: self.tokens };
                layer.add_to(stream, &context, rounded, floats, backend);
            }
            Layer::FeedForward(layer) => layer.add_to(stream, rounded, floats, backend),
        }
    }
}
