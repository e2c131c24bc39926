use rand::{Rng as _, SeedableRng};

use super::{CoarseConvolution, ResidualBlock};
use crate::board::Size;
use crate::network::Backend;
use crate::network::layers::tests::{Plain, plain_convolution};
use crate::network::layers::{Dense, Filters, Workspace};
use crate::playout::Rng;

const PLANES: usize = 5;

/// A 1×1 stem and one block.
struct Case {
    size: Size,
    stem: Vec<f32>,
    biases: [Vec<f32>; 2],
    filters: [Vec<f32>; 2],
    from_pool: Vec<f32>,
}

impl Case {
    fn random(side: usize, channels: usize, rng: &mut Rng) -> Self {
        let mut numbers = |count| (0..count).map(|_| rng.random_range(-1.0..1.0)).collect();
        Self {
            size: Size::new(side).unwrap(),
            stem: numbers(PLANES * channels),
            biases: [channels; 2].map(&mut numbers),
            filters: [9 * channels * channels; 2].map(&mut numbers),
            from_pool: numbers(2 * channels * channels),
        }
    }

    /// What the block adds to each board, by channel and point.
    fn run(&self, boards: &[Vec<u32>], backend: Backend) -> Vec<Vec<f32>> {
        let (mut workspace, channels) = (Workspace::new(self.size, backend), self.biases[0].len());
        let planes = boards.iter().map(|planes| (&planes[..], Vec::new()));
        let mut trunk = workspace.stem(&Filters::new(1, PLANES, channels, &self.stem), planes);
        let [first, second] = (self.filters.each_ref())
            .map(|weights| CoarseConvolution::new(Filters::new(3, channels, channels, weights)));
        let [entry_bias, middle_bias] = self.biases.clone();
        let from_pool = Some(Dense { weights: self.from_pool.clone(), bias: vec![0.0; channels] });
        let read = |workspace: &Workspace, trunk: &_, board| -> Vec<f32> {
            (0..channels).flat_map(|i| workspace.channel(trunk, board, i)).collect()
        };
        let before: Vec<_> = (0..boards.len()).map(|i| read(&workspace, &trunk, i)).collect();
        let block = ResidualBlock { entry_bias, first, from_pool, middle_bias, second };
        workspace.add_blocks(&[block], &mut trunk);
        let added = |(board, before): (usize, Vec<f32>)| {
            read(&workspace, &trunk, board).into_iter().zip(before).map(|(x, y)| x - y).collect()
        };
        before.into_iter().enumerate().map(added).collect()
    }

    fn exact(&self, planes: &[u32]) -> Vec<f64> {
        let plane = |bit: usize| planes.iter().map(|word| f64::from(word >> bit & 1)).collect();
        let trunk = plain_convolution(&(0..PLANES).map(plane).collect(), 1, &self.stem);
        let entry = relu(trunk, self.biases[0].iter().map(|&bias| f64::from(bias)));
        let means = entry.iter().map(|it| it.iter().sum::<f64>() / it.len() as f64);
        let maxima = entry.iter().map(|it| it.iter().copied().fold(0.0, f64::max));
        let pool = means.chain(maxima).map(|figure| vec![figure]).collect();
        let more = plain_convolution(&pool, 1, &self.from_pool).concat();
        let biases = self.biases[1].iter().zip(more).map(|(&bias, more)| f64::from(bias) + more);
        let middle = relu(plain_convolution(&entry, 3, &self.filters[0]), biases);
        plain_convolution(&middle, 3, &self.filters[1]).concat()
    }

    /// On random boards it is close to exact, and the same on every backend and in any batch.
    fn check(&self, most_error: f64, rng: &mut Rng) {
        let board = |_| (0..self.size.area()).map(|_| rng.random_range(0..1 << PLANES)).collect();
        let boards: Vec<Vec<u32>> = (0..3).map(board).collect();
        let (together, exact) = (self.run(&boards, Backend::Portable), self.exact(&boards[2]));
        let errors = exact.iter().zip(&together[2]).map(|(x, &y)| (x - f64::from(y)).powi(2));
        let error = (errors.sum::<f64>() / exact.iter().map(|x| x * x).sum::<f64>()).sqrt();
        assert!(error < most_error, "{error} for side {}", self.size.side());
        for backend in Backend::available() {
            assert_eq!(self.run(&boards, backend), together, "{}", backend.name());
            assert_eq!(self.run(&boards[1..2], backend)[0], together[1], "{}", backend.name());
        }
    }
}

fn relu(mut values: Plain, biases: impl Iterator<Item = f64>) -> Plain {
    for (channel, bias) in values.iter_mut().zip(biases) {
        channel.iter_mut().for_each(|value| *value = (*value + bias).max(0.0));
    }
    values
}

#[test]
fn a_block_is_within_a_tenth_and_the_same_on_every_backend_and_in_any_batch() {
    let rng = &mut Rng::seed_from_u64(1);
    // The sides cover every way for the last tile to hang over the edge.
    for (side, channels) in [(19, 96), (13, 64), (9, 48), (8, 16), (6, 80), (2, 32)] {
        Case::random(side, channels, rng).check(0.1, rng);
    }
}

#[test]
fn sums_do_not_overflow_when_the_channels_pull_the_same_way() {
    const CHANNELS: usize = 256;
    let rng = &mut Rng::seed_from_u64(1);
    // One channel, a pair that a processor adds first, every second channel, and all.
    let uses: [fn(usize) -> bool; 4] =
        [|i| i == 0, |i| i == 0 || i == 16, |i| i % 2 == 0, |_| true];
    for is_used in uses {
        let used: Vec<f32> = (0..CHANNELS).map(|i| f32::from(is_used(i))).collect();
        let filter = |sign: f32| -> Vec<f32> {
            let pairs = used.iter().flat_map(|x| used.iter().map(move |y| sign * x * y));
            pairs.collect::<Vec<_>>().repeat(9)
        };
        let case = Case {
            size: Size::new(4).unwrap(),
            stem: used.repeat(PLANES),
            biases: [vec![0.0; CHANNELS], vec![0.0; CHANNELS]],
            filters: [filter(1.0), filter(-1.0)],
            from_pool: vec![0.0; 2 * CHANNELS * CHANNELS],
        };
        case.check(0.2, rng);
    }
}

#[test]
fn a_block_that_nothing_gets_through_adds_nothing() {
    let mut case = Case::random(5, 32, &mut Rng::seed_from_u64(1));
    case.biases.iter_mut().for_each(|bias| bias.fill(-1e3));
    assert_eq!(case.run(&[vec![1; 25]], Backend::fastest()), [[0.0; 800]]);
}
