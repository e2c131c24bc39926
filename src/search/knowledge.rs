//! Everything that was learned, and the file that holds it.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::prior::PriorWeights;
use crate::playout::{Layout, PolicyWeights, Tables};

/// Weights are stored as whole hundredths.
const SCALE: f32 = 100.0;

pub struct Knowledge {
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

impl Knowledge {
    pub fn new(prior: PriorWeights, policy: PolicyWeights) -> Self {
        Self { tables: Tables::new(&policy), prior, policy }
    }

    /// The built-in weights, or those in the file that `KOSUMI_WEIGHTS` names, so that a match
    /// can try them. They are unpacked on first use, to keep start-up short.
    pub fn standard() -> Arc<Self> {
        static STANDARD: LazyLock<Arc<Knowledge>> = LazyLock::new(|| {
            let trial = std::env::var_os("KOSUMI_WEIGHTS").and_then(|path| {
                let text = std::fs::read_to_string(path).map_err(|error| error.to_string());
                let read = text.and_then(|text| Knowledge::parse(&text).map_err(|e| e.to_string()));
                read.inspect_err(|error| log::warn!("KOSUMI_WEIGHTS: {error}")).ok()
            });
            let built_in =
                || Knowledge::parse(include_str!("weights.json")).expect("a test reads them");
            Arc::new(trial.unwrap_or_else(built_in))
        });
        Arc::clone(&STANDARD)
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
