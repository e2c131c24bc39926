//! Playing positions out fast, eight at a time in vector lanes.

mod board;
mod informed;
mod lane_loop;
mod lanes;
mod light;
mod pattern;
mod random;
mod replies;
mod simd;
mod situation;
#[cfg(test)]
mod tests;
mod weights;

pub use informed::{Choices, Observer};
pub use lane_loop::{Client, MAX_LINE, Playout, Start};
pub use pattern::{AROUND, CATALOGUE, Rows};
pub use random::Rng;
pub use replies::Replies;
pub use simd::{Backend, Kernel, LANES, Vector};
pub use situation::SETS;
pub use weights::{GATE_BITS, Layout, PolicyWeights, Tables};

use crate::board::{LARGE, MEDIUM, SMALL};
use informed::Informed;
use lane_loop::LaneLoop;
use light::Light;

impl<const N: usize> Start<N> {
    /// Plays informed games for as long as `client` asks.
    #[inline(never)]
    pub(crate) fn play_informed<'a>(
        &self,
        backend: Backend,
        tables: &'a Tables,
        replies: Option<Replies>,
        client: &mut dyn Client<N>,
        observer: Option<&'a mut dyn Observer<N>>,
        rng: &mut Rng,
    ) {
        let mut policy = Informed::new(tables, self.whole.count(), observer);
        policy.replies = replies;
        backend.run(LaneLoop { start: self, policy, client, rng });
    }
}

/// Playouts for the front ends. Generic ones would be compiled again after each edit to those.
pub trait Playouts<const N: usize> {
    /// Plays uniformly random games for as long as `client` asks.
    fn play_light(&self, backend: Backend, client: &mut dyn Client<N>, rng: &mut Rng);

    /// Plays informed games, and tells `observer` of each choice.
    fn play_observed<'a>(
        &self,
        tables: &'a Tables,
        client: &mut dyn Client<N>,
        observer: &'a mut dyn Observer<N>,
        rng: &mut Rng,
    );
}

macro_rules! playouts_for {
    ($($n:ident)*) => {$(
        impl Playouts<$n> for Start<$n> {
            #[inline(never)]
            fn play_light(&self, backend: Backend, client: &mut dyn Client<$n>, rng: &mut Rng) {
                backend.run(LaneLoop { start: self, policy: Light, client, rng });
            }

            #[inline(never)]
            fn play_observed<'a>(
                &self,
                tables: &'a Tables,
                client: &mut dyn Client<$n>,
                observer: &'a mut dyn Observer<$n>,
                rng: &mut Rng,
            ) {
                self.play_informed(Backend::fastest(), tables, None, client, Some(observer), rng);
            }
        }
    )*};
}
playouts_for!(SMALL MEDIUM LARGE);

/// A client that wants `count` playouts, all beginning with `line`.
pub struct Repeat<'a, F> {
    pub count: u64,
    pub line: &'a [u16],
    pub receive: F,
}

impl<const N: usize, F: FnMut(&Playout<N>)> Client<N> for Repeat<'_, F> {
    fn begin(&mut self, _lane: usize) -> Option<&[u16]> {
        self.count = self.count.checked_sub(1)?;
        Some(self.line)
    }

    fn finish(&mut self, _lane: usize, playout: &Playout<N>) {
        (self.receive)(playout);
    }
}
