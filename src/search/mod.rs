//! Tree search on any number of threads. Playouts or a network evaluate its leaves.
//!
//! Start with `simulation`, which has the way down the tree and back. `edges` and `evaluator` have
//! what `rave` and `puct` each bring to it.

mod edges;
mod evaluator;
mod facts;
mod learned;
mod limits;
mod moves;
mod params;
mod pool;
mod puct;
mod rave;
mod report;
mod root;
mod run;
mod searcher;
mod simulation;
mod supervisor;
mod tally;
mod task;
#[cfg(test)]
mod tests;
mod thinking;
mod threads;
mod totals;
mod tree;
mod tuning;
mod utility;

pub use facts::Fact;
pub use learned::{FEATURES, PriorWeights, RaveWeights, Situation};
pub use limits::Limits;
pub use params::Params;
pub use report::{Candidate, Report, Restriction, Watcher};
pub use searcher::Search;
pub use task::Task;
pub use thinking::Thinking;
pub use tuning::Tuning;
