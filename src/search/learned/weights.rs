//! The learned weights of the priors and of the playouts, and the file that holds them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::prior::PriorWeights;
use crate::playout::{Layout, PolicyWeights, Tables};

/// Weights are stored as whole hundredths.
const SCALE: f32 = 100.0;

pub struct RaveWeights {
    pub prior: PriorWeights,
    pub policy: PolicyWeights,
    pub tables: Tables,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    prior: Vec<i16>,
    policy: Vec<i16>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadWeights {
    #[error("not a weights file: {0}")]
    Syntax(#[from] serde_json::Error),
    #[error("the weights were learned for other features")]
    Layout,
}

impl RaveWeights {
    pub fn new(prior: PriorWeights, policy: PolicyWeights) -> Self {
        Self { tables: Tables::new(&policy), prior, policy }
    }

    /// They are unpacked on first use, to keep start-up short.
    pub fn built_in() -> &'static Self {
        static WEIGHTS: LazyLock<RaveWeights> = LazyLock::new(|| {
            RaveWeights::parse(include_str!("weights.json")).expect("a test reads them")
        });
        &WEIGHTS
    }

    pub fn parse(text: &str) -> Result<Self, BadWeights> {
        let Stored { prior, policy } = serde_json::from_str(text)?;
        if prior.len() != PriorWeights::untrained().0.len() || policy.len() != Layout::get().len {
            return Err(BadWeights::Layout);
        }
        let unpack = |stored: Vec<i16>| stored.into_iter().map(|w| f32::from(w) / SCALE).collect();
        Ok(Self::new(PriorWeights(unpack(prior)), PolicyWeights(unpack(policy))))
    }

    pub fn to_json(&self) -> String {
        let pack = |weights: &[f32]| weights.iter().map(|w| (w * SCALE).round() as i16).collect();
        let stored = Stored { prior: pack(&self.prior.0), policy: pack(&self.policy.0) };
        serde_json::to_string(&stored).expect("whole numbers are valid JSON") + "\n"
    }
}
