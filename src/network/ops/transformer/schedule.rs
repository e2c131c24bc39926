//! Taking a board's bands through the layers, on one thread or several.
//!
//! Each thread claims the next band of the current layer. So the result is the same however many
//! threads turn up, and none waits for one that has not.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use super::attention::Context;
use super::band::Band;
use super::layer::Layer;
use super::linear::Scratch;
use super::matrix::ROTATED;
use super::projection::{KeysAndValues, Projected};
use crate::host::{Helper, Host, lock, unpoisoned};
use crate::network::kernel::{Aligned, Backend, LANES};
use crate::network::ops::tensor::{Grid, PACK, Tensor};

/// A band takes some tens of microseconds. A thread that has waited this many spins for one lets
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

/// What a band's tokens carry from layer to layer.
#[derive(Default)]
struct Tokens {
    /// Padded with zeros.
    stream: Band,
    /// The outer stream while a bottleneck's runs, and otherwise spare.
    aside: Band,
    queries: Band<u32>,
    /// Each one's column and row.
    places: Band,
}

/// The buffers for one board size.
#[derive(Default)]
pub struct Strips {
    bands: Vec<Mutex<Tokens>>,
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
        let Self { bands, shown, scratch } = self;
        let strips = grid.places.len().div_ceil(LANES);
        // With fewer than two strips each, threads would mostly wait.
        let threads = team.threads.min(strips / 2).max(1);
        let count = strips.div_ceil(backend.strips_at_once()).next_multiple_of(threads).min(strips);
        let strips_of = |band: usize| band * strips / count..(band + 1) * strips / count;
        bands.resize_with(count, Mutex::default);
        shown.resize_with(count, RwLock::default);
        scratch.resize_with(threads, Scratch::default);
        for (number, band) in bands.iter().enumerate() {
            lock(band).load(strips_of(number), (grid, trunk, board));
        }
        let pass = &Pass {
            layers,
            bands,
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
        for (number, band) in bands.iter().enumerate() {
            lock(band).store(strips_of(number), (grid, trunk, board));
        }
        true
    }
}

impl Tokens {
    /// Lanes beyond the board repeat its last point.
    fn load(&mut self, strips: Range<usize>, (grid, trunk, board): (&Grid, &Tensor, usize)) {
        let (width, used) = (grid.size.width(), trunk.packs * PACK);
        self.places.reshape(strips.len(), 2);
        self.stream.reshape_padded(strips.len(), used, used.next_multiple_of(ROTATED));
        for (strip, number) in strips.enumerate() {
            let points: [usize; LANES] =
                std::array::from_fn(|i| (number * LANES + i).min(grid.places.len() - 1));
            let places =
                [points.map(|it| (it % width) as f32), points.map(|it| (it / width) as f32)];
            self.places.strip_mut(strip).copy_from_slice(&places.map(Aligned));
            let halves = self.stream.strip_mut(strip)[..used].as_chunks_mut::<LANES>().0;
            for (half, channels) in halves.iter_mut().enumerate() {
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
    }

    fn store(&self, strips: Range<usize>, (grid, trunk, board): (&Grid, &mut Tensor, usize)) {
        for (strip, number) in strips.enumerate() {
            let halves = &self.stream.strip(strip).as_chunks::<LANES>().0[..2 * trunk.packs];
            for (half, channels) in halves.iter().enumerate() {
                let values = trunk.pack_mut(board, half / 2);
                for (lane, &place) in (0..LANES).zip(&grid.places[number * LANES..]) {
                    values[place][half % 2] = Aligned(std::array::from_fn(|i| channels[i].0[lane]));
                }
            }
        }
    }
}

struct Pass<'a> {
    layers: &'a [Layer],
    bands: &'a [Mutex<Tokens>],
    shown: &'a [RwLock<KeysAndValues>],
    tokens: usize,
    backend: Backend,
    host: Host,
    /// These count the bands of all layers so far.
    claimed: AtomicUsize,
    finished: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Pass<'_> {
    fn work(&self, scratch: &mut Scratch, interrupt: &mut dyn FnMut() -> bool) {
        let (count, mut last_layer) = (self.bands.len(), 0);
        loop {
            let next = self.claimed.fetch_add(1, Relaxed);
            let (layer, band) = (next / count, next % count);
            if layer >= self.layers.len() {
                return;
            }
            if std::mem::replace(&mut last_layer, layer) != layer && interrupt() {
                self.is_stopped.store(true, Relaxed);
            }
            if !self.wait_for(layer * count) {
                return;
            }
            self.run_layer(&self.layers[layer], band, scratch);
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

    fn run_layer(&self, layer: &Layer, number: usize, scratch: &mut Scratch) {
        let (Tokens { stream, aside, queries, places }, backend) =
            (&mut *lock(&self.bands[number]), self.backend);
        match layer {
            Layer::Narrow(layer) => {
                layer.round(stream, scratch, backend);
                let outputs = layer.linear.outputs();
                aside.reshape_padded(stream.strips, outputs, outputs.next_multiple_of(ROTATED));
                layer.linear.multiply(&scratch.rounded, 0..outputs, aside, backend);
                std::mem::swap(stream, aside);
            }
            Layer::Widen(layer) => {
                layer.round(stream, scratch, backend);
                std::mem::swap(stream, aside);
                layer.linear.add_to(&scratch.rounded, stream, backend);
            }
            Layer::Project(layer) => {
                let shown = &mut *unpoisoned(self.shown[number].write());
                layer.run(stream, Projected { queries, shown, places }, scratch, backend);
            }
            Layer::Attend(layer) => {
                let guards: Vec<_> = self.shown.iter().map(|it| unpoisoned(it.read())).collect();
                let bands: Vec<&KeysAndValues> = guards.iter().map(|guard| &**guard).collect();
                let context = Context { queries, bands: &bands, tokens: self.tokens };
                layer.add_to(stream, &context, scratch, backend);
            }
            Layer::FeedForward(layer) => layer.add_to(stream, scratch, backend),
        }
    }
}
