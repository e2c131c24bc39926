//! The product of two matrices of integers, where a convolution spends most of its time.
//!
//! A row of inputs is a point, or one of Winograd's terms of a tile.

use std::hint::black_box;
use std::marker::PhantomData;

use super::weights::{Convolution, Panel};
use crate::network::kernel::{Aligned, BYTE_WORDS, Kernel, LANES, Vector, unrolled};
use crate::network::ops::tensor::{Pack, grow};

/// A product may read this many rows past its last.
const MOST_ROWS: usize = 10;

/// How inputs are stored, multiplied and summed.
pub trait Arithmetic {
    /// One pack of a row's inputs, in which each channel of the first half is beside the one in the
    /// same lane of the second.
    type Inputs: Copy + Default;
    /// The words of those.
    const WORDS: usize;

    fn word(inputs: &Self::Inputs, index: usize) -> u32;
    /// The sum before any product, from a [`Panel`]'s `start`.
    fn start<V: Vector>(start: V) -> V;
    fn add<V: Vector>(sum: V, word: u32, weights: V) -> V;

    #[inline(always)]
    fn finish<V: Vector>(sum: V) -> V {
        sum
    }
}

pub struct Shorts;

impl Arithmetic for Shorts {
    type Inputs = Aligned<u32>;
    const WORDS: usize = LANES;

    #[inline(always)]
    fn word(inputs: &Self::Inputs, index: usize) -> u32 {
        inputs.0[index]
    }

    #[inline(always)]
    fn start<V: Vector>(_: V) -> V {
        V::zero()
    }

    #[inline(always)]
    fn add<V: Vector>(sum: V, word: u32, weights: V) -> V {
        sum.add_pair_products(word, weights)
    }
}

/// With `SHORT_SUMS`, both factors must be so small that each half of a sum fits in 16 bits.
pub struct Bytes<const SHORT_SUMS: bool>;

impl<const SHORT_SUMS: bool> Arithmetic for Bytes<SHORT_SUMS> {
    type Inputs = [u32; BYTE_WORDS];
    const WORDS: usize = BYTE_WORDS;

    #[inline(always)]
    fn word(inputs: &Self::Inputs, index: usize) -> u32 {
        inputs[index]
    }

    #[inline(always)]
    fn start<V: Vector>(start: V) -> V {
        match (SHORT_SUMS, V::OFFSETS_BYTES) {
            (true, _) => V::start_short_sums(start),
            (false, true) => start,
            (false, false) => V::zero(),
        }
    }

    #[inline(always)]
    fn add<V: Vector>(sum: V, word: u32, weights: V) -> V {
        if SHORT_SUMS {
            sum.add_byte_products_to_shorts(V::splat_word(word), weights)
        } else {
            sum.add_byte_products(V::splat_word(word), weights)
        }
    }

    #[inline(always)]
    fn finish<V: Vector>(sum: V) -> V {
        if SHORT_SUMS { sum.finish_short_sums() } else { sum }
    }
}

/// A convolution's rounded inputs, as the left side of its products.
#[derive(Default)]
pub struct Rows<T> {
    pub inputs: Vec<T>,
    /// Where in `inputs` the first row has what each part of a panel multiplies.
    pub offsets: Vec<usize>,
    /// What one unit of each row's inputs is worth.
    pub units: Vec<f32>,
}

impl<T: Copy + Default> Rows<T> {
    /// Makes room for this many packs, each of this many rows. Each is a part of a panel.
    pub fn reserve(&mut self, packs: usize, rows: usize) {
        grow(&mut self.inputs, packs * rows + MOST_ROWS);
        grow(&mut self.units, rows + MOST_ROWS);
        self.offsets.clear();
        self.offsets.extend((0..packs).map(|pack| pack * rows));
    }
}

/// Some rows times one term's weights.
#[derive(Clone, Copy)]
pub struct Product {
    pub term: usize,
    pub first_row: usize,
    pub rows: usize,
    /// What the places of its results count from.
    pub first_result: usize,
}

/// Works out all products for one pack of outputs.
pub struct Multiply<'a, A: Arithmetic> {
    pub arithmetic: PhantomData<A>,
    pub layer: &'a Convolution,
    pub pack: usize,
    pub rows: &'a Rows<A::Inputs>,
    pub products: &'a [Product],
    /// Where the result of each row of a product goes.
    pub places: &'a [usize],
    pub results: &'a mut [Pack],
    /// Whether to add to `results`, or replace them.
    pub adds: bool,
}

impl<A: Arithmetic> Kernel for Multiply<'_, A> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for product in self.products {
            let panel = self.layer.panel::<V>(self.pack, product.term);
            let tiles = product.rows.div_ceil(V::ROWS).max(1);
            let pace = (V::UNROLL.min(2) * size_of::<Pack>()).div_ceil(tiles * 2 / V::COLUMNS);
            let mut gemm = Gemm::<A> {
                inputs: &self.rows.inputs[product.first_row..],
                offsets: &self.rows.offsets,
                units: &self.rows.units[product.first_row..],
                places: &self.places[..product.rows],
                results: &mut self.results[product.first_result..],
                adds: self.adds,
                ahead: panel.weights.as_ptr_range().end.cast(),
                pace: pace.min(size_of::<Aligned>()),
                panel,
            };
            let (least, taller) = (product.rows / tiles, product.rows % tiles);
            for half in 0..2 / V::COLUMNS {
                let mut row = 0;
                for tile in 0..tiles {
                    // Tiles of a few heights cover most counts of rows exactly.
                    row += match V::ROWS - least - usize::from(tile < taller) {
                        _ if row >= product.rows => break,
                        0 => gemm.tile::<V>(row, V::ROWS, half),
                        1 if V::ROWS > 3 => gemm.tile::<V>(row, V::ROWS - 1, half),
                        4.. if V::ROWS == MOST_ROWS => gemm.tile::<V>(row, 6, half),
                        _ if V::ROWS > 3 => gemm.tile::<V>(row, V::ROWS - 2, half),
                        _ => gemm.tile::<V>(row, V::ROWS, half),
                    };
                }
            }
        }
    }
}

struct Gemm<'a, A: Arithmetic> {
    inputs: &'a [A::Inputs],
    offsets: &'a [usize],
    units: &'a [f32],
    panel: Panel<'a>,
    places: &'a [usize],
    results: &'a mut [Pack],
    adds: bool,
    /// The weights of a large network come from main memory. The next panel's are fetched evenly
    /// during this one, `pace` bytes at a time.
    ahead: *const u8,
    pace: usize,
}

impl<A: Arithmetic> Gemm<'_, A> {
    /// Works out some rows, whose sums stay in registers, and counts them.
    #[inline(always)]
    fn tile<V: Vector>(&mut self, first_row: usize, rows: usize, first_half: usize) -> usize {
        let mut start = [V::zero(); 2];
        for column in 0..V::COLUMNS {
            start[column] = A::start(V::load(&self.panel.start[(first_half + column) % 2]));
        }
        let mut sums = [start; MOST_ROWS];
        // Unrolled for WebAssembly, the additions are put off until every register has spilled.
        let words = if cfg!(target_arch = "wasm32") { black_box(A::WORDS) } else { A::WORDS };
        for (part, &offset) in self.offsets.iter().enumerate() {
            let inputs = &self.inputs[offset + first_row..][..rows];
            let weights = &self.panel.weights[part * A::WORDS..][..A::WORDS];
            for first_word in (0..words).step_by(V::UNROLL) {
                for _ in 0..V::UNROLL.div_ceil(2) {
                    V::prefetch(self.ahead);
                    self.ahead = self.ahead.wrapping_add(self.pace);
                }
                unrolled!(step in 4 => if step < V::UNROLL {
                    let word = (first_word + step) % A::WORDS;
                    unrolled!(row in [0 1 2 3 4 5 6 7 8 9] => if row < rows {
                        for column in 0..V::COLUMNS {
                            let weights = V::load(&weights[word][(first_half + column) % 2]);
                            sums[row][column] =
                                A::add(sums[row][column], A::word(&inputs[row], word), weights);
                        }
                    });
                });
            }
        }
        let (units, mut step) = (&self.units[first_row..][..rows], [V::zero(); 2]);
        for column in 0..V::COLUMNS {
            step[column] = V::load(&self.panel.step[(first_half + column) % 2]);
        }
        unrolled!(row in [0 1 2 3 4 5 6 7 8 9] => if row < rows
            && let Some(&place) = self.places.get(first_row + row)
        {
            let results = &mut self.results[place];
            for column in 0..V::COLUMNS {
                let value = A::finish(sums[row][column]).to_floats() * step[column] * V::splat(units[row]);
                put(value, &mut results[(first_half + column) % 2], self.adds);
            }
        });
        rows
    }
}

#[inline(always)]
pub fn put<V: Vector>(value: V, place: &mut Aligned, adds: bool) {
    *place = if adds { V::load(place) + value } else { value }.to_aligned();
}
