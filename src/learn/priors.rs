//! Fits the priors to the share of visits that each move got.

use rand::seq::IndexedRandom;

use super::optimiser::Optimiser;
use super::self_play::Example;
use kosumi::board::{Move, with_geometry};
use kosumi::playout::Rng;
use kosumi::search::{FEATURES, PriorWeights};

const BATCH: usize = 128;
const RATE: f32 = 0.03;
/// The inverse variance of the belief that a weight is zero.
const SHRINKAGE: f32 = 1.0;

/// Each move's features and its share of the target.
type Choice = Vec<([u16; FEATURES], f32)>;

pub struct PriorFitter {
    pub weights: PriorWeights,
    optimiser: Optimiser,
    training: Vec<Choice>,
    held_out: Vec<Choice>,
}

impl PriorFitter {
    pub fn new(training: &[Example], held_out: &[Example]) -> Self {
        let choices = |examples: &[Example]| examples.iter().filter_map(choice).collect::<Vec<_>>();
        let (weights, training) = (PriorWeights::untrained(), choices(training));
        let pull = SHRINKAGE * BATCH as f32 / training.len().max(BATCH) as f32;
        let optimiser = Optimiser::new(weights.0.clone(), 0.05, pull);
        Self { weights, optimiser, training, held_out: choices(held_out) }
    }

    /// One batch. `left` falls from 1 to 0 over the fit.
    pub fn step(&mut self, left: f32, rng: &mut Rng) {
        for choice in self.training.choose_multiple(rng, BATCH) {
            for ((features, target), chance) in choice.iter().zip(chances(&self.weights, choice)) {
                for &feature in features {
                    self.optimiser.gradient[usize::from(feature)] += target - chance;
                }
            }
        }
        self.optimiser.step(&mut self.weights.0, RATE * left);
    }

    /// The cross-entropy on the held-out games, in nats a position.
    pub fn loss(&self) -> f32 {
        let loss = |choice: &Choice| -> f32 {
            let pairs = choice.iter().zip(chances(&self.weights, choice));
            pairs.map(|((_, target), chance)| -target * chance.ln()).sum()
        };
        self.held_out.iter().map(loss).sum::<f32>() / self.held_out.len().max(1) as f32
    }
}

fn choice(example: &Example) -> Option<Choice> {
    let mut choice = Choice::new();
    with_geometry!(example.situation.position.size(), N => {
        example.situation.convert::<N>().describe_moves(|point, features| {
            let searched = example.visits.iter().find(|(mv, _)| *mv == Move::Place(point));
            // The power favours the search's verdict over the visits that its prior earned.
            choice.push((features, searched.map_or(0.0, |&(_, visits)| (visits as f32).powf(1.5))));
        });
    });
    let total: f32 = choice.iter().map(|(_, target)| target).sum();
    choice.iter_mut().for_each(|(_, target)| *target /= total);
    (total > 0.0).then_some(choice)
}

fn chances(weights: &PriorWeights, choice: &Choice) -> Vec<f32> {
    let odds: Vec<f32> = choice.iter().map(|(features, _)| weights.logit(features).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}
