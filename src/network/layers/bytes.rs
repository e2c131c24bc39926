//! Direct convolution in 8-bit integers, which version 1 of our own networks uses.

use crate::network::kernel::{GROUP, Line, Vector};

/// A group of channels at one point. None is above 127.
pub type Activations = [u8; GROUP];
pub type Sums = [i32; GROUP];

/// Gives `sum * scale + bias` for each output channel.
pub struct ByteConvolution {
    /// The side of its window: 1 or 3.
    pub width: usize,
    /// By the window's row, its column, four input channels, and the group of outputs.
    pub filters: Vec<Line<[i8; 4]>>,
    pub scale: Vec<[f32; GROUP]>,
    pub bias: Vec<[f32; GROUP]>,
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
pub fn convolve<V: Vector, const POINTS: usize, const GROUPS: usize>(
    layer: &ByteConvolution,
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
            window.tile::<V, POINTS, GROUPS>(&corners, group, sums);
        }
        match groups - in_whole_tiles {
            0 => {}
            1 => window.tile::<V, POINTS, 1>(&corners, in_whole_tiles, sums),
            _ => window.tile::<V, POINTS, 2>(&corners, in_whole_tiles, sums),
        }
    }
}

/// One row of a window is one run of the input, since a point's channels lie together.
struct Window<'a> {
    layer: &'a ByteConvolution,
    input: &'a [[u8; 4]],
    row_length: usize,
    row_stride: usize,
}

impl Window<'_> {
    // The test build does not inline `zip`, which would make it eight times as slow.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn tile<V: Vector, const POINTS: usize, const GROUPS: usize>(
        &self,
        corners: &[usize; POINTS],
        first_group: usize,
        sums: &mut [Sums],
    ) {
        let (groups, length) = (self.layer.scale.len(), self.row_length);
        let mut totals = [[V::zero(); GROUPS]; POINTS];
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
                        totals[point][group] = totals[point][group]
                            .add_byte_products(runs[point][step], V::load(&wanted[group]));
                    }
                }
                filters = &filters[groups..];
            }
        }
        for point in 0..POINTS {
            // With a bound that is not constant, `totals` would leave the registers.
            for group in 0..GROUPS {
                if let Some(sums) = sums.get_mut(point * groups + first_group + group) {
                    *sums = totals[point][group].to_line().0;
                }
            }
        }
    }
}
