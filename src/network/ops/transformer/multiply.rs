//! The products of weights and a strip, in the way that suits the processor.

use super::rounding::{RUN, Rounded};
use super::weights::Weights;
use crate::network::kernel::{Aligned, Backend, Kernel, LANES, TileProduct, Vector, unrolled};

/// The rows of a product whose sums stay in registers, where each is one vector.
#[inline(always)]
pub const fn tile_rows<V: Vector>() -> usize {
    if V::COLUMNS == 2 { LANES } else { 4 }
}

/// `$body` for each `$row` of such a tile.
macro_rules! for_tile_rows {
    ($row:ident in $vector:ty => $body:expr) => {
        unrolled!($row in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => {
            if const { tile_rows::<$vector>() == LANES } || $row < 4 { $body }
        })
    };
}
pub(super) use for_tile_rows;

pub struct Multiply<'a> {
    pub weights: &'a Weights,
    pub input: &'a Rounded,
    pub first: usize,
    pub outputs: &'a mut [Aligned],
    pub adds: bool,
}

impl Multiply<'_> {
    pub fn run_on(self, backend: Backend) {
        self.run_with(backend, backend.tile_product());
    }

    fn run_with(self, backend: Backend, product: Option<TileProduct>) {
        match product {
            Some(product) => backend.run(MultiplyTiles(self, product)),
            None => backend.run(self),
        }
    }

    /// Turns the sums for one output of a panel into its result.
    #[inline(always)]
    fn finish<V: Vector>(sums: V, (step, units): (f32, V), output: &mut Aligned, adds: bool) {
        let (sums, step) = (sums.to_floats() * units, V::splat(step));
        *output = if adds { sums.mul_add(step, V::load(output)) } else { sums * step }.to_aligned();
    }

    /// The sums for a tile of a panel's outputs, from the one numbered `top`.
    #[inline(always)]
    fn sums<V: Vector>(&self, panel: usize, top: usize) -> [V; LANES] {
        let (Self { weights, input, .. }, mut sums) = (self, [V::zero(); LANES]);
        let bytes = &input.bytes[..weights.inputs / 4];
        let words = &weights.words[panel * bytes.len()..][..bytes.len()];
        if V::OFFSETS_BYTES {
            let starts = &weights.steps_and_starts[panel].1;
            for_tile_rows!(row in V => sums[row] = V::splat_word(starts.0[top + row]));
        }
        for word in 0..bytes.len() {
            let (inputs, weights) = (V::load(&bytes[word]), &words[word].0);
            for_tile_rows!(row in V => {
                sums[row] = sums[row].add_byte_products(inputs, V::splat_word(weights[top + row]));
            });
        }
        sums
    }

    /// The same, by way of shorts.
    #[inline(always)]
    fn sums_of_runs<V: Vector>(&self, panel: usize, top: usize) -> [V; LANES] {
        let (Self { weights, input, .. }, mut sums) = (self, [V::zero(); LANES]);
        let runs = weights.inputs / (4 * RUN);
        let (bytes, multiples) =
            (&input.bytes.as_chunks::<RUN>().0[..runs], &input.multiples[..runs]);
        let words = &weights.words.as_chunks::<RUN>().0[panel * runs..][..runs];
        let starts = &weights.run_starts[panel * runs..][..runs];
        for run in 0..runs {
            let mut shorts = [V::zero(); LANES];
            for_tile_rows!(row in V => shorts[row] = V::splat_word(starts[run].0[top + row]));
            unrolled!(word in 8 => {
                let (inputs, weights) = (V::load(&bytes[run][word]), &words[run][word].0);
                for_tile_rows!(row in V => {
                    shorts[row] = shorts[row].add_byte_products_to_shorts(inputs, V::splat_word(weights[top + row]));
                });
            });
            let multiples = V::load(&multiples[run]);
            for_tile_rows!(row in V => sums[row] = sums[row].add_words(shorts[row].multiply_shorts(multiples)));
        }
        sums
    }
}

impl Kernel for Multiply<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for number in 0..self.outputs.len() / LANES {
            let panel = self.first / LANES + number;
            for top in (0..LANES).step_by(tile_rows::<V>()) {
                let top = top.min(LANES - tile_rows::<V>());
                let sums: [V; LANES] = if V::HAS_SHORT_SUMS {
                    self.sums_of_runs(panel, top)
                } else {
                    self.sums(panel, top)
                };
                let (steps, units) =
                    (&self.weights.steps_and_starts[panel].0, V::load(&self.input.units));
                let outputs = &mut self.outputs.as_chunks_mut::<LANES>().0[number];
                for_tile_rows!(row in V => {
                    Self::finish(sums[row], (steps.0[top + row], units), &mut outputs[top + row], self.adds);
                });
            }
        }
    }
}

struct MultiplyTiles<'a>(Multiply<'a>, TileProduct);

impl Kernel for MultiplyTiles<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        const PANELS_AT_ONCE: usize = 4;
        let Self(Multiply { weights, input, first, outputs, adds }, product) = self;
        let tiles = weights.tiles();
        let (bytes, units) = (&input.bytes[..weights.inputs / 4], V::load(&input.units));
        let (mut sums, mut panel) = ([Aligned::default(); PANELS_AT_ONCE * LANES], first / LANES);
        for outputs in outputs.as_chunks_mut::<LANES>().0.chunks_mut(PANELS_AT_ONCE) {
            let tiles = &tiles[panel * bytes.len()..][..outputs.len() * bytes.len()];
            product(tiles, bytes, &mut sums[..outputs.len() * LANES]);
            for (outputs, sums) in outputs.iter_mut().zip(sums.as_chunks::<LANES>().0) {
                let (steps, starts) = &weights.steps_and_starts[panel];
                for row in 0..LANES {
                    let sums = V::load(&sums[row]).add_words(V::splat_word(starts.0[row]));
                    Multiply::finish(sums, (steps.0[row], units), &mut outputs[row], adds);
                }
                panel += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::matrix::Matrix;
    use super::super::rounding::Round;
    use super::*;

    /// Its inputs come from the portable code, which leaves them signed.
    fn plain_product(weights: &[Aligned<u32>], inputs: &[Aligned<u32>], sums: &mut [Aligned<u32>]) {
        for (output, sums) in sums.iter_mut().enumerate() {
            *sums = Aligned(std::array::from_fn(|token| {
                let products = (0..inputs.len()).flat_map(|word| {
                    let row = output / LANES * inputs.len() + word / LANES * LANES + output % LANES;
                    let [x, y] = [inputs[word].0[token], weights[row].0[word % LANES]];
                    let (x, y) = (x.to_le_bytes(), y.to_le_bytes());
                    (0..4).map(move |i| i32::from(x[i] ^ 0x80) * i32::from(y[i] as i8))
                });
                products.sum::<i32>() as u32
            }));
        }
    }

    #[test]
    fn tiles_give_the_same_results_as_vectors() {
        let (balance, number) = ([1.0; 192], |seed: usize| (seed as f32).sin());
        let weights = &Weights::new(&Matrix::new(192, 112, |i, o| number(i * o + i)), &balance);
        let strip: Vec<Aligned> =
            (0..192).map(|i| Aligned(std::array::from_fn(|token| number(i * token)))).collect();
        let mut input = Rounded::default();
        Backend::Portable.run(Round {
            input: &strip,
            balance: &balance,
            norm: None,
            output: &mut input,
        });
        let [by_vectors, by_tiles] = [None, Some(plain_product as TileProduct)].map(|product| {
            let mut outputs = strip[..96].to_vec();
            let multiply =
                Multiply { weights, input: &input, first: 16, outputs: &mut outputs, adds: true };
            multiply.run_with(Backend::Portable, product);
            outputs
        });
        assert_eq!(by_vectors, by_tiles);
    }
}
