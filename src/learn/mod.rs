//! Learning the priors and the playout policy from games that the engine plays against itself, and
//! labelling the positions that the network learns from.

mod agreement;
mod balance;
mod explorer;
mod labels;
mod optimiser;
mod priors;
pub mod questions;
mod self_play;

pub use agreement::agreement;
pub use balance::Balancer;
pub use explorer::{Explorer, Recorded, Source};
pub use labels::{describe, label};
pub use priors::PriorFitter;
pub use self_play::{Example, Record, play_game};

/// Every tenth game is kept out of the fit, to measure it by.
pub fn split(records: &[Record]) -> Result<[Vec<Example>; 2], self_play::BadRecord> {
    let [mut training, mut held_out] = [Vec::new(), Vec::new()];
    for (number, record) in records.iter().enumerate() {
        (if number % 10 == 9 { &mut held_out } else { &mut training }).extend(record.examples()?);
    }
    Ok([training, held_out])
}
