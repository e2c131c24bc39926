//! A small convolutional network in 8-bit integers: its input planes, weights and inference.

mod cache;
mod evaluation;
mod file;
mod forward;
mod input;
mod kernel;
#[cfg(test)]
mod tests;
mod weights;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

pub use cache::Cache;
pub use evaluation::{Evaluation, OWNED, Runner, smooth_komi};
pub use file::BadNetwork;
pub use input::{Input, Ladders};
pub use kernel::Backend;
use weights::Weights;

const BUILT_IN: &[u8] = include_bytes!("built-in.net");

/// A handle on a network's weights. Two are equal if they came from one loading.
#[derive(Clone)]
pub struct Network(Arc<Weights>);

impl Network {
    /// It is unpacked on first use, to keep start-up short.
    pub fn built_in() -> &'static Self {
        static NETWORK: LazyLock<Network> =
            LazyLock::new(|| Network(Arc::new(file::parse(BUILT_IN).expect("a test reads it"))));
        &NETWORK
    }

    pub fn load(path: &Path) -> Result<Self, BadNetwork> {
        file::load(path).map(Arc::new).map(Self)
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} blocks of {} channels", self.0.blocks.len(), self.0.channels())
    }
}
