//! What a search by playouts has learned from games: its priors, and its playouts' weights.

mod prior;
mod weights;

pub use prior::{FEATURES, PriorWeights, Situation};
pub use weights::RaveWeights;
