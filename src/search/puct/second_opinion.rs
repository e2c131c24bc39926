//! Asking a better, slower network about the few positions that a search dwells on.
//!
//! On 9×9 the small network wins at equal time, by its many visits. The large one knows more, and
//! near the root that is worth its cost.

use std::sync::Arc;
use std::time::Duration;

use super::prediction::Prediction;
use crate::board::{Size, Symmetry};
use crate::network::{Backend, Network, Query, Runner};

/// About what one takes.
pub const SECOND_OPINION_TIME: Duration = Duration::from_millis(2);

/// Where a node stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum SecondOpinion {
    #[default]
    Unwanted,
    /// Once the node has enough visits.
    Wanted,
    Asked,
    /// The mover's utility.
    Given(f32),
}

/// One thread's way to ask. A search that never does is spared the network's unpacking.
pub struct Consultant {
    backend: Backend,
    runner: Option<Runner<'static>>,
}

impl Consultant {
    /// Only the small built-in network has one, and only on 9×9: the large one has seen too little
    /// of smaller boards.
    pub fn of(network: &Network, size: Size, backend: Backend) -> Option<Self> {
        (size == Size::NINE && network == Network::built_in(size))
            .then_some(Self { backend, runner: None })
    }

    pub fn predict<const N: usize>(&mut self, query: &Query<N>, view: Symmetry) -> Arc<Prediction> {
        let large =
            || Runner::new(Network::built_in(Size::MAX), query.position.size(), self.backend);
        let evaluation = self.runner.get_or_insert_with(large).evaluate(query, view);
        Arc::new(Prediction::new(&evaluation, query))
    }
}
