//! Measuring the speed of playouts, of networks and of the search.

mod built_in;
mod figures;
mod network_file;
mod peer;
mod threads;

pub use built_in::measure_built_in;
pub use network_file::NetworkTrial;
pub use threads::{ROUNDS, measure_threads};
