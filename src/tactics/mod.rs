//! Questions about a position that need no chance: ladders, eye spaces, seki and proven life.

mod effect;
mod eye_space;
mod frame;
mod ladder;
mod life;
mod seki;
mod symmetry;

pub use effect::{Effect, effect};
pub use eye_space::WalledIn;
pub use frame::{Frame, outer_side, surroundings};
pub use ladder::{
    LadderStyle, LadderStyle as Reading, Ladders, is_caught, is_doomed_in_atari, lost_ladder_moves,
};
pub use life::{is_pass_alive, proven_areas, unconditional_area};
pub use seki::{out_of_reach, seki};
pub use symmetry::{forbidden_moves, mirror_images, symmetries};
