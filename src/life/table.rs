//! A map from positions, by their fingerprints.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub type PositionTable<V> = HashMap<u64, V, BuildHasherDefault<Unhashed>>;

/// The keys are hashes already.
#[derive(Default)]
pub struct Unhashed(u64);

impl Hasher for Unhashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().map_or(0, |&word| u64::from_ne_bytes(word));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
