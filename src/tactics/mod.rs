//! Questions about a position that need no chance: ladders and unconditional life.

mod ladder;
mod life;

pub use ladder::{Ladders, Reading, is_caught, is_doomed_in_atari, lost_ladder_moves};
pub use life::{proven_areas, unconditional_area};
