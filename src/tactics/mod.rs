//! Questions about a position that need no chance: ladders, eye spaces, seki and proven life.

mod effect;
mod eye_space;
mod frame;
mod ladder;
mod life;
mod seki;

pub use effect::{Effect, effect};
pub use eye_space::WalledIn;
pub use frame::{Frame, outer_side, surroundings};
pub use ladder::{Ladders, Reading, is_caught, is_doomed_in_atari, lost_ladder_moves};
pub use life::{is_pass_alive, proven_areas, unconditional_area};
pub use seki::{out_of_reach, seki};
