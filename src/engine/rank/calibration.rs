//! The manner of play that gives each rank. `train/calibrate.py` measures it.

use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::scale::Rank;
use crate::board::{Move, Symmetry};
use crate::network::service::{Evaluation, GameState, Worker};

/// A way to choose moves.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub struct Manner {
    /// Its measured strength, in stones above 1 dan.
    pub stones: f32,
    /// The rank, on the same scale, of the people whose moves it draws from.
    pub imitates: f32,
    /// Below 1, it plays their likelier moves more often than they do.
    pub temperature: f32,
    /// The share of the network's own policy, up to 1. Below 0, it leans to people's mistakes.
    pub insight: f32,
    /// From two on, a search of this size chooses the move.
    pub visits: f32,
}

impl Manner {
    /// A move that is less likely than the likeliest by more than this, as a logarithm, is never
    /// played. People's rarest moves are slips of the hand.
    const RAREST: f32 = 4.5;

    /// In proportion to how often it plays each move, given the network's own logit and people's.
    pub fn weights(self, logits: &[(f32, f32)]) -> Vec<f32> {
        let blend = |&(own, people): &(f32, f32), insight: f32| people + insight * (own - people);
        // With no leaning to mistakes, so that those stay among the ones that people make.
        let plausibility = |it| blend(it, self.insight.max(0.0));
        let least = logits.iter().map(plausibility).fold(f32::MIN, f32::max) - Self::RAREST;
        let kept = |it| (plausibility(it) > least).then(|| blend(it, self.insight));
        let top = logits.iter().filter_map(kept).fold(f32::MIN, f32::max);
        let weight = |logit: f32| ((logit - top) / self.temperature).exp();
        logits.iter().map(|it| kept(it).map_or(0.0, weight)).collect()
    }

    /// The network's evaluation, with the logits of this manner of play before any search. People's
    /// records say little of when to pass, so a pass keeps the network's own share.
    pub fn evaluate(
        self,
        worker: &mut Worker,
        state: &GameState,
        view: Symmetry,
    ) -> Option<Evaluation> {
        let (mut own, people) = worker.imitate(state, view, self.imitates)?;
        let passing = own.policy().last()?.1;
        let stones = own.moves.iter().zip(&people).filter(|((mv, _), _)| *mv != Move::Pass);
        let weights = self.weights(&stones.map(|(a, b)| (a.1, b.1)).collect::<Vec<_>>());
        let scale = (1.0 - passing) / weights.iter().sum::<f32>();
        let shares = weights.into_iter().map(|weight| weight * scale).chain([passing]);
        own.moves.iter_mut().zip(shares).for_each(|((_, logit), share)| *logit = share.ln());
        own.optimistic.clear();
        Some(own)
    }
}

/// At least two manners, from the weakest up.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration(Arc<[Manner]>);

impl Calibration {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Calibration> = LazyLock::new(|| {
            Calibration::parse(include_str!("calibration.json")).expect("a test reads it")
        });
        &BUILT_IN
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let manners: Vec<Manner> = serde_json::from_str(text).map_err(|it| it.to_string())?;
        let rises = manners.len() > 1 && manners.is_sorted_by(|a, b| a.stones < b.stones);
        let is_sound = rises && manners.iter().all(|it| it.temperature >= 0.01);
        is_sound
            .then(|| Self(manners.into()))
            .ok_or("it needs rising stones, and temperatures above 0".into())
    }

    /// Between two manners, it is a blend of them.
    pub fn manner(&self, rank: Rank) -> Manner {
        let stones = rank.stones();
        let above = self.0.partition_point(|it| it.stones < stones).clamp(1, self.0.len() - 1);
        let (low, high) = (self.0[above - 1], self.0[above]);
        let share = ((stones - low.stones) / (high.stones - low.stones)).clamp(0.0, 1.0);
        let blend = |of: fn(Manner) -> f32| of(low) + share * (of(high) - of(low));
        Manner {
            stones,
            imitates: blend(|it| it.imitates),
            temperature: blend(|it| it.temperature),
            insight: blend(|it| it.insight),
            visits: blend(|it| it.visits.ln()).exp(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rank_lies_within_what_was_measured_and_plays_better_than_the_last() {
        let Calibration(manners) = Calibration::built_in();
        assert!(manners[0].stones <= Rank::WEAKEST.stones());
        assert!(manners[manners.len() - 1].stones >= Rank::STRONGEST.stones());
        let by_rank: Vec<_> =
            Rank::playable().map(|it| Calibration::built_in().manner(it)).collect();
        assert!(by_rank.is_sorted_by(|a, b| {
            a.temperature > b.temperature && a.imitates <= b.imitates && a.insight <= b.insight
        }));
    }
}
