//! A first look at the position to search, which sets the aim and opens the root's moves.

use super::Task;
use super::edges::Edges;
use super::ending::Ending;
use super::expand::{Expander, forbidden_in_game, mirror_images};
use super::knowledge::Knowledge;
use super::network_worker::for_player;
use super::params::Params;
use super::prior::Scene;
use super::run::Judge;
use super::summary::Summary;
use super::tally::{Aim, Estimate, Tally};
use crate::board::Symmetry;
use crate::network::{Backend, Evaluation, Query, Runner};
use crate::playout::{Outcome, Repeat, Rng, Start};

/// Plain playouts that show whether a position with no tree yet is decided.
const PROBE_PLAYOUTS: u64 = 128;

enum Look<'a> {
    Playouts(&'a Knowledge),
    Network { evaluation: Evaluation, estimate: Estimate, pass_wins: bool },
}

pub struct Root<'a, const N: usize> {
    task: &'a Task<'a>,
    pub scene: Scene<N>,
    komi: f32,
    look: Look<'a>,
}

impl<'a, const N: usize> Root<'a, N> {
    pub fn new(task: &'a Task<'a>, judge: Judge<'a>) -> Self {
        let (scene, komi) = (Scene::of(task.game, task.color), task.game.komi_on_area(task.color));
        let look = match judge {
            Judge::Playouts(knowledge) => Look::Playouts(knowledge),
            Judge::Network(cache) => {
                let (position, query) = (&scene.position, Query::<N>::of(task.game, task.color));
                let mut runner = Runner::new(&cache.network, position.size(), Backend::best());
                let evaluation = if task.limits.has_room_for(position.size().area() as u64) {
                    let views = Symmetry::all().map(|view| runner.evaluate(&query, view));
                    Evaluation::mean(&views.collect::<Vec<_>>())
                } else {
                    Evaluation::clone(&cache.evaluate(&mut runner, &query))
                };
                let ending = Ending::of(task.game);
                Look::Network {
                    estimate: ending.estimate(&evaluation, &query, ending.passes, komi),
                    pass_wins: ending.win_by_passing(&scene, ending.passes, komi).is_some(),
                    evaluation,
                }
            }
        };
        Self { task, scene, komi, look }
    }

    /// `expected` is what a kept tree has found.
    pub fn aim(&self, mut expected: Tally, rng: &mut Rng) -> Aim {
        let (komi, size, params) = (self.komi, self.scene.position.size(), Params::tuned());
        match &self.look {
            Look::Playouts(knowledge) => {
                if expected.count < PROBE_PLAYOUTS && self.task.limits.has_room_for(PROBE_PLAYOUTS)
                {
                    let receive = |outcome: &Outcome<N>| expected.add(outcome.margin(), komi);
                    let mut probe = Repeat { count: PROBE_PLAYOUTS, line: &[], receive };
                    let start = Start::new(&self.scene.position, self.scene.to_move);
                    start.play_informed(&knowledge.tables, None, &mut probe, None, rng);
                }
                Aim::new(komi, &expected, size, params)
            }
            Look::Network { estimate, .. } => {
                expected.add_estimate(estimate);
                Aim::for_network(komi, &expected, size, params)
            }
        }
    }

    /// A summary that begins with what this look has shown.
    pub fn summary(&self, by_move: Vec<Tally>) -> Summary<N> {
        let mut summary = Summary::new(by_move);
        if let Look::Network { evaluation, .. } = &self.look {
            summary.add_ownership(&self.scene, evaluation);
        }
        summary
    }

    pub fn open(&self, aim: &Aim, view: Symmetry, edges: &mut Edges, rng: &mut Rng) {
        let Task { game, color, restrictions, noise, .. } = *self.task;
        let mut barred = forbidden_in_game(game, color);
        if restrictions.is_empty() {
            barred |= mirror_images(game.position(), barred, view);
        }
        let mut expander = Expander::new(Params::tuned(), restrictions);
        match &self.look {
            Look::Playouts(knowledge) => {
                expander.propose_by_patterns(&knowledge.prior, &self.scene, barred.convert());
            }
            Look::Network { evaluation, estimate, pass_wins } => {
                expander.propose_by_network(evaluation, &self.scene, barred.convert(), *pass_wins);
                edges.set_first_value(for_player(color, aim.expected_reward(estimate)));
            }
        }
        if noise > 0.0 {
            expander.jitter::<N>(noise, rng);
        }
        expander.open::<N>(color, 0, edges);
    }
}
