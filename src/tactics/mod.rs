//! Questions about a position that need no chance: ladders and unconditional life.

mod ladder;
mod life;

pub use ladder::{catching_moves, is_caught, is_doomed_in_atari};
pub use life::unconditional_area;
