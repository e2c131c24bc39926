//! Questions about a position that need no chance: ladders and unconditional life.

mod ladder;
mod life;

pub use ladder::{Ladders, Reading, is_caught, is_doomed_in_atari};
pub use life::{proven_areas, unconditional_area};
