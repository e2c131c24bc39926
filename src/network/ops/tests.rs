use rand::{Rng as _, SeedableRng};

use super::*;
use crate::board::Size;
use crate::network::Backend;
use crate::network::Precision::{self, Bytes, Shorts};
use crate::playout::Rng;

const PLANES: usize = 5;

/// Values by channel, then point.
type Plain = Vec<Vec<f64>>;

fn plain_convolution(size: Size, input: &Plain, width: usize, weights: &[f32]) -> Plain {
    let outputs = weights.len() / (width * width * input.len());
    let sum = |output: usize, point: usize| {
        let mut sum = 0.0;
        for tap in 0..width * width {
            let row = (point / size.width() + tap / width).wrapping_sub(width / 2);
            let column = (point % size.width() + tap % width).wrapping_sub(width / 2);
            let is_on_board = row < size.height() && column < size.width();
            for (i, channel) in input.iter().enumerate().filter(|_| is_on_board) {
                let weight = weights[(tap * input.len() + i) * outputs + output];
                sum += f64::from(weight) * channel[row * size.width() + column];
            }
        }
        sum
    };
    (0..outputs).map(|output| (0..size.area()).map(|point| sum(output, point)).collect()).collect()
}

/// A stem, an activation and a convolution.
struct Case {
    size: Size,
    function: Function,
    precision: Precision,
    is_rotated: bool,
    width: usize,
    outputs: usize,
    stem: Vec<f32>,
    scale: Vec<f32>,
    shift: Vec<f32>,
    weights: Vec<f32>,
}

impl Case {
    fn random(
        board: [usize; 2],
        function: Function,
        precision: Precision,
        shape: [usize; 3],
        rng: &mut Rng,
    ) -> Self {
        let [width, inputs, outputs] = shape;
        let mut numbers = |count| (0..count).map(|_| rng.random_range(-1.0..1.0)).collect();
        Self {
            size: Size::rectangle(board[0], board[1]).unwrap(),
            function,
            precision,
            is_rotated: false,
            width,
            outputs,
            stem: numbers(25 * PLANES * inputs),
            scale: numbers(inputs),
            shift: numbers(inputs),
            weights: numbers(width * width * inputs * outputs),
        }
    }

    /// With the count of the products.
    fn run(&self, boards: &[Vec<u32>], backend: Backend) -> (Vec<Vec<f32>>, u64) {
        let (mut workspace, inputs) = (Workspace::new(self.size, backend), self.scale.len());
        let planes = boards.iter().map(|planes| &planes[..]);
        let trunk = workspace.stem(&Filters::new(5, PLANES, inputs, &self.stem), planes, &[]);
        let mut activation = Activation::new(&self.scale, &self.shift, self.function);
        let filters = Filters::new(self.width, inputs, self.outputs, &self.weights);
        let layer = if self.is_rotated {
            Convolution::rotated(filters, &mut activation)
        } else {
            Convolution::new(filters, self.precision)
        };
        workspace.activate(&activation, &trunk, 0, &[]);
        let output = workspace.convolve(&layer);
        let all = |board| {
            (0..self.outputs).flat_map(|i| output.channel(&workspace.grid, board, i)).collect()
        };
        ((0..boards.len()).map(all).collect(), workspace.products[self.precision as usize])
    }

    /// The root mean square of the error, as a share of that of the exact result.
    fn error(&self, planes: &[u32], found: &[f32]) -> f64 {
        let plane = |bit: usize| planes.iter().map(|word| f64::from(word >> bit & 1)).collect();
        let mut active =
            plain_convolution(self.size, &(0..PLANES).map(plane).collect(), 5, &self.stem);
        for (i, channel) in active.iter_mut().enumerate() {
            for value in channel {
                let x = *value * f64::from(self.scale[i]) + f64::from(self.shift[i]);
                *value = match self.function {
                    Function::Identity => x,
                    Function::Relu => x.max(0.0),
                    Function::Mish => x * x.exp().ln_1p().tanh(),
                    Function::Silu => x / (1.0 + (-x).exp()),
                };
            }
        }
        let exact = plain_convolution(self.size, &active, self.width, &self.weights).concat();
        let errors: f64 = exact.iter().zip(found).map(|(x, &y)| (x - f64::from(y)).powi(2)).sum();
        (errors / exact.iter().map(|x| x * x).sum::<f64>()).sqrt()
    }

    /// On random boards it is close to exact, and the same on every backend and in any batch.
    fn check(&self, most_error: f64, rng: &mut Rng) {
        let board = |_| (0..self.size.area()).map(|_| rng.random_range(0..1 << PLANES)).collect();
        let boards: Vec<Vec<u32>> = (0..3).map(board).collect();
        let together = self.run(&boards, Backend::Portable).0;
        let error = self.error(&boards[2], &together[2]);
        assert!(error < most_error, "{error} on {} in {:?}", self.size, self.precision);
        for backend in Backend::available() {
            assert_eq!(self.run(&boards, backend).0, together, "{}", backend.name());
            assert_eq!(self.run(&boards[1..2], backend).0[0], together[1], "{}", backend.name());
        }
    }
}

#[test]
fn convolutions_are_close_to_exact_and_the_same_on_every_backend_and_in_any_batch() {
    let rng = &mut Rng::seed_from_u64(1);
    // The boards cover every way for the last tile to hang over each edge.
    for (board, function, precision, shape, most_error) in [
        ([19, 19], Function::Relu, Shorts, [3, 64, 32], 0.005),
        ([13, 13], Function::Mish, Shorts, [3, 40, 70], 0.005),
        ([5, 8], Function::Relu, Shorts, [3, 32, 32], 0.005),
        ([6, 17], Function::Silu, Shorts, [3, 8, 8], 0.005),
        ([2, 2], Function::Identity, Shorts, [3, 3, 1], 0.005),
        ([9, 9], Function::Mish, Shorts, [1, 96, 33], 0.0002),
        ([4, 3], Function::Relu, Shorts, [1, 7, 2], 0.0002),
        ([19, 19], Function::Relu, Bytes, [3, 96, 32], 0.07),
        ([13, 9], Function::Relu, Bytes, [3, 64, 64], 0.07),
        ([9, 6], Function::Mish, Bytes, [3, 48, 48], 0.07),
        ([8, 5], Function::Relu, Bytes, [3, 80, 16], 0.07),
        ([9, 9], Function::Relu, Bytes, [3, 32, 32], 0.02),
        ([2, 7], Function::Identity, Bytes, [3, 16, 40], 0.02),
        ([19, 2], Function::Relu, Bytes, [3, 16, 16], 0.02),
    ] {
        Case::random(board, function, precision, shape, rng).check(most_error, rng);
    }
}

#[test]
fn a_rotation_keeps_bytes_close_to_exact_where_a_few_channels_are_far_larger() {
    let rng = &mut Rng::seed_from_u64(1);
    for (board, shape, most_error) in [
        ([13, 6], [3, 64, 40], 0.07),
        ([5, 8], [3, 384, 8], 0.07),
        ([9, 9], [1, 512, 33], 0.02),
        ([2, 3], [1, 96, 64], 0.02),
    ] {
        let mut case = Case::random(board, Function::Mish, Bytes, shape, rng);
        for (row, weights) in case.weights.chunks_mut(shape[2]).enumerate() {
            if row % PACK == 3 {
                weights.iter_mut().for_each(|weight| *weight /= 10.0);
            }
        }
        case.scale.iter_mut().skip(3).step_by(PACK).for_each(|scale| *scale = 10.0);
        Case { is_rotated: true, ..case }.check(most_error, rng);
    }
}

#[test]
fn a_batch_skips_as_many_products_at_the_edges_as_lone_boards() {
    let rng = &mut Rng::seed_from_u64(1);
    for (board, terms) in [([8, 8], 12 * 12), ([9, 9], 15 * 15), ([13, 19], 21 * 29)] {
        let case = Case::random(board, Function::Relu, Shorts, [3, 1, 1], rng);
        for boards in 1..=4 {
            let products = case.run(&vec![vec![1; case.size.area()]; boards], Backend::fastest()).1;
            assert_eq!(products as usize, boards * terms * PACK * PACK);
        }
    }
}

#[test]
fn sums_of_shorts_do_not_overflow_when_all_channels_pull_the_same_way() {
    let rng = &mut Rng::seed_from_u64(1);
    for width in [1, 3] {
        let mut case = Case::random([6, 6], Function::Identity, Shorts, [width, 512, 1], rng);
        case.weights.fill(1.0);
        case.scale.fill(1.0);
        case.shift.fill(-0.5);
        case.stem.fill(0.0);
        case.stem[12 * PLANES * 512..][..512].fill(1.0);
        // The signs of the inputs in the largest term.
        let boards =
            [(0..36).map(|i| u32::from((i / 6 % 4 < 2) == (i % 6 % 4 < 2))).collect::<Vec<_>>()];
        let error = case.error(&boards[0], &case.run(&boards, Backend::fastest()).0[0]);
        assert!(error < 0.05, "{error}");
    }
}

#[test]
fn sums_of_bytes_do_not_overflow_on_any_backend_when_the_channels_pull_the_same_way() {
    let rng = &mut Rng::seed_from_u64(1);
    // One channel, a pair that a processor adds first, every second channel, and all.
    let uses: [fn(usize) -> bool; 4] =
        [|i| i == 0, |i| i == 0 || i == 16, |i| i % 2 == 0, |_| true];
    for (is_used, channels) in uses.into_iter().flat_map(|it| [(it, 32), (it, 256)]) {
        let mut case = Case::random([4, 4], Function::Relu, Bytes, [3, channels, 2], rng);
        let used: Vec<f32> = (0..channels).map(|i| f32::from(is_used(i))).collect();
        case.weights = used.iter().flat_map(|&x| [x, -x]).collect::<Vec<_>>().repeat(9);
        case.stem = used.repeat(25 * PLANES);
        case.scale.fill(1.0);
        case.shift.fill(0.0);
        case.check(0.2, rng);
        Case { is_rotated: true, ..case }.check(0.2, rng);
    }
}

#[test]
fn a_convolution_that_nothing_gets_through_to_gives_nothing() {
    for channels in [32, 64] {
        let mut case = Case::random(
            [5, 5],
            Function::Relu,
            Bytes,
            [3, channels, 32],
            &mut Rng::seed_from_u64(1),
        );
        case.shift.fill(-1e3);
        assert_eq!(case.run(&[vec![1; 25]], Backend::fastest()).0, [[0.0; 800]]);
    }
}
