//! The steps of a convolution: round the inputs, multiply, and turn Winograd's terms into points.

use std::marker::PhantomData;

use super::byte_rows::{self, ByteRows, RoundPointsToBytes, RoundTerms, RoundWindows, window_rows};
use super::gemm::{Arithmetic, Bytes, Multiply, Product, Rows, Shorts, put};
use super::short_rows::{RoundPoints, RoundTiles, ShortRows};
use super::tiles::{SUMS_PER_TILE, Tiles};
use super::weights::{Convolution, Method};
use super::winograd::{BYTE_SCALING, SPAN, TERMS, output_step};
use crate::network::kernel::{Backend, Kernel, Precision, Vector, unrolled};
use crate::network::ops::activation::Active;
use crate::network::ops::tensor::{Grid, Pack, TILE, Tensor, grow};

#[derive(Default)]
pub struct Scratch {
    tiles: Tiles,
    shorts: ShortRows,
    bytes: ByteRows,
    terms: byte_rows::Scratch,
    /// A direct convolution's, one for each board.
    products: Vec<Product>,
    /// By tile and term, for one pack of outputs at a time, so that they stay in the cache.
    sums: Vec<Pack>,
}

pub struct Convolve<'a> {
    pub backend: Backend,
    pub layer: &'a Convolution,
    pub grid: &'a Grid,
    /// It must have the result's shape.
    pub output: &'a mut Tensor,
    /// Whether to add to `output`, or replace it.
    pub adds: bool,
}

impl Convolve<'_> {
    /// Returns the count of its multiplications.
    pub fn run(self, input: &mut Active, scratch: &mut Scratch) -> usize {
        let Self { backend, layer, grid, .. } = self;
        let Scratch { tiles, shorts, bytes, terms, products, sums } = scratch;
        if layer.method == Method::Winograd && tiles.boards() != self.output.boards {
            *tiles = Tiles::new(grid, self.output.boards);
            grow(sums, tiles.places.len() * SUMS_PER_TILE);
        }
        let rows = match (layer.method, layer.precision) {
            (Method::Direct, Precision::Shorts) => {
                backend.run(RoundPoints { grid, input, rows: shorts });
                self.directly::<Shorts>(shorts, grid.places.len(), products)
            }
            (Method::Direct, Precision::Bytes) if layer.width == 1 => {
                backend.run(RoundPointsToBytes { grid, input, scratch: terms, rows: bytes });
                self.directly::<Bytes<false>>(bytes, grid.places.len(), products)
            }
            (Method::Direct, Precision::Bytes) => {
                backend.run(RoundWindows { grid, input, rows: bytes });
                self.directly::<Bytes<false>>(bytes, window_rows(grid), products)
            }
            (Method::Winograd, Precision::Shorts) => {
                backend.run(RoundTiles { grid, tiles, input, rows: shorts });
                self.by_tiles::<Shorts>(shorts, tiles, sums)
            }
            (Method::Winograd, Precision::Bytes) if layer.has_short_sums => {
                backend.run(RoundTerms::<true> { grid, tiles, input, scratch: terms, rows: bytes });
                self.by_tiles::<Bytes<true>>(bytes, tiles, sums)
            }
            (Method::Winograd, Precision::Bytes) => {
                backend.run(RoundTerms::<false> {
                    grid,
                    tiles,
                    input,
                    scratch: terms,
                    rows: bytes,
                });
                self.by_tiles::<Bytes<false>>(bytes, tiles, sums)
            }
        };
        rows * layer.products_per_row()
    }

    /// Returns the rows of all its products.
    fn directly<A: Arithmetic>(
        self,
        rows: &Rows<A::Inputs>,
        per_board: usize,
        products: &mut Vec<Product>,
    ) -> usize {
        let Self { backend, layer, grid: Grid { places, .. }, output, adds } = self;
        let boards = output.boards;
        for pack in 0..output.packs {
            let (results, board_stride) = output.pack_of_each_board(pack);
            products.clear();
            products.extend((0..boards).map(|board| Product {
                term: 0,
                first_row: board * per_board,
                rows: places.len(),
                first_result: board * board_stride,
            }));
            let arithmetic = PhantomData::<A>;
            backend.run(Multiply {
                arithmetic,
                layer,
                pack,
                rows,
                products,
                places,
                results,
                adds,
            });
        }
        boards * places.len()
    }

    fn by_tiles<A: Arithmetic>(
        self,
        rows: &Rows<A::Inputs>,
        tiles: &Tiles,
        sums: &mut [Pack],
    ) -> usize {
        let Self { backend, layer, grid, output, adds } = self;
        let (Tiles { products, places, .. }, arithmetic) = (tiles, PhantomData::<A>);
        let scaling = if layer.precision == Precision::Bytes { BYTE_SCALING } else { [1.0; TILE] };
        for &place in &tiles.zeros {
            sums[place] = Pack::default();
        }
        for pack in 0..output.packs {
            let results = &mut *sums;
            backend.run(Multiply {
                arithmetic,
                layer,
                pack,
                rows,
                products,
                places,
                results,
                adds: false,
            });
            backend.run(TransformOutputs { grid, tiles, sums, scaling, pack, output, adds });
        }
        products.iter().map(|product| product.rows).sum()
    }
}

struct TransformOutputs<'a> {
    grid: &'a Grid,
    tiles: &'a Tiles,
    sums: &'a [Pack],
    /// By line of a tile.
    scaling: [f32; TILE],
    pack: usize,
    output: &'a mut Tensor,
    adds: bool,
}

impl Kernel for TransformOutputs<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let scales = self.scaling.map(|row| self.scaling.map(|column| row * column));
        for board in 0..self.output.boards {
            let (values, stride) = (self.output.pack_mut(board, self.pack), self.grid.stride);
            for &(tile, corner) in self.tiles.of(board) {
                let sums = &self.sums[tile * SUMS_PER_TILE..][..TERMS];
                for half in 0..2 {
                    let columns = unrolled!(j in 6 => {
                        output_step(unrolled!(i in 6 => V::load(&sums[i * SPAN + j][half])))
                    });
                    unrolled!(i in 4 => {
                        let points = output_step(unrolled!(j in 6 => columns[j][i]));
                        let row = &mut values[corner + (i + 1) * stride + 1..][..TILE];
                        unrolled!(j in 4 => put(points[j] * V::splat(scales[i][j]), &mut row[j][half], self.adds));
                    });
                }
            }
        }
    }
}
