//! Integer convolution, on whatever vector instructions the processor has.
//!
//! The sums are exact, so every backend gives the same answers.

mod portable;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use std::sync::LazyLock;

use super::weights::{Convolution, Filters, GROUP};
use crate::vector_code;

/// A group of channels at one point.
pub type Activations = [u8; GROUP];
pub type Sums = [i32; GROUP];

/// A running sum for each of a group of output channels.
pub trait Accumulator: Copy {
    fn zero() -> Self;
    /// Adds the products with four activations, none of which is above 127.
    fn add_products(self, activations: [u8; 4], filters: &Filters) -> Self;
    fn sums(self) -> Sums;
}

/// Work to be compiled once for each backend, whose registers hold the sums of `POINTS` points
/// and `GROUPS` groups. `run` and all in its inner loops must be `#[inline(always)]`.
pub trait Kernel {
    fn run<A: Accumulator, const POINTS: usize, const GROUPS: usize>(self);
}

#[derive(Clone, Copy, Debug)]
pub enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Detected),
}

impl Backend {
    /// Slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let faster = x86::detect().map(Self::X86);
        #[cfg(not(target_arch = "x86_64"))]
        let faster = [];
        std::iter::once(Self::Portable).chain(faster).collect()
    }

    /// The fastest, or the available one that `KOSUMI_SIMD` names.
    pub fn best() -> Self {
        static BEST: LazyLock<Backend> = LazyLock::new(|| {
            let chosen = vector_code::choose("the network", &Backend::available(), Backend::name);
            chosen.unwrap_or(Backend::Portable)
        });
        *BEST
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::X86(detected) => detected.name(),
        }
    }

    pub fn run(self, kernel: impl Kernel) {
        match self {
            Self::Portable => kernel.run::<portable::Quarters, 3, 1>(),
            #[cfg(target_arch = "x86_64")]
            Self::X86(detected) => detected.run(kernel),
        }
    }
}

/// Where a board's points lie in a layer of activations, which has a border of zeros.
pub struct Grid {
    /// The places in one row, the border included.
    pub stride: usize,
    /// The place of each point, in reading order.
    pub places: Vec<usize>,
}

impl Grid {
    pub fn new(side: usize) -> Self {
        let stride = side + 2;
        let places = (0..side * side).map(|i| (i / side + 1) * stride + i % side + 1).collect();
        Self { stride, places }
    }

    pub fn layer(&self, groups: usize) -> Vec<Activations> {
        vec![[0; GROUP]; self.stride * self.stride * groups]
    }
}

/// Fills `sums`, by point and then group.
#[inline(always)]
pub fn convolve<A: Accumulator, const POINTS: usize, const GROUPS: usize>(
    layer: &Convolution,
    grid: &Grid,
    input: &[Activations],
    sums: &mut [Sums],
) {
    const { assert!(GROUPS <= 3, "at most two groups may be left over") };
    let groups = layer.scale.len();
    let input = input.as_flattened().as_chunks().0;
    let per_place = input.len() / (grid.stride * grid.stride);
    let window = Window {
        layer,
        input,
        row_length: layer.width * per_place,
        row_stride: grid.stride * per_place,
    };
    let to_corner = layer.width / 2 * (grid.stride + 1);
    for (places, sums) in grid.places.chunks(POINTS).zip(sums.chunks_mut(POINTS * groups)) {
        // A short last tile repeats its last point.
        let mut corners = [0; POINTS];
        for (i, corner) in corners.iter_mut().enumerate() {
            *corner = (places[i.min(places.len() - 1)] - to_corner) * per_place;
        }
        let in_whole_tiles = groups - groups % GROUPS;
        for group in (0..in_whole_tiles).step_by(GROUPS) {
            window.tile::<A, POINTS, GROUPS>(&corners, group, sums);
        }
        match groups - in_whole_tiles {
            0 => {}
            1 => window.tile::<A, POINTS, 1>(&corners, in_whole_tiles, sums),
            _ => window.tile::<A, POINTS, 2>(&corners, in_whole_tiles, sums),
        }
    }
}

/// One row of a window is one run of the input, since a point's channels lie together.
struct Window<'a> {
    layer: &'a Convolution,
    input: &'a [[u8; 4]],
    row_length: usize,
    row_stride: usize,
}

impl Window<'_> {
    // The test build does not inline `zip`, which would make it eight times as slow.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn tile<A: Accumulator, const POINTS: usize, const GROUPS: usize>(
        &self,
        corners: &[usize; POINTS],
        first_group: usize,
        sums: &mut [Sums],
    ) {
        let (groups, length) = (self.layer.scale.len(), self.row_length);
        let mut totals = [[A::zero(); GROUPS]; POINTS];
        let mut filters = &self.layer.filters[..];
        for row in 0..self.layer.width {
            let mut runs = [&self.input[..length]; POINTS];
            for point in 0..POINTS {
                runs[point] = &self.input[corners[point] + row * self.row_stride..][..length];
            }
            for step in 0..length {
                // Cutting at `groups` first leaves one bounds check for the whole step.
                let wanted = &filters[..groups][first_group..][..GROUPS];
                for point in 0..POINTS {
                    for group in 0..GROUPS {
                        totals[point][group] =
                            totals[point][group].add_products(runs[point][step], &wanted[group]);
                    }
                }
                filters = &filters[groups..];
            }
        }
        for point in 0..POINTS {
            // With a bound that is not constant, `totals` would leave the registers.
            for group in 0..GROUPS {
                if let Some(sums) = sums.get_mut(point * groups + first_group + group) {
                    *sums = totals[point][group].sums();
                }
            }
        }
    }
}
