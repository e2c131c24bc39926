//! A player's strength in kyu and dan, and playing at it.

mod calibration;
mod imitation;
mod scale;

pub use calibration::Calibration;
pub use imitation::imitate;
pub use scale::Rank;
