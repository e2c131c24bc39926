//! A network that the user has installed, and where it is better than the built-in ones.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::board::Size;
use crate::network::{Backend, Cost, Network};

/// What a network is wanted for.
#[derive(Clone, Copy)]
pub(super) enum Work {
    Search,
    /// Reading out a group's life.
    Reading,
}

/// The installed network is the better one if the time allows it this many evaluations.
const fn fewest_evaluations(work: Work) -> u64 {
    match work {
        Work::Search => 2,
        Work::Reading => 64,
    }
}

/// Where an installed network comes from. The library itself opens no file.
pub trait NetworkSource: Send + Sync {
    /// It is known without reading the network.
    fn cost(&self) -> Cost;
    /// The first call reads it. There is none if that fails.
    fn network(&self) -> Option<&Network>;
    /// The same without waiting: the first call starts to read it, and there is none until then.
    fn network_if_ready(&self) -> Option<&Network>;
}

/// Two are equal if they share their source.
#[derive(Clone)]
pub struct Installed(pub Arc<dyn NetworkSource>);

impl Installed {
    /// With no `time`, there is as much as it takes.
    pub(super) fn is_better(
        &self,
        work: Work,
        size: Size,
        time: Option<Duration>,
        backend: Backend,
    ) -> bool {
        let evaluations = |time| self.0.cost().evaluations_with(backend, time, size);
        time.is_none_or(|time| evaluations(time) >= fewest_evaluations(work))
    }
}

impl PartialEq for Installed {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Installed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Installed").field(&self.0.cost()).finish()
    }
}
