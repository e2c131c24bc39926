//! Simulation balancing on ownership.
//!
//! A playout policy is good when playouts, on average, give each point to the side that stronger
//! play gives it to. This lowers the squared error of that average by policy gradient: a playout
//! that errs against the average's error has its choices made more likely.

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::optimiser::Optimiser;
use super::self_play::Example;
use kosumi::board::{Bitboard, Color, Move, to_location, with_geometry};
use kosumi::playout::{
    CATALOGUE, Choices, GATE_BITS, LANES, Layout, Observer, Playout, Playouts, PolicyWeights,
    Repeat, Rng, SETS, Start, Tables,
};
use kosumi::search::PriorWeights;

const BATCH: usize = 32;
const PLAYOUTS: u64 = 48;
const RATE: f32 = 0.01;
/// What one step of a playout costs, in half the squared error. It keeps the gates from
/// spending time on what does not matter.
const STEP_COST: f32 = 0.002;

pub struct Balancer {
    pub weights: PolicyWeights,
    tables: Tables,
    optimiser: Optimiser,
}

impl Balancer {
    /// Starts from `weights`, and draws them towards what the priors know of shapes.
    pub fn new(weights: Option<PolicyWeights>, prior: &PriorWeights) -> Self {
        let origin = from_prior(prior);
        let weights = weights.unwrap_or_else(|| origin.clone());
        Self {
            tables: Tables::new(&weights),
            weights,
            optimiser: Optimiser::new(origin.0, 0.3, 0.02),
        }
    }

    /// One batch. `left` falls from 1 to 0 over the fit.
    pub fn step(&mut self, examples: &[Example], left: f32, rng: &mut Rng) {
        for example in examples.choose_multiple(rng, BATCH) {
            let traces = simulate(example, &self.tables, rng);
            let (mean, count) = (mean_ownership(&traces), traces.len() as f32);
            let mean_steps = traces.iter().map(|trace| trace.steps).sum::<f32>() / count;
            // Larger boards have more to get wrong and more choices to blame: keep them level.
            let scale = (81.0 / mean.len().max(81) as f32).powf(1.5) / count;
            for trace in &traces {
                let gain = |i: usize| {
                    // Leaving this playout out of the mean keeps the gradient unbiased.
                    let others = (mean[i] * count - trace.ownership[i]) / (count - 1.0);
                    (example.ownership[i] - others) * (trace.ownership[i] - others)
                };
                let reward =
                    (0..mean.len()).map(gain).sum::<f32>() - STEP_COST * (trace.steps - mean_steps);
                for &(weight, slope) in &trace.slopes {
                    self.optimiser.gradient[usize::from(weight)] += scale * reward * slope;
                }
            }
        }
        self.optimiser.step(&mut self.weights.0, RATE * left);
        // Only the ratios between options matter, so the whole board's weight is the unit.
        self.weights.0[SETS - 1] = 0.0;
        self.tables.fill(&self.weights);
    }

    /// The mean squared error of a point's ownership, and the steps in a playout.
    pub fn loss(&self, examples: &[Example]) -> (f32, f32) {
        let mut rng = Rng::seed_from_u64(0);
        let (mut error, mut steps, mut count) = (0.0, 0.0, 0.0f32);
        for example in examples.iter().step_by(examples.len() / 4000 + 1) {
            let traces = simulate(example, &self.tables, &mut rng);
            let mean = mean_ownership(&traces);
            // Less the variance that a mean of so few playouts has.
            let squared = |(mean, target): (&f32, &f32)| {
                (mean - target).powi(2) - (1.0 - mean * mean) / (PLAYOUTS - 1) as f32
            };
            error +=
                mean.iter().zip(&example.ownership).map(squared).sum::<f32>() / mean.len() as f32;
            steps += traces.iter().map(|trace| trace.steps).sum::<f32>() / PLAYOUTS as f32;
            count += 1.0;
        }
        (error / count.max(1.0), steps / count.max(1.0))
    }
}

/// The untrained policy with the priors' taste in shapes.
fn from_prior(prior: &PriorWeights) -> PolicyWeights {
    let (PolicyWeights(mut weights), layout) = (PolicyWeights::untrained(), Layout::get());
    for (i, &liking) in prior.patterns().iter().enumerate() {
        weights[layout.shapes + i] += 1.3 * liking;
        if i < CATALOGUE.shapes {
            weights[layout.shape_gate + i] += 1.3 * liking;
        }
    }
    PolicyWeights(weights)
}

/// One playout.
#[derive(Default)]
struct Trace {
    /// The terms of the gradient of the logarithm of its probability.
    slopes: Vec<(u16, f32)>,
    steps: f32,
    ownership: Vec<f32>,
}

fn mean_ownership(traces: &[Trace]) -> Vec<f32> {
    let mean =
        |i: usize| traces.iter().map(|trace| trace.ownership[i]).sum::<f32>() / traces.len() as f32;
    (0..traces[0].ownership.len()).map(mean).collect()
}

fn simulate(example: &Example, tables: &Tables, rng: &mut Rng) -> Vec<Trace> {
    let size = example.situation.position.size();
    with_geometry!(size, N => {
        // Replaying the last move lets the policy answer it.
        let situation = example.before.unwrap_or(example.situation).convert::<N>();
        let last = example.situation.recent[0].map_or(Move::Pass, Move::Place);
        let line = Vec::from_iter(example.before.map(|_| to_location::<N>(last)));
        let points = size.points().map(Bitboard::single).collect();
        let mut tracer = Tracer::<N> { tables, points, playing: Default::default(), done: Vec::new() };
        let mut client = Repeat { count: PLAYOUTS, line: &line, receive: |_: &Playout<N>| {} };
        Start::new(&situation.position, situation.to_move).play_observed(tables, &mut client, &mut tracer, rng);
        tracer.done
    })
}

struct Tracer<'a, const N: usize> {
    tables: &'a Tables,
    points: Vec<Bitboard<N>>,
    playing: [Trace; LANES],
    done: Vec<Trace>,
}

impl<const N: usize> Observer<N> for Tracer<'_, N> {
    fn step(&mut self, choices: &Choices) {
        let (layout, catalogue) = (Layout::get(), &*CATALOGUE);
        for (lane, trace) in self.playing.iter_mut().enumerate() {
            if choices.proposed >> lane & 1 == 0 {
                continue;
            }
            trace.steps += 1.0;
            let mut add = |weight: usize, slope: f32| trace.slopes.push((weight as u16, slope));
            let chosen = choices.option[lane] as usize;
            let weights = choices.weights.each_ref().map(|weights| weights[lane] as i32);
            let per_weight = 1.0 / weights.iter().sum::<i32>() as f32;
            let mut present =
                (0..weights.len()).fold(0u32, |bits, i| bits | u32::from(weights[i] > 0) << i);
            while present != 0 {
                let option = present.trailing_zeros() as usize;
                present &= present - 1;
                let slope =
                    f32::from(u8::from(option == chosen)) - weights[option] as f32 * per_weight;
                let Some(direction) = option.checked_sub(SETS) else {
                    add(layout.sets + option, slope);
                    continue;
                };
                let entry = catalogue.entry(choices.patterns_around[direction][lane] as u32);
                add(layout.shapes + usize::from(entry.shape), slope);
                entry.replies[direction]
                    .inspect(|&reply| add(layout.replies + usize::from(reply), slope));
            }

            let gate_slope = |passed: u8, threshold: u16| {
                f32::from(passed >> lane & 1) - f32::from(threshold) / (1 << GATE_BITS) as f32
            };
            if chosen == SETS - 1 {
                let pattern = choices.shape[lane];
                let slope =
                    gate_slope(choices.shape_passed, self.tables.shape_gate[pattern as usize]);
                add(layout.shape_gate + usize::from(catalogue.entry(pattern as u32).shape), slope);
            }
            let situation = choices.situation[lane] as usize;
            let slope = gate_slope(choices.situation_passed, self.tables.situation_gate[situation]);
            add(layout.situation_gate + situation, slope);
        }
    }

    fn finish(&mut self, lane: usize, playout: &Playout<N>) {
        let fresh = Trace { slopes: Vec::with_capacity(1024), ..Trace::default() };
        let mut trace = std::mem::replace(&mut self.playing[lane], fresh);
        let has = |color: Color, point: Bitboard<N>| {
            f32::from(u8::from((playout.area[color] & point).any()))
        };
        trace.ownership =
            self.points.iter().map(|&at| has(Color::Black, at) - has(Color::White, at)).collect();
        self.done.push(trace);
    }
}
