//! The products of weights and a band, in the way that suits the processor.

use std::ops::Range;

use super::band::{Band, Tile, empty_tile, for_rows, for_strips, tile_rows, with_strips};
use super::rounding::{RUN, Rounded};
use super::weights::Weights;
use crate::network::kernel::{Aligned, Backend, Kernel, LANES, TileProduct, Vector, unrolled};

pub struct Multiply<'a> {
    pub weights: &'a Weights,
    pub input: &'a Rounded,
    /// In whole panels. Their results are the first channels of `results`.
    pub outputs: Range<usize>,
    pub results: &'a mut Band,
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
    fn sums<V: Vector, const STRIPS: usize>(&self, panel: usize, top: usize) -> Tile<V> {
        let (Self { weights, input, .. }, mut sums) = (self, empty_tile::<V>());
        let count = weights.inputs / 4;
        let (bytes, words) =
            (input.bytes.of_each(STRIPS, 0, count), &weights.words[panel * count..][..count]);
        if V::OFFSETS_BYTES {
            let starts = &weights.steps_and_starts[panel].1;
            for_rows!(row in V => {
                for_strips!(strip in STRIPS => sums[strip][row] = V::splat_word(starts.0[top + row]));
            });
        }
        for word in 0..count {
            V::prefetch(words.as_ptr().wrapping_add(word + count).cast());
            for_rows!(row in V => {
                let weights = V::splat_word(words[word].0[top + row]);
                for_strips!(strip in STRIPS => {
                    sums[strip][row] = sums[strip][row].add_byte_products(V::load(&bytes[strip][word]), weights);
                });
            });
        }
        sums
    }

    /// The same, by way of shorts.
    #[inline(always)]
    fn sums_of_runs<V: Vector, const STRIPS: usize>(&self, panel: usize, top: usize) -> Tile<V> {
        let (Self { weights, input, .. }, mut sums) = (self, empty_tile::<V>());
        let runs = weights.inputs / (4 * RUN);
        let bytes = input.bytes.of_each(STRIPS, 0, runs * RUN);
        let bytes = unrolled!(strip in 3 => &bytes[strip].as_chunks::<RUN>().0[..runs]);
        let multiples = input.multiples.of_each(STRIPS, 0, runs);
        let words = &weights.words.as_chunks::<RUN>().0[panel * runs..][..runs];
        let starts = &weights.run_starts[panel * runs..][..runs];
        for run in 0..runs {
            let mut shorts = empty_tile::<V>();
            for_rows!(row in V => {
                for_strips!(strip in STRIPS => shorts[strip][row] = V::splat_word(starts[run].0[top + row]));
            });
            unrolled!(word in 8 => for_rows!(row in V => {
                let weights = V::splat_word(words[run][word].0[top + row]);
                for_strips!(strip in STRIPS => {
                    let inputs = V::load(&bytes[strip][run][word]);
                    shorts[strip][row] = shorts[strip][row].add_byte_products_to_shorts(inputs, weights);
                });
            }));
            for_strips!(strip in STRIPS => {
                let multiples = V::load(&multiples[strip][run]);
                for_rows!(row in V => {
                    sums[strip][row] = sums[strip][row].add_words(shorts[strip][row].multiply_shorts(multiples));
                });
            });
        }
        sums
    }

    #[inline(always)]
    fn by_vectors<V: Vector, const STRIPS: usize>(self) {
        let rows = tile_rows::<V>();
        for output in self.outputs.clone().step_by(rows) {
            let (panel, top) = (output / LANES, (output % LANES).min(LANES - rows));
            let sums = if const { V::HAS_SHORT_SUMS } {
                self.sums_of_runs::<V, STRIPS>(panel, top)
            } else {
                self.sums::<V, STRIPS>(panel, top)
            };
            let steps = &self.weights.steps_and_starts[panel].0;
            for_strips!(strip in STRIPS => {
                let results = &mut self.results.strip_mut(strip)[output - self.outputs.start..][..rows];
                let units = V::load(&self.input.units[strip]);
                for_rows!(row in V => {
                    Self::finish(sums[strip][row], (steps.0[top + row], units), &mut results[row], self.adds);
                });
            });
        }
    }
}

impl Kernel for Multiply<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        with_strips!(STRIPS = self.results.strips, V => self.by_vectors::<V, STRIPS>());
    }
}

struct MultiplyTiles<'a>(Multiply<'a>, TileProduct);

impl Kernel for MultiplyTiles<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        const AT_ONCE: usize = 4 * LANES;
        let Self(Multiply { weights, input, outputs, results, adds }, product) = self;
        let (tiles, words) = (weights.tiles(), weights.inputs / 4);
        let mut sums = [Aligned::default(); AT_ONCE];
        for first in outputs.clone().step_by(AT_ONCE) {
            let sums = &mut sums[..AT_ONCE.min(outputs.end - first)];
            let tiles = &tiles[first / LANES * words..][..sums.len() / LANES * words];
            for strip in 0..results.strips {
                product(tiles, input.bytes.strip(strip), sums);
                let results = &mut results.strip_mut(strip)[first - outputs.start..][..sums.len()];
                let units = V::load(&input.units[strip]);
                for i in 0..sums.len() {
                    let (steps, starts) = &weights.steps_and_starts[(first + i) / LANES];
                    let sums = V::load(&sums[i]).add_words(V::splat_word(starts.0[i % LANES]));
                    Multiply::finish(sums, (steps.0[i % LANES], units), &mut results[i], adds);
                }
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
        let results = |first_strip: usize, strips, product| {
            let value = |token, channel| number(channel * (first_strip * LANES + token));
            let (mut band, mut input) = (Band::of(strips, 192, value), Rounded::default());
            let round = Round { input: &band, balance: &balance, norm: None, output: &mut input };
            Backend::Portable.run(round);
            Multiply { weights, input: &input, outputs: 16..112, results: &mut band, adds: true }
                .run_with(Backend::Portable, product);
            band
        };
        let by_tiles = results(0, 3, Some(plain_product as TileProduct));
        for strip in 0..3 {
            assert_eq!(by_tiles.strip(strip), results(strip, 1, None).strip(0));
        }
    }
}
