//! A search's evaluator: a network behind the cache, or two of them.
//!
//! On 9×9 the small network wins at equal time, by its many visits. The large one knows more, and
//! for the few positions that a search dwells on, its second opinion is worth the cost.

use std::sync::Arc;
use std::time::Duration;

use super::cache::{Cache, Key};
use super::prediction::{Optimism, Prediction};
use super::worker::Worker;
use crate::board::Size;
use crate::host::Host;
use crate::network::Network;
use crate::network::evaluation::Evaluation;
use crate::network::executor::StopCheck;
use crate::network::game_state::GameState;

/// Which network to ask. Where there is only one, it gives both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Opinion {
    #[default]
    First,
    Second,
}

impl Opinion {
    /// About what a second one takes.
    pub const SECOND_TAKES: Duration = Duration::from_millis(2);

    fn place(self, key: Key) -> Key {
        if self == Self::First { key } else { key.twin() }
    }
}

/// How much care a search can spend on its root.
pub struct RootLook<'a> {
    pub opinion: Opinion,
    /// Whether seeing it from all sides is worth this much time. A second opinion takes one view.
    pub affords_all_views: &'a dyn Fn(Duration) -> bool,
    /// Whether the whole evaluation is wanted, which the cache does not keep.
    pub needs_evaluation: bool,
    /// Those that have nothing else to do until the root is known.
    pub threads: usize,
    pub host: &'a Host,
}

/// Each thread of a search has its own.
pub struct Predictor<'a> {
    cache: Arc<Cache>,
    first: Worker<'a>,
    has_second_opinion: bool,
    /// A search that never asks is spared the network's unpacking.
    second: Option<Worker<'a>>,
    /// The places in a batch that the cache has no answer for.
    missing: Vec<(usize, Key)>,
}

impl<'a> Predictor<'a> {
    pub(super) fn new(first: Worker<'a>, cache: Arc<Cache>) -> Self {
        // The large network has seen too little of smaller boards.
        let has_second_opinion =
            first.size() == Size::NINE && first.network() == Network::built_in(Size::NINE);
        Self { cache, first, has_second_opinion, second: None, missing: Vec::new() }
    }

    /// One for another thread, with the same cache.
    pub fn fork(&self) -> Self {
        Self::new(self.first.sibling(self.first.network()), Arc::clone(&self.cache))
    }

    pub fn has_second_opinion(&self) -> bool {
        self.has_second_opinion
    }

    pub fn best_batch(&self) -> usize {
        self.first.best_batch()
    }

    /// Sets `answers` to one for each question. Those that were interrupted are `None`.
    pub fn predict<'s, const N: usize>(
        &mut self,
        questions: impl Iterator<Item = (&'s GameState<N>, Opinion)> + Clone,
        interrupt: StopCheck,
        answers: &mut Vec<Option<Arc<Prediction>>>,
    ) {
        answers.clear();
        answers.extend(questions.clone().map(|_| None));
        for opinion in [Opinion::First, Opinion::Second] {
            let mut batch = Vec::new();
            self.missing.clear();
            for (place, (state, asked)) in questions.clone().enumerate() {
                if self.given(asked) == opinion {
                    let key = self.cache.key(state);
                    answers[place] = self.cache.get(opinion.place(key));
                    if answers[place].is_none() {
                        self.missing.push((place, opinion.place(key)));
                        batch.push((state, key.view(self.first.size())));
                    }
                }
            }
            if batch.is_empty() {
                continue;
            }
            let evaluations = self.worker(opinion).evaluate_batch(&batch, interrupt);
            for ((&(place, key), (state, _)), it) in self.missing.iter().zip(batch).zip(evaluations)
            {
                answers[place] = Some(self.remember(key, &it, state));
            }
        }
    }

    /// The root's prediction, with the evaluation behind it unless it came from the cache.
    pub fn predict_root<const N: usize>(
        &mut self,
        state: &GameState<N>,
        look: &RootLook,
    ) -> (Arc<Prediction>, Option<Evaluation>) {
        let (opinion, size, key) =
            (self.given(look.opinion), self.first.size(), self.cache.key(state));
        let takes_all_views = |cache: &Cache| {
            opinion == Opinion::First
                && (look.affords_all_views)(cache.pace() * size.symmetries().len() as u32)
        };
        let place = opinion.place(key);
        if !look.needs_evaluation
            && !takes_all_views(&self.cache)
            && let Some(known) = self.cache.get(self.place_as_root(place))
        {
            return (known, None);
        }
        self.first.split_across(look.threads, *look.host);
        let stopwatch = look.host.stopwatch();
        let mut evaluation = self.worker(opinion).evaluate(state, key.view(size));
        if opinion == Opinion::First {
            self.cache.note_pace(stopwatch.elapsed());
        }
        if takes_all_views(&self.cache) {
            let others = size.symmetries().filter(|&view| view != key.view(size));
            let mut views = vec![evaluation];
            views.extend(others.map(|view| self.first.evaluate(state, view)));
            evaluation = Evaluation::mean(&views);
        } else {
            self.remember(place, &evaluation, state);
        }
        self.first.split_across(1, *look.host);
        (Arc::new(Prediction::new(&evaluation, state, self.cache.optimism.root)), Some(evaluation))
    }

    /// A root's priors may differ from a leaf's. Such a network gives no second opinion, so that
    /// place is free.
    fn place_as_root(&self, place: Key) -> Key {
        let Optimism { root, below } = self.cache.optimism;
        if root == below { place } else { place.twin() }
    }

    /// Returns its prediction as a leaf. A later search may find it as its root.
    fn remember<const N: usize>(
        &self,
        place: Key,
        evaluation: &Evaluation,
        state: &GameState<N>,
    ) -> Arc<Prediction> {
        let (Optimism { root, below }, as_root) = (self.cache.optimism, self.place_as_root(place));
        if as_root != place {
            self.cache.insert(as_root, Prediction::new(evaluation, state, root));
        }
        self.cache.insert(place, Prediction::new(evaluation, state, below))
    }

    fn given(&self, asked: Opinion) -> Opinion {
        if self.has_second_opinion { asked } else { Opinion::First }
    }

    fn worker(&mut self, opinion: Opinion) -> &mut Worker<'a> {
        match opinion {
            Opinion::First => &mut self.first,
            Opinion::Second => {
                self.second.get_or_insert_with(|| self.first.sibling(Network::built_in(Size::MAX)))
            }
        }
    }
}
