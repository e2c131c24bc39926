use rand::{Rng as _, SeedableRng};

use super::*;
use crate::board::Size;
use crate::network::Backend;
use crate::playout::Rng;

const PLANES: usize = 5;

/// Values by channel, then point.
pub type Plain = Vec<Vec<f64>>;

pub fn plain_convolution(input: &Plain, width: usize, weights: &[f32]) -> Plain {
    let (side, outputs) = (input[0].len().isqrt(), weights.len() / (width * width * input.len()));
    let sum = |output: usize, point: usize| {
        let mut sum = 0.0;
        for tap in 0..width * width {
            let row = (point / side + tap / width).wrapping_sub(width / 2);
            let column = (point % side + tap % width).wrapping_sub(width / 2);
            for (i, channel) in input.iter().enumerate().filter(|_| row < side && column < side) {
                let weight = weights[(tap * input.len() + i) * outputs + output];
                sum += f64::from(weight) * channel[row * side + column];
            }
        }
        sum
    };
    (0..outputs).map(|output| (0..side * side).map(|point| sum(output, point)).collect()).collect()
}

/// A stem, an activation and a convolution.
struct Case {
    size: Size,
    function: Function,
    width: usize,
    outputs: usize,
    stem: Vec<f32>,
    scale: Vec<f32>,
    shift: Vec<f32>,
    weights: Vec<f32>,
}

impl Case {
    fn random(side: usize, function: Function, shape: [usize; 3], rng: &mut Rng) -> Self {
        let [width, inputs, outputs] = shape;
        let mut numbers = |count| (0..count).map(|_| rng.random_range(-1.0..1.0)).collect();
        Self {
            size: Size::new(side).unwrap(),
            function,
            width,
            outputs,
            stem: numbers(25 * PLANES * inputs),
            scale: numbers(inputs),
            shift: numbers(inputs),
            weights: numbers(width * width * inputs * outputs),
        }
    }

    fn run(&self, boards: &[Vec<u32>], backend: Backend) -> Vec<Vec<f32>> {
        let (mut workspace, inputs) = (Workspace::new(self.size, backend), self.scale.len());
        let planes = boards.iter().map(|planes| (&planes[..], Vec::new()));
        let trunk = workspace.stem(&Filters::new(5, PLANES, inputs, &self.stem), planes);
        workspace.activate(&Activation::new(&self.scale, &self.shift, self.function), &trunk);
        let filters = Filters::new(self.width, inputs, self.outputs, &self.weights);
        let output = workspace.convolve(&Convolution::new(&filters));
        let all = |board| {
            (0..self.outputs).flat_map(|i| workspace.channel(&output, board, i)).collect::<Vec<_>>()
        };
        (0..boards.len()).map(all).collect()
    }

    /// The root mean square of the error, as a share of that of the exact result.
    fn error(&self, planes: &[u32], found: &[f32]) -> f64 {
        let plane = |bit: usize| planes.iter().map(|word| f64::from(word >> bit & 1)).collect();
        let mut active = plain_convolution(&(0..PLANES).map(plane).collect(), 5, &self.stem);
        for (i, channel) in active.iter_mut().enumerate() {
            for value in channel {
                let x = *value * f64::from(self.scale[i]) + f64::from(self.shift[i]);
                *value = match self.function {
                    Function::Identity => x,
                    Function::Relu => x.max(0.0),
                    Function::Mish => x * x.exp().ln_1p().tanh(),
                };
            }
        }
        let exact = plain_convolution(&active, self.width, &self.weights).concat();
        let errors: f64 = exact.iter().zip(found).map(|(x, &y)| (x - f64::from(y)).powi(2)).sum();
        (errors / exact.iter().map(|x| x * x).sum::<f64>()).sqrt()
    }
}

#[test]
fn layers_are_close_to_exact_and_the_same_on_every_backend_and_in_any_batch() {
    let rng = &mut Rng::seed_from_u64(1);
    for (side, function, shape, most_error) in [
        (19, Function::Relu, [3, 64, 32], 0.005),
        (13, Function::Mish, [3, 40, 70], 0.005),
        (5, Function::Relu, [3, 32, 32], 0.005),
        (17, Function::Identity, [3, 8, 8], 0.005),
        (2, Function::Identity, [3, 3, 1], 0.005),
        (9, Function::Mish, [1, 96, 33], 0.0002),
        (4, Function::Relu, [1, 7, 2], 0.0002),
    ] {
        let case = Case::random(side, function, shape, rng);
        let board = |_| (0..side * side).map(|_| rng.random_range(0..1 << PLANES)).collect();
        let boards: Vec<Vec<u32>> = (0..3).map(board).collect();
        let together = case.run(&boards, Backend::Portable);
        let error = case.error(&boards[2], &together[2]);
        assert!(error < most_error, "{error} for {shape:?}");
        for backend in Backend::available() {
            assert_eq!(case.run(&boards, backend), together, "{}", backend.name());
            assert_eq!(case.run(&boards[1..2], backend)[0], together[1], "{}", backend.name());
        }
    }
}

#[test]
fn a_batch_skips_as_many_products_at_the_edges_as_lone_boards() {
    let layer = Convolution::new(&Filters::new(3, 1, 1, &[1.0; 9]));
    for (side, terms_across) in [(8, 12), (9, 15), (13, 21), (19, 29)] {
        let grid = tensor::Grid::new(Size::new(side).unwrap());
        for boards in 1..=4 {
            let products = layer.products(boards * side * side, &tiles::Tiles::new(&grid, boards));
            assert_eq!(products, boards * terms_across * terms_across * BAND * BAND);
        }
    }
}

#[test]
fn sums_do_not_overflow_when_all_channels_pull_the_same_way() {
    let rng = &mut Rng::seed_from_u64(1);
    for width in [1, 3] {
        let mut case = Case::random(6, Function::Identity, [width, 512, 1], rng);
        case.weights.fill(1.0);
        case.scale.fill(1.0);
        case.shift.fill(-0.5);
        case.stem.fill(0.0);
        case.stem[12 * PLANES * 512..][..512].fill(1.0);
        // The signs of the inputs in the largest term.
        let planes: Vec<u32> =
            (0..36).map(|i| u32::from((i / 6 % 4 < 2) == (i % 6 % 4 < 2))).collect();
        let boards = [planes];
        let error = case.error(&boards[0], &case.run(&boards, Backend::fastest())[0]);
        assert!(error < 0.05, "{error}");
    }
}
